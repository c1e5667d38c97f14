import { spawn } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import { foldersAround } from "../../paths/native.ts";
import { asObject, type JsonObject } from "../../util/json.ts";
import { HOOK_TIMEOUT_SECONDS, type HostSetup, type Installation } from "../setup/host-setup.ts";
import { isStrictJson, readText } from "../setup/settings-file.ts";

const TIMEOUT_MS = 20_000;

/** With plugins on, Codex would fetch their list from the network. */
const OPTIONS = ["-c", "features.plugins=false", "app-server"];

const UNTRUSTED = "Codex skips the hook until you trust it. Start codex, and review it there.";

export const codexSetup: HostSetup = {
  matcher: "*",
  // Codex starts hooks in the user's own shell, which may not understand `|| { … }`.
  handler: (command) => ({ type: "command", command, timeout: HOOK_TIMEOUT_SECONDS, onFailure: "block" }),
  hasOnFailure: true,
  managedFile: () => "/etc/codex/hooks.json",
  shellTool: "Bash",
  afterInstall:
    "One step remains: Codex skips a hook until you trust it, and codex exec says nothing. Start codex, and review the hook there.",
  afterUninstall: "Codex trusts hooks by position, so those after it need your trust again.",
  findProblems,
};

async function findProblems({ file, hookFile, installed, cwd, program }: Installation): Promise<string[]> {
  if (!isStrictJson(readText(hookFile), { disallowComments: true }))
    return [`Codex does not read ${hookFile}: it has comments, trailing commas or a byte order mark.`];
  const user = path.join(path.dirname(file), "config.toml");
  const configs = [user, ...foldersAround(cwd).map((folder) => path.join(folder, ".codex/config.toml"))];
  const disabling = configs.find((config) => /^\s*(?:features\.)?hooks\s*=\s*false/m.test(readText(config)));
  const off = disabling ? `${disabling} switches hooks off.` : `Codex does not load the hook from ${hookFile}.`;
  if (!program) {
    if (disabling) return [off];
    if (hookFile !== file) return [];
    const trusted = readText(user).includes(`${file}:pre_tool_use:${installed.group}:${installed.index}`);
    return [
      trusted ? "Only Codex can tell whether it still trusts the hook, and codex is not on the PATH." : UNTRUSTED,
    ];
  }
  const listed = (await hooksOfCodex(program, cwd)).find(({ command }) => command === installed.command);
  if (!listed) return [off];
  if (!listed.enabled) return ["The hook is switched off in Codex. Switch it on under /hooks."];
  return listed.trustStatus === "trusted" || listed.trustStatus === "managed" ? [] : [UNTRUSTED];
}

/** The hooks that Codex itself finds for a folder, each with its `command`, `enabled` and `trustStatus`. */
export async function hooksOfCodex(program: string, cwd: string, env = process.env): Promise<JsonObject[]> {
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "pi-permit", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  const server = spawn(program, OPTIONS, { cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS });
  const lines = createInterface({ input: server.stdout });
  server.on("error", () => lines.close()).on("exit", () => lines.close());
  server.stdin.on("error", () => {}).write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    for await (const line of lines) {
      const { id, result } = asObject(JSON.parse(line));
      const { hooks } = asObject(asObject(asObject(result).data)[0]);
      if (id === 2 && Array.isArray(hooks)) return hooks.map(asObject);
      if (id === 2) break;
    }
    throw new Error("Codex did not list its hooks, so it may be too old or have a mistake in its config.");
  } finally {
    server.stdin.end();
  }
}
