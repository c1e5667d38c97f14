import { once } from "node:events";
import os from "node:os";
import type { Duplex } from "node:stream";
import { isCover, type Mount, type MountTable } from "./plan/access-map.ts";
import { processName } from "./processes.ts";

export interface Bubblewrap {
  readonly program: string;
  readonly seccompFilter: Buffer;
  /** A program that keeps the machine's Unix sockets out of reach. Without one, the filter forbids all of them. */
  readonly socketGuard: readonly string[];
}

/** What a confined command can reach. It never has the network, the machine's sockets or outside processes. */
export interface Confinement extends MountTable {
  readonly cwd: string;
  readonly environment: NodeJS.ProcessEnv;
}

export interface Command {
  readonly words: readonly string[];
  /** Kills the command and every process that it has started. */
  readonly signal: AbortSignal;
  onOutput(data: Buffer): void;
}

export interface Exit {
  readonly exitCode: number;
  /** Set if the sandbox could not be set up, in which case nothing ran. */
  readonly setupError?: string;
  /** Processes were still running in the background, and were killed when the command ended. */
  readonly hadBackgroundJobs: boolean;
}

/** User namespaces are disabled because in one of its own the command could drop the mounts that pin folders. */
export const ISOLATION = `--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --as-pid-1
  --new-session --ro-bind / / --proc /proc --dev /dev --tmpfs /dev/shm`.split(/\s+/);

/** The file descriptors of the pipes to bubblewrap. A line on `start` releases the command; `info` gives its pid. */
const FD = { start: 0, output: 1, status: 2, options: 3, seccomp: 4, info: 5 };

/**
 * The script of process 1. When it exits, the kernel kills all other processes, and bubblewrap waits for that. The
 * command is not process 1 itself, because that process must reap orphans and ignores most signals. Helpers that
 * end by themselves, such as pnpm's, get a moment to do so.
 */
const INIT = `echo ready >&${FD.status}; read -r _ || exit; echo started >&${FD.status}
  (exec "$@" </dev/null ${FD.status}>&${FD.output}); code=$?
  for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 -1 2>/dev/null || exit $code; sleep 0.02; done
  echo stragglers >&${FD.status}; exit $code`;

const MAX_COLLECTED_LENGTH = 4000;
const MAX_KILL_WAIT_MS = 2000;

/** Both must agree, or the command is not started. */
interface Checks {
  duringSetUp(): boolean;
  afterSetUp(): boolean;
}

/** Waits for every process of the command. */
export async function runConfined(
  { program, seccompFilter, socketGuard }: Bubblewrap,
  { words, signal, onOutput }: Command,
  confinement: Confinement,
  checks: Checks,
): Promise<Exit> {
  if (signal.aborted) return { exitCode: exitCodeOf("SIGKILL"), hadBackgroundJobs: false };
  const args = ["--args", `${FD.options}`, ...socketGuard, "/bin/sh", "-c", INIT, "sh", ...words];
  // The module is slow to load, and most checks never need it.
  const child = process.getBuiltinModule("node:child_process").spawn(program, args, {
    env: confinement.environment,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe", "pipe", "pipe"],
  });
  // If bubblewrap fails at once it reads none of its pipes. Their errors can be ignored, because it prints the reason.
  const pipe = (descriptor: number): Duplex => (child.stdio[descriptor] as Duplex).on("error", () => {});
  pipe(FD.output).on("data", onOutput);
  const status = collectText(pipe(FD.status));
  const info = collectText(pipe(FD.info));
  // Only process 1 is killed, so that bubblewrap stays to wait for the rest. Its pid may arrive after the abort.
  const killIfAborted = (): void => {
    const pid = Number(/"child-pid": (\d+)\D/.exec(info())?.[1]);
    if (signal.aborted && (pid || child.pid)) killIfRunning(pid || -Number(child.pid));
    if (signal.aborted && pid) waitUntilEnded(pid);
  };
  pipe(FD.info).on("data", killIfAborted);
  signal.addEventListener("abort", killIfAborted);
  const closed = once(child, "close").finally(() => signal.removeEventListener("abort", killIfAborted));
  const send = (descriptor: number, data: string | Buffer): Promise<void> =>
    new Promise((resolve) => pipe(descriptor).resume().end(data, resolve));
  const ready = new Promise<boolean>((resolve) => {
    pipe(FD.status).on("data", () => /^ready$/m.test(status()) && resolve(true));
    pipe(FD.status).on("close", () => resolve(false));
  });
  const start = async (): Promise<void> => {
    try {
      await Promise.all([send(FD.options, `${optionsFor(confinement).join("\0")}\0`), send(FD.seccomp, seccompFilter)]);
      if (checks.duringSetUp() && (await ready) && !signal.aborted && checks.afterSetUp()) pipe(FD.start).write("\n");
    } finally {
      pipe(FD.start).end();
    }
  };
  const [[code, killedBy]] = await Promise.all([closed, start()]);
  const complaint =
    status()
      .replace(/^ready$/m, "")
      .trim() || "the project kept changing while it was set up";
  return {
    exitCode: code ?? exitCodeOf(killedBy),
    setupError: /^started$/m.test(status()) ? undefined : complaint,
    hadBackgroundJobs: /^stragglers$/m.test(status()),
  };
}

const exitCodeOf = (signal: NodeJS.Signals): number => 128 + os.constants.signals[signal];

function collectText(pipe: Duplex): () => string {
  let text = "";
  pipe.on("data", (data) => {
    text = (text + data).slice(0, MAX_COLLECTED_LENGTH);
  });
  return () => text;
}

function killIfRunning(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** It blocks, because Pi may be about to exit. Process 1 ends only after every other process in the sandbox has. */
function waitUntilEnded(pid: number): void {
  for (const began = Date.now(); processName(pid) && Date.now() - began < MAX_KILL_WAIT_MS; )
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

/**
 * A mount point cannot be renamed, even if a later mount covers it. So the pinned folders are mounted first and then
 * covered, which keeps them from becoming mount boundaries that a file cannot be moved across.
 */
function optionsFor({ mounts, pinnedFolders, cwd }: Confinement): string[] {
  const hiddenFolders = mounts.filter(({ access, isFolder }) => access === "none" && isFolder).map(({ path }) => path);
  return [
    ...ISOLATION,
    ...pinnedFolders.flatMap((folder) => ["--ro-bind-try", folder, folder]),
    ...mounts.flatMap((mount, index) => [
      ...existenceCheck(mount, mounts.slice(0, index)),
      ...mountOptions(mount, mounts.slice(index + 1)),
    ]),
    // These are tmpfs mounts, where a write would otherwise succeed and then be lost.
    ...["/dev", ...hiddenFolders].flatMap((folder) => ["--remount-ro", folder]),
    ...["--chdir", cwd, "--seccomp", `${FD.seccomp}`, "--info-fd", `${FD.info}`],
  ];
}

/**
 * Bubblewrap creates a path that it is to cover if that has just been moved. With this before it, it fails instead.
 * That costs a mount, so in `/tmp` it is enough that such a leftover is removed afterwards.
 */
function existenceCheck(mount: Mount, earlierMounts: readonly Mount[]): string[] {
  const outer = isCover(mount) ? earlierMounts.findLast(({ path }) => mount.path.startsWith(`${path}/`)) : undefined;
  return outer?.access === "write" && outer.path !== "/tmp" ? ["--ro-bind", mount.path, mount.path] : [];
}

function mountOptions({ path, access, isFolder, source = path }: Mount, laterMounts: readonly Mount[]): string[] {
  if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind", source, path];
  // No device can be opened through this kind of mount, so the file fails like an unreadable one.
  if (!isFolder) return ["--ro-bind", "/dev/null", path];
  // The folder can be entered only if it holds another mount, because git then takes its files for deleted.
  return ["--perms", laterMounts.some((later) => later.path.startsWith(`${path}/`)) ? "0111" : "0000", "--tmpfs", path];
}
