import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { asInput, type Input } from "../../calls/input.ts";

const PATIENCE_MS = 20_000;

/** With plugins on, it would fetch their list. */
const OPTIONS = ["-c", "features.plugins=false", "app-server"];

/** The hooks that Codex itself finds for a folder, each with its `command`, `enabled` and `trustStatus`. */
export async function hooksOfCodex(program: string, cwd: string, env = process.env): Promise<Input[]> {
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "pi-permit", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  const server = spawn(program, OPTIONS, { cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: PATIENCE_MS });
  const lines = createInterface({ input: server.stdout });
  server.on("error", () => lines.close()).on("exit", () => lines.close());
  server.stdin.on("error", () => {}).write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    for await (const line of lines) {
      const { id, result } = asInput(JSON.parse(line));
      const { hooks } = asInput(asInput(asInput(result).data)[0]);
      if (id === 2 && Array.isArray(hooks)) return hooks.map(asInput);
      if (id === 2) break;
    }
    throw new Error("Codex did not list its hooks, so it may be too old or have a mistake in its config.");
  } finally {
    server.stdin.end();
  }
}
