import fs from "node:fs";
import path from "node:path";
import { foldersAround } from "../../paths/native.ts";
import { asObject } from "../../util/json.ts";
import { HOOK_TIMEOUT_SECONDS, type HostSetup, type Installation, OR_BLOCK } from "../setup/host-setup.ts";
import { isStrictJson, readSettings, readSettingsOrEmpty, readText, strongestSetting } from "../setup/settings-file.ts";

export const geminiSetup: HostSetup = {
  matcher: ".*",
  handler: (command) => ({
    name: "pi-permit",
    type: "command",
    command: command + OR_BLOCK,
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  }),
  hasOnFailure: false,
  managedFile,
  shellTool: "run_shell_command",
  afterInstall:
    "One step remains: Gemini CLI runs hooks only in a folder that you trust. Restart it, and trust the project when it asks.",
  findProblems,
};

function managedFile(): string {
  const usual = `${process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli"}/settings.json`;
  return process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || usual;
}

function findProblems({ file, hookFile, installed, cwd }: Installation): string[] {
  const system = managedFile();
  const files = [file, path.join(cwd, ".gemini/settings.json"), system];
  const enabling = strongestSetting(files, ({ hooksConfig }) => asObject(hooksConfig).enabled);
  const name = installed.handler.name ?? installed.command;
  const disabling = files.filter((one) =>
    [asObject(readSettingsOrEmpty(one).hooksConfig).disabled].flat().includes(name),
  );
  const asksTrust =
    strongestSetting([file, system], ({ security }) => asObject(asObject(security).folderTrust).enabled)?.value ?? true;
  return [
    ...(isStrictJson(readText(hookFile))
      ? []
      : [`${hookFile} has a trailing comma or a byte order mark, so Gemini CLI does not start.`]),
    ...(enabling?.value === false ? [`${enabling.file} switches hooks off.`] : []),
    ...(hookFile === system ? [] : files).filter(dropsHooks).map((one) => `${one} replaces the user's hooks.`),
    ...disabling.map((one) => `${one} lists the hook as disabled.`),
    ...(isTrustedByGemini(file, cwd, Boolean(asksTrust))
      ? []
      : ["Gemini CLI runs no hook here until you trust this folder in it."]),
  ];
}

/** Gemini CLI joins the lists of hooks from its settings files, but any other kind of value replaces them. */
function dropsHooks(file: string): boolean {
  const { hooks = {} } = readSettingsOrEmpty(file);
  const { BeforeTool = [] } = asObject(hooks);
  return asObject(hooks) !== hooks || Array.isArray(hooks) || !Array.isArray(BeforeTool);
}

/** Of the listed folders that hold the working folder, the one with the longest path decides. */
function isTrustedByGemini(file: string, cwd: string, asks: boolean): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: given, GEMINI_CLI_TRUSTED_FOLDERS_PATH: moved } = process.env;
  if (given === "true" || given === "false" || !asks) return given !== "false";
  const around = foldersAround(fs.realpathSync(cwd));
  const holds = ([folder, level]: [string, unknown]): boolean => {
    const meant = level === "TRUST_PARENT" ? path.dirname(folder) : folder;
    return fs.existsSync(meant) && around.includes(fs.realpathSync(meant));
  };
  const levels = Object.entries(readSettings(moved || path.join(path.dirname(file), "trustedFolders.json"))).filter(
    holds,
  );
  const [, level] = levels.sort(([one], [other]) => other.length - one.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}
