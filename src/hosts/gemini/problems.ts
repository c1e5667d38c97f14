import fs from "node:fs";
import path from "node:path";
import { asObject } from "../../util/json.ts";
import { foldersAround } from "../../workspace/pi-settings.ts";
import type { Examined } from "../setup/hook-entry.ts";
import { isStrict, readableSettings, settingsIn, strongest, textOf } from "../setup/settings-file.ts";

export function geminiObstacles({ file, installed, cwd }: Examined): string[] {
  const usual = `${process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli"}/settings.json`;
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || usual;
  const files = [file, path.join(cwd, ".gemini/settings.json"), system];
  const enabling = strongest(files, ({ hooksConfig }) => asObject(hooksConfig).enabled);
  const name = installed.handler.name ?? installed.command;
  const disabling = files.filter((one) => [asObject(readableSettings(one).hooksConfig).disabled].flat().includes(name));
  const asksTrust =
    strongest([file, system], ({ security }) => asObject(asObject(security).folderTrust).enabled)?.value ?? true;
  return [
    ...(isStrict(textOf(file))
      ? []
      : [`${file} has a trailing comma or a byte order mark, so Gemini CLI does not start.`]),
    ...(enabling?.value === false ? [`${enabling.file} switches hooks off.`] : []),
    ...files.filter(dropsHooks).map((one) => `${one} replaces the user's hooks.`),
    ...disabling.map((one) => `${one} lists the hook as disabled.`),
    ...(isTrustedByGemini(file, cwd, Boolean(asksTrust))
      ? []
      : ["Gemini CLI runs no hook here until you trust this folder in it."]),
  ];
}

/** Lists of hooks add up, and any other value takes their place. */
function dropsHooks(file: string): boolean {
  const { hooks = {} } = readableSettings(file);
  const { BeforeTool = [] } = asObject(hooks);
  return asObject(hooks) !== hooks || Array.isArray(hooks) || !Array.isArray(BeforeTool);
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
