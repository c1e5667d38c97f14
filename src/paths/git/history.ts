const MAX_MILLISECONDS = 1500;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/**
 * Has git list the names of files in its history, which only git can read. Nothing if it fails or takes too long.
 * The call has not been allowed yet, so the repository must not get to run anything: with no work tree there are no
 * filters, and the file monitor, signature checks and the fetching of missing objects are switched off.
 */
export function listHistory(gitFolder: string, query: readonly string[]): string[] | undefined {
  const settings = ["core.bare=true", "core.fsmonitor=false", "log.showSignature=false", "diff.relative=false"];
  const options = ["--bare", `--git-dir=${gitFolder}`, "--no-pager", ...settings.flatMap((one) => ["-c", one])];
  // Few calls get here, and loading the module would slow every start.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { PATH, HOME, SystemRoot } = process.env;
  const { status, stdout } = spawnSync("git", [...options, ...query], {
    // A relative folder on the PATH must not lead into the project.
    cwd: "/",
    env: { PATH, HOME, SystemRoot, GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0" },
    stdio: ["ignore", "pipe", "ignore"],
    encoding: "utf8",
    timeout: MAX_MILLISECONDS,
    killSignal: "SIGKILL",
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  return status === 0 ? stdout.split("\0").filter(Boolean) : undefined;
}
