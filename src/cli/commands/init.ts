import fs from "node:fs";
import { PRESETS } from "../../config/extends.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { summariseState } from "../../sandbox/state.ts";
import { didYouMean } from "../../text/suggestion.ts";
import { updateFile } from "../../util/update-file.ts";
import { openWorkspace } from "../../workspace/open.ts";
import { type Command, type ParsedArgs, UsageError } from "../command.ts";
import type { Output } from "../output.ts";
import { CWD_OPTION, locationsOf } from "../policy-options.ts";
import { askForLetter, canAsk } from "../question.ts";
import { schemaReference } from "../schema-reference.ts";
import { describeFound, findOthers } from "./next-steps.ts";

export const init: Command = {
  summary: "Write a short config to start from",
  usage: ["[OPTIONS] [PRESET]"],
  details: `The config extends PRESET: read-only, standard (the default) or open.
    A config that exists is never overwritten. At a terminal, it offers the
    sandbox if that works here. It names the next steps for each other agent or
    gate that it finds.`,
  options: {
    project: { description: "Write the project's config, and not the global one" },
    sandbox: { description: "Switch on the sandbox" },
    "no-sandbox": { description: "Leave the sandbox off" },
    ...CWD_OPTION,
  },
  examples: ["", "--project --sandbox read-only"],

  async run(args, { out }) {
    const [preset = "standard"] = args.operandsUpTo(1);
    const hint = `The presets are ${PRESETS.join(", ")}.${didYouMean(preset, PRESETS)}`;
    if (!PRESETS.includes(preset)) throw new UsageError(`Unknown preset '${preset}'. ${hint}`);
    const locations = locationsOf(args);
    const { cwd, globalConfig, projectConfig } = locations;
    const found = findOthers(locations);
    const file = args.has("project") ? projectConfig : globalConfig;
    const schema = schemaReference(file, args.has("project") ? cwd : undefined);
    // The folder of a config that exists may be read-only, so this is checked before the lock is taken too.
    requireMissing(file, describeFound(found));
    const { sandbox, advice } = await chooseSandbox(args, preset, out);
    await updateFile(file, () => requireMissing(file) ?? configText(preset, schema, sandbox), 0o666);
    const lines = [`Wrote ${file}`, `It extends the preset ${preset}. Try it: pi-permit check 'git push -f'`];
    if (args.has("json")) out.json({ file, preset, found });
    else out.paragraph([...lines, ...(advice ? [advice] : []), ...describeFound(found)].join("\n"));
    return 0;
  },
};

function requireMissing(file: string, more: readonly string[] = []): undefined {
  if (fs.lstatSync(file, { throwIfNoEntry: false }))
    throw new Error([`${file} exists already, and is left as it is.`, ...more].join("\n"));
}

/** `sandbox` is absent if the user has made no choice. */
async function chooseSandbox(
  args: ParsedArgs,
  preset: string,
  out: Output,
): Promise<{ sandbox?: boolean; advice?: string }> {
  if (args.has("sandbox") && args.has("no-sandbox"))
    throw new UsageError("--sandbox and --no-sandbox exclude each other.");
  // In a project's config, `false` would switch the sandbox off for everyone who uses it.
  const declined = args.has("project") ? {} : { sandbox: false };
  if (args.has("no-sandbox")) return declined;
  const workspace = openWorkspace(locationsOf(args, preset), false);
  const context = new EvaluationContext(
    workspace,
    workspace.approvals(() => {}),
    { agent: undefined },
  );
  const cause = new Sandbox(workspace.locations.sandbox, () => {}).whyNotReady(context);
  if (args.has("sandbox")) return { sandbox: true, advice: summariseState(true, cause) };
  if (cause !== undefined) return {};
  if (!canAsk(args, out)) return { advice: summariseState(false, undefined) };
  out.paragraph(ABOUT_SANDBOX);
  out.flush();
  const isWanted = (await askForLetter("Switch it on?", "yn")) === "y";
  return isWanted ? { sandbox: true, advice: summariseState(true, undefined) } : declined;
}

const ABOUT_SANDBOX = `The sandbox works here. In it, tests and scripts run without a prompt, and cannot
read your secrets, write outside the project or reach a host unasked.`;

const configText = (preset: string, schema: string, sandbox: boolean | undefined): string => `{
  "$schema": ${JSON.stringify(schema)},
  "version": 1,
  // read-only, standard or open. Your rules come after the preset's, and the last one that matches wins.
  "extends": "${preset}",
  // Confine commands, so that tests and scripts need no prompt. It needs Linux and bubblewrap.
  ${sandbox === undefined ? '// "sandbox": true' : `"sandbox": ${sandbox}`},
  "permission": {
    // Each command in a line, by a pattern or a class.
    "bash": {
      // "@checks": "allow",
      // "git commit *": "allow",
      // "@git-force-push": "deny",
    },
    // Every file that a tool or a command touches.
    "path": {
      // "*.env": "deny",
      // "~/.ssh/*": "deny",
    }
  }
}
`;
