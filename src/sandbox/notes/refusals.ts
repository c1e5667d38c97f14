// Reads a command's errors, and names those that the sandbox may have caused.
import fs from "node:fs";
import path from "node:path";
import { ignoreErrors } from "../../paths/disk.ts";
import { clip, fromHome } from "../../text/display.ts";
import { INSTALL_REFUSED } from "../packages/install-guards.ts";
import type { Plan } from "../plan/plan.ts";

const MAX_WORDS = 40;
const MAX_QUOTED = 160;

const READ_ONLY = /read-only file ?system|EROFS|readonly database|unable to open database file/i;
const DENIED = /permission denied|EACCES|access is denied/i;
const NOT_PERMITTED = /operation not permitted|EPERM/i;
const MISSING = /no such file|ENOENT|regular files/i;
const HELD = /resource busy|EBUSY|cross-device|EXDEV/i;
const NO_NETWORK =
  /network is unreachable|ENETUNREACH|EAI_AGAIN|getaddrinfo ENOTFOUND|(?:could not|couldn't|unable to|failed to) resolve (?:host|proxy|address)|failure in name resolution|DNSResolveFailed|no such host|lookup \S+ on \S+:53/i;
const REFUSED = /connection ?refused|ECONNREFUSED/i;
const NEEDS_LOGIN = /could not read Username|\bE401\b|ENEEDAUTH|ERR_PNPM_FETCH_401/;
const ADDRESS = /\(".*(?:\w\.[a-z]{2}|:\d{1,5}\b)/;
const SOCKET = /sock|\.pipe\b|\blisten\b|\bconnect\b/i;

const WITHOUT_NETWORK: readonly (readonly [RegExp, string])[] = [
  [new RegExp(INSTALL_REFUSED), "packages cannot be installed, because there is no network"],
  [NO_NETWORK, "there is no network"],
  [REFUSED, "only servers that the same command started can be reached"],
];

const WITH_NETWORK: typeof WITHOUT_NETWORK = [
  [new RegExp(INSTALL_REFUSED), "packages cannot be installed from a registry that is refused or needs a login"],
  [NO_NETWORK, "the network can only be reached through the proxy in HTTPS_PROXY, which this program did not use"],
  [NEEDS_LOGIN, "the user's credentials are missing"],
];

export interface Circumstances {
  readonly plan: Plan;
  readonly hasOwnSockets: boolean;
  readonly hasNetwork: boolean;
  /** The folders from which a relative path in the output may start. */
  readonly folders: readonly string[];
  readonly failed: boolean;
  /** The end of the output, for errors that span lines. */
  readonly context: string;
}

/** Each completes "In the sandbox, …". */
export function refusalsIn(lines: readonly string[], given: Circumstances): string[] {
  const parsed = lines.map((line) => ({ line, paths: pathsIn(line, given) }));
  // Node repeats an error's code on a line of its own. Such a line says nothing new if another names the path.
  const isBare = (error: RegExp): boolean =>
    parsed.some(({ line }) => error.test(line)) && !parsed.some(({ line, paths }) => error.test(line) && paths.length);
  const refusals = parsed.flatMap(
    ({ line, paths }) => aboutPaths(line, paths, given) ?? aboutOthers(line, given) ?? [],
  );
  if (!refusals.length && isBare(READ_ONLY)) refusals.push("most places outside the project are read-only");
  if (!refusals.length && given.failed && isBare(DENIED))
    refusals.push("restricted files and the machine's sockets cannot be opened");
  // One error is often reported in several lines. The one that names an address says most.
  const byKind = new Map<string, string>();
  for (const refusal of refusals.toSorted((a, b) => Number(ADDRESS.test(b)) - Number(ADDRESS.test(a)))) {
    const [kind = ""] = refusal.split(' ("', 1);
    if (!byKind.has(kind)) byKind.set(kind, refusal);
  }
  return [...byKind.values()];
}

/** The words of a line that could be paths, as real paths. */
function pathsIn(line: string, { plan: { paths }, folders }: Circumstances): string[] {
  const quoted = [...line.matchAll(/['"‘`]([^'"’`]+)['"’`]/g)].map(([, text = ""]) => text);
  // What is quoted comes first, and then the end of the line. A path with a line number is the code that complains.
  const rest = line.replace(/\S+:\d+\b/g, "").split(/[\s'"‘’`:,()[\]]+/);
  const words = [...new Set([...quoted.reverse(), ...rest.reverse()])].filter(Boolean).slice(0, MAX_WORDS);
  // `bash: line 1: x` and `/usr/bin/cat: x` start with the program that complains.
  const named = words.filter((word) => !line.startsWith(`${word}: `) || !/\/bin\/[^/]+$/.test(word));
  return named.flatMap((word) => {
    const reals = folders.map((folder) => paths.real(path.resolve(folder, word)));
    const isPath = /\/|\w\.\w|^\.\w/.test(word) || (quoted.includes(word) && !/^E[A-Z]+$|^[a-z]+$/.test(word));
    return isPath ? reals : reals.filter((real) => paths.disk.kind(real) && !folders.includes(real));
  });
}

function aboutPaths(line: string, reals: readonly string[], { plan }: Circumstances): string | undefined {
  const { accessMap, paths } = plan;
  const shown = (real: string): string =>
    real.startsWith(`${paths.realCwd}/`) ? real.slice(paths.realCwd.length + 1) : fromHome(real, paths.home);
  const mayBeHidden = DENIED.test(line) || MISSING.test(line) || NOT_PERMITTED.test(line) || HELD.test(line);
  const hidden = reals.find((real) => accessMap.accessAt(real) === "none" && (!MISSING.test(line) || paths.kind(real)));
  if (mayBeHidden && hidden) return `${shown(hidden)} is hidden`;
  const readOnly = READ_ONLY.test(line) && reals.find((real) => accessMap.accessAt(real) !== "write");
  if (readOnly) return `${shown(readOnly)} is read-only`;
  const isHeld = (real: string): boolean =>
    accessMap.accessAt(real) !== accessMap.accessAt(paths.parent(real)) || accessMap.variesIn(real);
  const held = HELD.test(line) && reals.find((real) => /cross-device|EXDEV/i.test(line) || isHeld(real));
  if (held) return `${shown(held)} cannot be moved, replaced or deleted`;
  const socket = (DENIED.test(line) || NOT_PERMITTED.test(line)) && reals.find(isSocket);
  return socket ? `the socket ${shown(socket)} cannot be reached` : undefined;
}

const isSocket = (real: string): boolean => ignoreErrors(() => fs.statSync(real).isSocket()) ?? false;

function aboutOthers(line: string, { hasOwnSockets, hasNetwork, failed, context }: Circumstances): string | undefined {
  const quoted = `("${clip(line.trim(), MAX_QUOTED)}")`;
  if (/^\s*(?:code|errno):/.test(line)) return undefined;
  const aboutNetwork = (hasNetwork ? WITH_NETWORK : WITHOUT_NETWORK).find(([error]) => error.test(line))?.[1];
  if (aboutNetwork) return `${aboutNetwork} ${quoted}`;
  if (/no new privileges/i.test(line)) return "no program can gain privileges";
  if (/no such process/i.test(line) && failed) return "only the sandbox's own processes can be seen";
  if (!hasOwnSockets && NOT_PERMITTED.test(line) && SOCKET.test(context)) return NO_OWN_SOCKETS;
  return undefined;
}

export const NO_OWN_SOCKETS =
  "no Unix socket can be created, because telling a command's own from the machine's takes Perl and a kernel with Landlock ABI 9";
