import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import type { HostName } from "../../host-table.ts";
import { onPath } from "../../paths/native.ts";
import { clipped } from "../../text/display.ts";
import { claudeObstacles } from "../claude/problems.ts";
import { codexObstacles } from "../codex/problems.ts";
import { geminiObstacles } from "../gemini/problems.ts";
import { TRIAL } from "../hook.ts";
import { HookEntry, type Installed } from "./hook-entry.ts";
import { settingsIn } from "./settings-file.ts";

const TRIAL_TIMEOUT_MS = 30_000;

/** Why a host would not run a hook that is in its settings. */
const OBSTACLES = { claude: claudeObstacles, codex: codexObstacles, gemini: geminiObstacles };

/** Why the gate is not in force for a host in a folder. Nothing if the user does not have the host. */
export async function problemsOf(host: HostName, site: BaseFolders): Promise<string[] | undefined> {
  const entry = new HookEntry(host, site);
  const { file } = entry;
  const program = onPath(host);
  if (!program && !fs.existsSync(path.dirname(file))) return undefined;
  const [installed] = entry.in(settingsIn(file));
  const mend = `Run: pi-permit install ${host}`;
  if (!installed) return [`${file} has no hook. ${mend}`];
  const faults = [...flawsOf(entry, installed), ...trial(entry, installed, site.cwd)];
  return [
    ...faults.map((fault) => `${fault} ${mend}`),
    ...(await OBSTACLES[host]({ file, installed, cwd: site.cwd, program })),
  ];
}

function flawsOf({ host }: HookEntry, { matcher = "", handler, command }: Installed): string[] {
  const blocks = (host !== "gemini" && handler.onFailure === "block") || /\|\|.*exit 2/.test(command);
  return [
    ...(["", "*", ".*"].includes(String(matcher)) ? [] : [`The hook sees only the tools that match '${matcher}'.`]),
    ...(handler.async ? ["The host does not wait for the hook."] : []),
    ...(blocks ? [] : ["If the hook crashes, the call runs."]),
  ];
}

/** Puts a call to the hook's own command that the floor denies under any rules. It is only judged. */
function trial({ host, event }: HookEntry, { command }: Installed, cwd: string): string[] {
  const call = { tool_name: host === "gemini" ? "run_shell_command" : "Bash", tool_input: { command: "reboot" } };
  const { stdout, stderr, error } = spawnSync("/bin/sh", ["-c", command], {
    cwd,
    input: JSON.stringify({ session_id: TRIAL, hook_event_name: event, cwd, ...call }),
    env: { ...process.env, CLAUDE_PROJECT_DIR: cwd },
    encoding: "utf8",
    timeout: TRIAL_TIMEOUT_MS,
  });
  if (/^\{.*"deny".*\}\n$/.test(stdout)) return [];
  const said = stderr?.split("\n").find((line) => /error|not found|no such|failed/i.test(line)) ?? error?.message;
  return [`The hook's command does not work${said ? ` (${clipped(said.trim(), 300)})` : ""}.`];
}
