import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import type { HostName } from "../../host-table.ts";
import { findOnPath } from "../../paths/native.ts";
import { clip } from "../../text/display.ts";
import { DOCTOR_SESSION } from "../hook.ts";
import { HookEntry } from "./hook-entry.ts";
import type { InstalledHook } from "./host-setup.ts";
import { readSettings, readSettingsOrEmpty } from "./settings-file.ts";

const TEST_CALL_TIMEOUT_MS = 30_000;

/** The reasons why the gate is not in force for a host in a folder. It returns nothing if the user lacks the host. */
export async function diagnoseHost(host: HostName, folders: BaseFolders): Promise<string[] | undefined> {
  const entry = new HookEntry(host, folders);
  const { file } = entry;
  const { cwd } = folders;
  const program = findOnPath(host);
  if (!program && !fs.existsSync(path.dirname(file))) return undefined;
  const managedFile = entry.setup.managedFile();
  const [managed] = entry.findIn(readSettingsOrEmpty(managedFile));
  const installed = managed ?? entry.findIn(readSettings(file))[0];
  const install = `pi-permit install ${host}${installed?.defers ? " --defer" : ""}`;
  const fix = managed ? `An administrator has to mend it in ${managedFile}.` : `Run: ${install}`;
  if (!installed) return [`${file} has no hook. ${fix}`];
  const problems = [...checkHandler(entry, installed), ...makeTestCall(entry, installed, cwd)];
  return [
    ...problems.map((problem) => `${problem} ${fix}`),
    ...(await entry.setup.findProblems({ file, hookFile: managed ? managedFile : file, installed, cwd, program })),
  ];
}

/** Whether a host's hook defers to it. If there are several, the one that does not decides. */
export function hookMode(host: HostName, folders: BaseFolders): "defer" | "full" | undefined {
  const { installed } = new HookEntry(host, folders);
  if (!installed.length) return undefined;
  return installed.every(({ defers }) => defers) ? "defer" : "full";
}

function checkHandler({ setup }: HookEntry, { matcher = "", handler, command }: InstalledHook): string[] {
  const blocksOnCrash = (setup.hasOnFailure && handler.onFailure === "block") || /\|\|.*exit 2/.test(command);
  return [
    ...(["", "*", ".*"].includes(String(matcher)) ? [] : [`The hook sees only the tools that match '${matcher}'.`]),
    ...(handler.async ? ["The host does not wait for the hook."] : []),
    ...(blocksOnCrash ? [] : ["If the hook crashes, the call runs."]),
  ];
}

/** Gives the installed command a call that the floor denies under any rules. The call is only evaluated, never run. */
function makeTestCall({ setup, event }: HookEntry, { command }: InstalledHook, cwd: string): string[] {
  const call = { tool_name: setup.shellTool, tool_input: { command: "reboot" } };
  const { stdout, stderr, error } = spawnSync("/bin/sh", ["-c", command], {
    cwd,
    input: JSON.stringify({ session_id: DOCTOR_SESSION, hook_event_name: event, cwd, ...call }),
    env: { ...process.env, CLAUDE_PROJECT_DIR: cwd },
    encoding: "utf8",
    timeout: TEST_CALL_TIMEOUT_MS,
  });
  if (/^\{.*"deny".*\}\n$/.test(stdout)) return [];
  const cause = stderr?.split("\n").find((line) => /error|not found|no such|failed/i.test(line)) ?? error?.message;
  return [`The hook's command does not work${cause ? ` (${clip(cause.trim(), 300)})` : ""}.`];
}
