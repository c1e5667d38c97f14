import { spawnSync } from "node:child_process";
import path from "node:path";
import { withoutMark } from "../../text/byte-order-mark.ts";
import { asObject } from "../../util/json.ts";
import { HOOK_TIMEOUT_SECONDS, type HostSetup, type Installation, OR_BLOCK } from "../setup/host-setup.ts";
import { isStrictJson, readSettingsOrEmpty, readText, strongestSetting } from "../setup/settings-file.ts";

const MANAGED = `${process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code"}/managed-settings.json`;
const DISABLING_VARIABLES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
const TIMEOUT_MS = 20_000;

export const claudeSetup: HostSetup = {
  matcher: "*",
  handler: (command) => ({
    type: "command",
    command: command + OR_BLOCK,
    timeout: HOOK_TIMEOUT_SECONDS,
    onFailure: "block",
  }),
  hasOnFailure: true,
  managedFile: () => MANAGED,
  shellTool: "Bash",
  afterInstall: "No trust step remains. Restart Claude Code if it is running.",
  findProblems,
};

function findProblems({ file, hookFile, cwd, program }: Installation): string[] {
  const ownMistakes = mistakesIn(hookFile, cwd, program).map((mistake) => `Claude Code does not apply ${mistake}`);
  // No setting, option or variable of a user switches a managed hook off.
  if (hookFile === MANAGED)
    return [
      ...(readSettingsOrEmpty(MANAGED).disableAllHooks ? [`${MANAGED} sets disableAllHooks.`] : []),
      ...ownMistakes,
    ];
  const files = [file, path.join(cwd, ".claude/settings.json"), path.join(cwd, ".claude/settings.local.json"), MANAGED];
  const disabling = strongestSetting(files, ({ disableAllHooks }) => disableAllHooks);
  const isOn = (name: string): boolean =>
    /^(?:1|true|yes|on)$/i.test(
      String(strongestSetting(files, ({ env }) => asObject(env)[name])?.value ?? process.env[name]),
    );
  return [
    ...(disabling?.value ? [`${disabling.file} sets disableAllHooks.`] : []),
    ...(readSettingsOrEmpty(MANAGED).allowManagedHooksOnly ? [`${MANAGED} sets allowManagedHooksOnly.`] : []),
    ...DISABLING_VARIABLES.filter(isOn).map((name) => `${name} is set, which switches hooks off.`),
    ...ownMistakes,
  ];
}

/** Claude Code ignores the whole file if one value is wrong. Only the program knows its schema, so it is asked. */
function mistakesIn(file: string, cwd: string, program: string | undefined): string[] {
  if (!isStrictJson(withoutMark(readText(file)), { disallowComments: true }))
    return [`${file}: it has comments or trailing commas.`];
  if (!program) return [];
  const env = { ...process.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const { stdout } = spawnSync(program, ["doctor"], { cwd, env, input: "", encoding: "utf8", timeout: TIMEOUT_MS });
  const [, invalid = ""] = /^Invalid settings\n((?:- .*\n)+)/m.exec(stdout ?? "") ?? [];
  const lines = invalid.split("\n").filter((line) => line.startsWith(`- ${file}`) && !/\bskipped\b/.test(line));
  return lines.slice(0, 1).map((line) => line.slice(2));
}
