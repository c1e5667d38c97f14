import { isCover, type Mount, type MountTable } from "./plan/access-map.ts";
import { ConfinedProcess, exitCodeOf } from "./processes/confined-process.ts";
import { commandVariable, FD, isolation, launchOf, type Namespaces } from "./processes/launch.ts";
import type { SpareProcess } from "./processes/spare-process.ts";

export interface Bubblewrap {
  readonly program: string;
  readonly seccompFilter: Buffer;
  /** A program that keeps the machine's Unix sockets out of reach. Without one, the filter forbids all of them. */
  readonly socketGuard: readonly string[];
}

/** What a confined command can reach. It never has the machine's network, sockets or processes. */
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
  /** Processes were still running when the command ended. Without a network, they were killed. */
  readonly leftProcesses: boolean;
}

/** How a command gets the session's network. */
export interface JoinedNetwork extends Namespaces {
  readonly variables: NodeJS.ProcessEnv;
  readonly spare: SpareProcess;
  /** The command must not start before this has settled. */
  readonly ready: Promise<void>;
}

/** The two checks must agree, or the command is not started. */
interface Steps {
  onSpawn(process: ConfinedProcess): void;
  duringSetUp(): boolean;
  afterSetUp(): boolean;
}

export async function runConfined(
  { program, seccompFilter, socketGuard }: Bubblewrap,
  { words, signal, onOutput }: Command,
  confinement: Confinement,
  network: JoinedNetwork | undefined,
  steps: Steps,
): Promise<Exit> {
  if (signal.aborted) return { exitCode: exitCodeOf("SIGKILL"), leftProcesses: false };
  // Bubblewrap would take what follows one for an option.
  if ([...words, ...Object.values(confinement.environment)].some((text) => text?.includes("\0")))
    throw new Error("it holds a null byte");
  const running = network?.spare.take(network) ?? new ConfinedProcess(launchOf(program, socketGuard, network), network);
  const kill = (): void => running.kill();
  const send = (descriptor: number, data: string | Buffer): Promise<void> =>
    new Promise((resolve) => running.pipe(descriptor).resume().end(data, resolve));
  const start = async (): Promise<void> => {
    const variables = { ...confinement.environment, ...network?.variables, ...commandVariable(words, network) };
    const options = [...isolation(network), ...variableOptions(variables), ...optionsFor(confinement)];
    let isReleased = false;
    try {
      await Promise.all([send(FD.options, `${options.join("\0")}\0`), send(FD.seccomp, seccompFilter)]);
      const isSetUp = steps.duringSetUp() && (await running.statusLine(/^ready$/m));
      await network?.ready;
      isReleased = Boolean(isSetUp) && !signal.aborted && steps.afterSetUp();
    } finally {
      if (isReleased) running.pipe(FD.start).write("\n");
      else running.pipe(FD.start).end();
    }
  };
  steps.onSpawn(running);
  running.pipe(FD.output).on("data", onOutput);
  signal.addEventListener("abort", kill);
  try {
    const [ending] = await Promise.all([running.commandEnded(), start()]);
    return { ...ending, setupError: running.hasStarted ? undefined : complaintIn(running.status()) };
  } finally {
    signal.removeEventListener("abort", kill);
    // What is left running must be able to go on writing, although nobody reads it.
    running.pipe(FD.output).off("data", onOutput).resume();
  }
}

const complaintIn = (status: string): string =>
  status.replace(/^ready$/m, "").trim() || "the project kept changing while it was set up";

const variableOptions = (variables: NodeJS.ProcessEnv): string[] => [
  "--clearenv",
  ...Object.entries(variables).flatMap(([name, value]) => (value === undefined ? [] : ["--setenv", name, value])),
];

/**
 * A mount point cannot be renamed, even if a later mount covers it. So the pinned folders are mounted first and then
 * covered, which keeps them from becoming mount boundaries that a file cannot be moved across.
 */
function optionsFor({ mounts, pinnedFolders, cwd }: Confinement): string[] {
  const hiddenFolders = mounts.filter(({ access, isFolder }) => access === "none" && isFolder).map(({ path }) => path);
  return [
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
  // With /dev/null, a program that watches the file would hear of every write to that, and Vite would keep restarting.
  if (!isFolder) return ["--ro-bind", "/dev/full", path];
  // The folder can be entered only if it holds another mount, because git then takes its files for deleted.
  return ["--perms", laterMounts.some((later) => later.path.startsWith(`${path}/`)) ? "0111" : "0000", "--tmpfs", path];
}
