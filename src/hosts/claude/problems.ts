import { spawnSync } from "node:child_process";
import path from "node:path";
import { asObject } from "../../util/json.ts";
import type { Examined } from "../setup/hook-entry.ts";
import { isStrict, readableSettings, strongest, textOf } from "../setup/settings-file.ts";

const MANAGED = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
const SWITCHES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
const PATIENCE_MS = 20_000;

export function claudeObstacles({ file, cwd, program }: Examined): string[] {
  const managed = path.join(MANAGED, "managed-settings.json");
  const files = [file, path.join(cwd, ".claude/settings.json"), path.join(cwd, ".claude/settings.local.json"), managed];
  const disabling = strongest(files, ({ disableAllHooks }) => disableAllHooks);
  const isOn = (name: string): boolean =>
    /^(?:1|true|yes|on)$/i.test(String(strongest(files, ({ env }) => asObject(env)[name])?.value ?? process.env[name]));
  return [
    ...(disabling?.value ? [`${disabling.file} sets disableAllHooks.`] : []),
    ...(readableSettings(managed).allowManagedHooksOnly ? [`${managed} sets allowManagedHooksOnly.`] : []),
    ...SWITCHES.filter(isOn).map((name) => `${name} is set, which switches hooks off.`),
    ...mistakesIn(file, cwd, program).map((mistake) => `Claude Code does not apply ${mistake}`),
  ];
}

/** For one wrong value it passes over the whole file. Only the program itself knows its schema. */
function mistakesIn(file: string, cwd: string, program: string | undefined): string[] {
  if (!isStrict(textOf(file).replace(/^\uFEFF/, ""), { disallowComments: true }))
    return [`${file}: it has comments or trailing commas.`];
  if (!program) return [];
  const env = { ...process.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const { stdout } = spawnSync(program, ["doctor"], { cwd, env, input: "", encoding: "utf8", timeout: PATIENCE_MS });
  const [, invalid = ""] = /^Invalid settings\n((?:- .*\n)+)/m.exec(stdout ?? "") ?? [];
  const lines = invalid.split("\n").filter((line) => line.startsWith(`- ${file}`) && !/\bskipped\b/.test(line));
  return lines.slice(0, 1).map((line) => line.slice(2));
}
