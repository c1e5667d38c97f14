import { once } from "node:events";
import os from "node:os";
import type { Duplex } from "node:stream";
import { findOnPath } from "../paths/native.ts";
import type { Backend, Command, Confinement, Ending, Zone } from "./backend.ts";
import { syscallFilter } from "./syscall-filter.ts";

/** A namespace of the command's own could shed the mounts that pin folders, so there may be none. */
const ISOLATION = `--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --as-pid-1
  --new-session --ro-bind / / --proc /proc --dev /dev --tmpfs /dev/shm`.split(/\s+/);

const [GO, OUTPUT, NEWS, OPTIONS, FILTER, FIRST_PROCESS] = [0, 1, 2, 3, 4, 5];

/**
 * The first process. The kernel ends all others with it, and bubblewrap waits for that. A shell reaps orphans, and
 * leaves the command the signals that a first process would ignore.
 */
const INIT = `read -r _ || exit; echo started >&${NEWS}; (exec "$@" </dev/null ${NEWS}>&${OUTPUT}); code=$?
  kill -0 -1 2>/dev/null && echo stragglers >&${NEWS}; exit $code`;

const MAX_HEARD = 1000;
const PROBE_TIMEOUT_MS = 5000;

// The module is slow to load, and most checks never need it.
const processes = () => process.getBuiltinModule("node:child_process");

export class Bubblewrap implements Backend {
  readonly #program: string | undefined;
  readonly #filter = syscallFilter(process.arch);

  /** The agent can write in the project, so a `bwrap` there is passed over. */
  constructor(isInProject: (file: string) => boolean) {
    this.#program = findOnPath("bwrap", (file) => !isInProject(file));
  }

  obstacle(): string | undefined {
    if (!this.#program) return "bubblewrap (bwrap) is not installed";
    if (!this.#filter) return `${process.arch} processors are not supported`;
    const { error, stdout, stderr } = processes().spawnSync(
      this.#program,
      [...ISOLATION, "--seccomp", "0", "/bin/sh", "-c", "echo started"],
      { input: this.#filter, encoding: "utf8", timeout: PROBE_TIMEOUT_MS },
    );
    if (stdout === "started\n") return undefined;
    const said = stderr?.trim().split("\n", 1)[0] || error?.message || "it gave no reason";
    return `it needs bubblewrap 0.8 or later and user namespaces (${said})`;
  }

  async run({ words, signal, output }: Command, confinement: Confinement, holds: () => boolean): Promise<Ending> {
    if (!this.#program || !this.#filter) throw new Error(this.obstacle());
    if (signal.aborted) return { exitCode: exitCodeOf("SIGKILL"), stragglers: false };
    const child = processes().spawn(this.#program, ["--args", `${OPTIONS}`, "/bin/sh", "-c", INIT, "sh", ...words], {
      env: confinement.environment,
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe", "pipe", "pipe"],
    });
    // Where bubblewrap fails at once it reads nothing, and says why.
    const pipe = (descriptor: number): Duplex => (child.stdio[descriptor] as Duplex).on("error", () => {});
    pipe(OUTPUT).on("data", output);
    const [news, first] = [heard(pipe(NEWS)), heard(pipe(FIRST_PROCESS))];
    // Killing only the first process leaves bubblewrap to wait for the rest. Its number may come after the signal.
    const kill = (): void => {
      const pid = Number(/"child-pid": (\d+)\D/.exec(first())?.[1]);
      if (signal.aborted && (pid || child.pid)) killIfThere(pid || -Number(child.pid));
    };
    pipe(FIRST_PROCESS).on("data", kill);
    signal.addEventListener("abort", kill);
    const closed = once(child, "close").finally(() => signal.removeEventListener("abort", kill));
    const send = (descriptor: number, data: string | Buffer | undefined): Promise<void> =>
      new Promise((resolve) => pipe(descriptor).resume().end(data, resolve));
    const start = async (): Promise<void> => {
      try {
        await Promise.all([send(OPTIONS, `${optionsFor(confinement).join("\0")}\0`), send(FILTER, this.#filter)]);
        if (holds()) pipe(GO).write("\n");
      } finally {
        pipe(GO).end();
      }
    };
    const [[code, killedBy]] = await Promise.all([closed, start()]);
    return {
      exitCode: code ?? exitCodeOf(killedBy),
      obstacle: /^started$/m.test(news()) ? undefined : news().trim() || "bubblewrap gave no reason",
      stragglers: /^stragglers$/m.test(news()),
    };
  }
}

const exitCodeOf = (signal: NodeJS.Signals): number => 128 + os.constants.signals[signal];

function heard(pipe: Duplex): () => string {
  let text = "";
  pipe.on("data", (data) => {
    text = (text + data).slice(0, MAX_HEARD);
  });
  return () => text;
}

function killIfThere(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/**
 * A folder that is a mount point cannot be renamed, even where the mount is covered. So the pins go beneath the zones,
 * where they put no boundary between two folders that a file is moved across.
 */
function optionsFor({ zones, pinned, cwd }: Confinement): string[] {
  const hidden = zones.filter(({ access, folder }) => access === "none" && folder);
  return [
    ...ISOLATION,
    ...pinned.flatMap((folder) => ["--ro-bind-try", folder, folder]),
    ...zones.flatMap((zone, index) => mountOf(zone, zones.slice(index + 1))),
    // Else a write there would succeed, and be lost.
    ...["/dev", ...hidden.map((zone) => zone.path)].flatMap((folder) => ["--remount-ro", folder]),
    ...["--chdir", cwd, "--seccomp", `${FILTER}`, "--info-fd", `${FIRST_PROCESS}`],
  ];
}

/** No device can be opened through these mounts, so a hidden file fails as an unreadable one does. */
function mountOf({ path: paths, access, folder }: Zone, later: readonly Zone[]): string[] {
  if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind", paths, paths];
  if (!folder) return ["--ro-bind", "/dev/null", paths];
  // Git would take the files of a folder that can be entered for deleted.
  return ["--perms", later.some((zone) => zone.path.startsWith(`${paths}/`)) ? "0111" : "0000", "--tmpfs", paths];
}
