import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const ISOLATION = "--ro-bind / / --dev /dev --proc /proc --unshare-all --die-with-parent --clearenv".split(" ");

/** Why commands cannot be run here, if they cannot. */
export function whyNoSandbox() {
  const { error, status, stderr } = spawnSync("bwrap", [...ISOLATION, "/bin/true"], { encoding: "utf8" });
  if (error) return "bubblewrap (bwrap) is not installed";
  return status === 0 ? undefined : `bubblewrap cannot start: ${stderr.trim()}`;
}

/** Runs a script of this folder with no network and a read-only root. It takes and gives JSON. */
export async function inSandbox(name, mounts, input) {
  const script = fileURLToPath(new URL(name, import.meta.url));
  const scratch = [process.execPath, script].some((file) => file.startsWith("/tmp/")) ? [] : ["--tmpfs", "/tmp"];
  const args = [...ISOLATION, ...scratch, ...mounts, process.execPath, script];
  const running = promisify(execFile)("bwrap", args, { maxBuffer: 1 << 26 });
  running.child.stdin.end(JSON.stringify(input));
  return JSON.parse((await running).stdout);
}
