/**
 * The programs that stand between Pi and a confined command. There are three ways to start one:
 *
 * - Without a network, one bubblewrap isolates everything, and process 1 ends with the command.
 * - With one, `nsenter` joins the session's. An outer bubblewrap then holds process 1, which stays for as long as the
 *   command has left anything running, and an inner one confines the command.
 * - While such a process 1 is there, a later command joins it, so that it can see and stop what is running.
 */
import { shellQuote } from "../../text/quoting.ts";

export interface NetworkTools {
  readonly nsenter: string;
  readonly sleep: string;
}

/** The namespaces that a command joins. `keeper` and `init` are the ids of processes in them. */
export interface Namespaces {
  readonly tools: NetworkTools;
  readonly keeper: number;
  readonly init?: number;
}

/** The pipes to bubblewrap. A line on `start` releases the command. The two `info` pipes describe the namespaces. */
export const FD = { start: 0, output: 1, status: 2, options: 3, seccomp: 4, info: 5, outerInfo: 6 };

/** User namespaces are disabled because in one of its own the command could drop the mounts that pin folders. */
const CONFINED = `--unshare-user --unshare-ipc --unshare-uts --unshare-cgroup-try --disable-userns --cap-drop ALL
  --die-with-parent --new-session --ro-bind / / --proc /proc --dev /dev --tmpfs /dev/shm`.split(/\s+/);

/** Root can write the kernel's settings without any capability. */
const confined = (): string[] =>
  process.getuid?.() === 0 ? [...CONFINED, "--ro-bind", "/proc/sys", "/proc/sys"] : CONFINED;

const OWN_PROCESSES = ["--unshare-pid", "--as-pid-1"];
const OUTER = [...OWN_PROCESSES, ..."--unshare-user --die-with-parent --dev-bind / / --proc /proc".split(" ")];

export const isolation = (namespaces?: Namespaces): string[] =>
  namespaces ? confined() : [...OWN_PROCESSES, "--unshare-net", ...confined()];

/** The id of a process follows. */
export const enterNetwork = ({ nsenter }: NetworkTools): string[] => [
  nsenter,
  "--preserve-credentials",
  "-U",
  "-n",
  "-t",
];

export const probeCommand = (program: string): string[] => [
  ...[program, ...OUTER, program, ...confined()],
  ...["/bin/sh", "-c", "echo started"],
];

/** The scripts and the command come in variables, because `pkill -f` would find their text among the arguments. */
const SHELL = ["/bin/sh", "-c", 'eval "$PI_PERMIT_INIT"'];

const HANDSHAKE = `unset PI_PERMIT_INIT; echo ready >&${FD.status}; read -r _ || exit; echo started >&${FD.status}`;

const execScript = (words: readonly string[]): string =>
  `exec ${words.map(shellQuote).join(" ")} </dev/null ${FD.status}>&${FD.output}`;

/**
 * When process 1 exits, the kernel kills all other processes. The command is not process 1 itself, because that must
 * reap orphans and ignores most signals. Helpers that end by themselves, such as pnpm's, get a moment to do so.
 */
const waitScript = (sleep: string): string => `
  for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 -1 2>/dev/null || exit $code; ${shellQuote(sleep)} 0.02; done
  echo stragglers $code >&${FD.status}`;

/** It looks again after each line from the gate, and gives up if the gate has gone. */
const STAY = "while kill -0 -1 2>/dev/null; do (read -r _); [ $? = 1 ] && exit; done";

export interface Launch {
  readonly words: readonly string[];
  /** These programs run outside the confinement, so they must take nothing from the project's `PATH`. */
  readonly variables: NodeJS.ProcessEnv;
}

export function launchOf(program: string, guard: readonly string[], namespaces?: Namespaces): Launch {
  const inner = [program, "--args", `${FD.options}`, ...guard, ...SHELL];
  if (!namespaces) return { words: inner, variables: {} };
  const { tools, keeper, init } = namespaces;
  const network = [...enterNetwork(tools), `${keeper}`];
  if (init) {
    const processes = [tools.nsenter, "--preserve-credentials", "-U", "-p", "-m", "-t", `${init}`];
    return { words: [...network, ...processes, ...inner], variables: {} };
  }
  const script = `${inner.map(shellQuote).join(" ")} ${FD.outerInfo}>&-; code=$?${waitScript(tools.sleep)}; ${STAY}`;
  const outer = [program, ...OUTER, "--info-fd", `${FD.outerInfo}`, ...SHELL];
  return { words: [...network, ...outer], variables: { PI_PERMIT_INIT: script } };
}

/** The variable that hands a command to the shell inside the confinement. Without namespaces, that is process 1. */
export function commandVariable(words: readonly string[], namespaces?: Namespaces): NodeJS.ProcessEnv {
  const run = namespaces ? execScript(words) : `(${execScript(words)}); code=$?${waitScript("sleep")}; exit $code`;
  return { PI_PERMIT_INIT: `${HANDSHAKE}; ${run}` };
}
