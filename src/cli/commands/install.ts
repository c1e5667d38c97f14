import { hookMode } from "../../hosts/setup/diagnose.ts";
import { HookEntry } from "../../hosts/setup/hook-entry.ts";
import { withHook, withoutHook } from "../../hosts/setup/install.ts";
import { readText } from "../../hosts/setup/settings-file.ts";
import { withoutMark } from "../../text/byte-order-mark.ts";
import { messageOf } from "../../text/display.ts";
import { updateFile } from "../../util/update-file.ts";
import type { Command, ParsedArgs } from "../command.ts";
import { runImport } from "../import/index.ts";
import type { Output } from "../output.ts";
import { locationsOf } from "../policy-options.ts";
import { DEFER_OPTION, hostChoices, parseHost } from "./hook.ts";
import { chooseMode } from "./install-mode.ts";

const DEFERS = `In defer mode, the host decides what only a catch-all would ask about. What the gate allows,
such as an edit of the project under standard, still skips Claude Code's own prompt.`;
const IS_FULL = "The hook no longer defers to the host. To keep that mode, add --defer.";

const OPTIONS = { "dry-run": { description: "Show the change, and write nothing" } };

export const install: Command = {
  summary: "Gate Claude Code, Codex or Gemini CLI with the same policy",
  usage: ["[OPTIONS] HOST"],
  details: `Adds a hook to the user settings of HOST: ${hostChoices()}. All else in
    the file is kept. Run it again after moving Node or this package. With --defer,
    denies and specific asks still bind. At a terminal, it offers --defer or an
    import if the host has rules of its own.`,
  options: { ...DEFER_OPTION, "no-defer": { description: "Ask about all that no rule allows" }, ...OPTIONS },
  examples: ["claude", "--defer codex", "--dry-run gemini"],

  async run(args, { out }) {
    if (process.platform === "win32")
      throw new Error("The hook's command needs a POSIX shell, so Windows is not supported.");
    const host = parseHost(args);
    const choice = await chooseMode(host, args, out);
    if (choice === "import") await runImport(host, args, out, true);
    const wasDeferring = hookMode(host, locationsOf(args)) === "defer";
    await editSettings(args, out, "add", choice === "defer");
    if (!args.has("json") && (choice === "defer" || wasDeferring)) out.paragraph(choice === "defer" ? DEFERS : IS_FULL);
    return 0;
  },
};

export const uninstall: Command = {
  summary: "Take the hook out of a host's settings",
  usage: ["[OPTIONS] HOST"],
  details: `HOST is ${hostChoices()}. All else in the file is kept.`,
  options: OPTIONS,
  examples: ["gemini"],
  run: (args, { out }) => editSettings(args, out, "remove"),
};

async function editSettings(args: ParsedArgs, out: Output, job: "add" | "remove", defers = false): Promise<number> {
  const change = job === "add" ? withHook : withoutHook;
  const entry = new HookEntry(parseHost(args), locationsOf(args), defers);
  const { file, host, setup } = entry;
  const { before, after } = planEdit(entry, change);
  const changed = before !== after;
  const dryRun = args.has("dry-run");
  if (changed && !dryRun) await updateFile(file, () => planEdit(entry, change).after);
  const { removed, added } = changedLines(before, after);
  const nextSteps = job === "add" ? setup.afterInstall : null;
  if (args.has("json")) {
    out.json({ host, file, changed, dryRun, removed, added, remains: nextSteps, defers });
    return 0;
  }
  const unchanged = `${file} has ${nextSteps ? "the hook already" : "no hook of ours"}, and is left as it is.`;
  out.line(changed ? `${dryRun ? "Would change" : "Changed"} ${file}:` : unchanged);
  for (const line of removed) out.line(["deny", `- ${line}`]);
  for (const line of added) out.line(["allow", `+ ${line}`]);
  if (nextSteps) out.paragraph(`${nextSteps}\nThen see that it is in force: pi-permit doctor`);
  else if (changed && setup.afterUninstall) out.line(setup.afterUninstall);
  return 0;
}

function planEdit(entry: HookEntry, change: typeof withHook): { before: string; after: string } {
  try {
    const before = readText(entry.file);
    return { before, after: change(entry, before) };
  } catch (error) {
    throw new Error(`${messageOf(error)} The file is left as it is.`);
  }
}

/** The lines from the first one that differs to the last one that does. */
function changedLines(before: string, after: string): { removed: string[]; added: string[] } {
  const [removed = [], added = []] = [before, after].map((text) => withoutMark(text).split(/\r?\n/));
  while (removed.length && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
  const first = removed.findIndex((line, index) => line !== added[index]);
  const start = first < 0 ? removed.length : first;
  return { removed: removed.slice(start), added: added.slice(start) };
}
