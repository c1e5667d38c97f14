import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { PRESETS } from "../../config/extends.ts";
import { packageFile } from "../../package-files.ts";
import { didYouMean } from "../../text/suggestion.ts";
import { updateFile } from "../../util/update-file.ts";
import { type Command, UsageError } from "../command.ts";
import { CWD_OPTION, locationsOf } from "../policy-options.ts";

export const init: Command = {
  summary: "Write a short config to start from",
  usage: ["[OPTIONS] [PRESET]"],
  details: `The config extends PRESET: read-only, standard (the default) or open.
    A config that exists is never overwritten.`,
  options: { project: { description: "Write the project's config, and not the global one" }, ...CWD_OPTION },
  examples: ["", "--project read-only"],

  async run(args, { out }) {
    const [preset = "standard"] = args.operandsUpTo(1);
    const hint = `The presets are ${PRESETS.join(", ")}.${didYouMean(preset, PRESETS)}`;
    if (!PRESETS.includes(preset)) throw new UsageError(`Unknown preset '${preset}'. ${hint}`);
    const { cwd, globalConfig, projectConfig } = locationsOf(args);
    const file = args.has("project") ? projectConfig : globalConfig;
    const schema = schemaReference(file, args.has("project") ? cwd : undefined);
    await createFile(file, configText(preset, schema));
    if (args.has("json")) out.json({ file, preset });
    else out.paragraph(`Wrote ${file}\nIt extends the preset ${preset}. Try it: pi-permit check 'git push -f'`);
    return 0;
  },
};

/** It looks first, because the folder of a config that exists may be read-only, and again under the lock. */
function createFile(file: string, text: string): Promise<void> {
  function textIfMissing(): string {
    if (fs.lstatSync(file, { throwIfNoEntry: false })) throw new Error(`${file} exists already, and is left as it is.`);
    return text;
  }
  textIfMissing();
  return updateFile(file, textIfMissing, 0o666);
}

/** A project that has this package as a dependency gets a relative path, which works in every checkout. */
function schemaReference(config: string, project: string | undefined): string {
  const schema = packageFile("schema/config.schema.json");
  if (!project || !schema.startsWith(path.join(project, path.sep))) return pathToFileURL(schema).href;
  return path.relative(path.dirname(config), schema).replaceAll(path.sep, "/");
}

const configText = (preset: string, schema: string): string => `{
  "$schema": ${JSON.stringify(schema)},
  "version": 1,
  // read-only, standard or open. Your rules come after the preset's, and the last one that matches wins.
  "extends": "${preset}",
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
