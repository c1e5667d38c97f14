import fs from "node:fs";
import path from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { asInput, type Input } from "../../calls/input.ts";
import type { HostName } from "../../config/host-folders.ts";
import { foldersAround } from "../../workplace/pi-settings.ts";
import { hooksOfCodex } from "./codex-trust.ts";
import type { Installed } from "./hook-entry.ts";
import { settingsIn, textOf } from "./settings-file.ts";

export interface Examined {
  /** The host's user settings with the hook in them. */
  readonly file: string;
  readonly installed: Installed;
  readonly cwd: string;
  /** The host's own program, if it is on the `PATH`. */
  readonly program: string | undefined;
}

const onMac = process.platform === "darwin";

/** The last of some settings files, weakest first, that sets a value. */
function strongest(
  files: readonly string[],
  read: (settings: Input) => unknown,
): { file: string; value: unknown } | undefined {
  return files.map((file) => ({ file, value: read(settingsIn(file)) })).findLast(({ value }) => value !== undefined);
}

/** Whether a text is JSON with no trailing comma and no byte order mark. */
function isStrict(text: string, { disallowComments = false } = {}): boolean {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments });
  return !errors.length;
}

function claude({ file, cwd }: Examined): string[] {
  const managed = `${onMac ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code"}/managed-settings.json`;
  const files = [
    file,
    ...["settings.json", "settings.local.json"].map((name) => path.join(cwd, ".claude", name)),
    managed,
  ];
  const disabling = strongest(files, ({ disableAllHooks }) => disableAllHooks);
  return [
    ...(disabling?.value ? [`${disabling.file} sets disableAllHooks.`] : []),
    ...(settingsIn(managed).allowManagedHooksOnly ? [`${managed} sets allowManagedHooksOnly.`] : []),
    ...(isStrict(textOf(file).replace(/^\uFEFF/, ""), { disallowComments: true })
      ? []
      : [`${file} has comments or trailing commas, so Claude Code does not read it.`]),
  ];
}

const UNTRUSTED = "Codex skips the hook until you trust it. Start codex, and trust it under /hooks.";

async function codex({ file, installed, cwd, program }: Examined): Promise<string[]> {
  const user = path.join(path.dirname(file), "config.toml");
  const configs = [user, ...foldersAround(cwd).map((folder) => path.join(folder, ".codex/config.toml"))];
  const disabling = configs.find((config) => /^\s*(?:features\.)?hooks\s*=\s*false/m.test(textOf(config)));
  const off = disabling ? `${disabling} switches hooks off.` : `Codex does not load the hook from ${file}.`;
  if (!program) {
    if (disabling) return [off];
    const trusted = textOf(user).includes(`${file}:pre_tool_use:${installed.group}:${installed.index}`);
    return [
      trusted ? "Only Codex can tell whether it still trusts the hook, and codex is not on the PATH." : UNTRUSTED,
    ];
  }
  const listed = (await hooksOfCodex(program, cwd)).find(({ command }) => command === installed.command);
  if (!listed) return [off];
  if (!listed.enabled) return ["The hook is switched off in Codex. Switch it on under /hooks."];
  return listed.trustStatus === "trusted" || listed.trustStatus === "managed" ? [] : [UNTRUSTED];
}

function gemini({ file, installed, cwd }: Examined): string[] {
  const usual = `${onMac ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli"}/settings.json`;
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || usual;
  const files = [file, path.join(cwd, ".gemini/settings.json"), system];
  const enabling = strongest(files, ({ hooksConfig }) => asInput(hooksConfig).enabled);
  const name = installed.handler.name ?? installed.command;
  const disabling = files.filter((one) => [asInput(settingsIn(one).hooksConfig).disabled].flat().includes(name));
  const asksTrust =
    strongest([file, system], ({ security }) => asInput(asInput(security).folderTrust).enabled)?.value ?? true;
  return [
    ...(isStrict(textOf(file))
      ? []
      : [`${file} has a trailing comma or a byte order mark, so Gemini CLI does not start.`]),
    ...(enabling?.value === false ? [`${enabling.file} switches hooks off.`] : []),
    ...disabling.map((one) => `${one} lists the hook as disabled.`),
    ...(isTrustedByGemini(file, cwd, Boolean(asksTrust))
      ? []
      : ["Gemini CLI runs no hook here until you trust this folder in it."]),
  ];
}

/** The longest path that holds the folder decides. */
function isTrustedByGemini(file: string, cwd: string, asks: boolean): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: given, GEMINI_CLI_TRUSTED_FOLDERS_PATH: moved } = process.env;
  if (given === "true" || given === "false" || !asks) return given !== "false";
  const around = foldersAround(fs.realpathSync(cwd));
  const holds = ([folder, level]: [string, unknown]): boolean => {
    const meant = level === "TRUST_PARENT" ? path.dirname(folder) : folder;
    return fs.existsSync(meant) && around.includes(fs.realpathSync(meant));
  };
  const levels = Object.entries(settingsIn(moved || path.join(path.dirname(file), "trustedFolders.json"))).filter(
    holds,
  );
  const [, level] = levels.sort(([one], [other]) => other.length - one.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

/** Why a host would not run a hook that is in its settings. */
export const OBSTACLES: Record<HostName, (examined: Examined) => string[] | Promise<string[]>> = {
  claude,
  codex,
  gemini,
};
