import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../text/display.ts";
import { tell } from "../notices.ts";
import { approvals } from "./approvals.ts";
import type { Controls, Subcommand } from "./controls.ts";
import { log } from "./log.ts";
import { sandbox } from "./sandbox.ts";
import { reset, settingsPanel, show } from "./settings.ts";
import { why } from "./why.ts";

const SUBCOMMANDS = new Map<string, { operands?: string; description: string; run: Subcommand }>([
  ["why", { operands: "[COMMAND]", description: "Explain the last refusal, or a command's verdict", run: why }],
  ["approvals", { operands: "[revoke N…|all]", description: "List and revoke approvals", run: approvals }],
  ["log", { operands: "[N]", description: "Show the latest decisions", run: log }],
  ["sandbox", { description: "Show the sandbox's state, and review files", run: sandbox }],
  ["show", { description: "Show the settings and the rules", run: show }],
  ["path", { description: "Show where the global config is", run: ({ locations }) => locations.globalConfig }],
  ["reset", { description: "Restore the switches' defaults, and keep the rules", run: reset }],
  ["help", { description: "Show this", run: usage }],
]);

function usage(): string {
  const rows = [...SUBCOMMANDS].map(([name, one]) => `  ${name} ${one.operands ?? ""}`.padEnd(29) + one.description);
  return ["Usage: /permission-system [SUBCOMMAND]. Without one, it opens the settings.", ...rows].join("\n");
}

export function registerCommand(pi: ExtensionAPI, controlsIn: (ctx: ExtensionContext) => Controls): void {
  pi.registerCommand("permission-system", {
    description: "Permission settings, approvals, the log, and why a call was refused",
    getArgumentCompletions: (start) =>
      [...SUBCOMMANDS]
        .filter(([name]) => name.startsWith(start.toLowerCase()))
        .map(([name, { description }]) => ({ value: name, label: name, description })),
    handler: async (line, ctx) => {
      const [, name = "", rest = ""] = /^\s*(\S*)\s*(.*)$/s.exec(line) ?? [];
      const subcommand = SUBCOMMANDS.get(name.toLowerCase());
      try {
        if (name && (!subcommand || (rest.trim() && !subcommand.operands))) throw new Error(usage());
        const output = await (subcommand?.run ?? settingsPanel)(controlsIn(ctx), rest.trim(), ctx);
        if (output) tell(ctx, output, "info");
      } catch (error) {
        tell(ctx, messageOf(error), "warning");
      }
    },
  });
}
