import { posix } from "node:path";
import type { TreeEntry } from "../../../effects/effect.ts";
import { isKnown } from "../../../effects/placeholders.ts";
import { anyGlob, escapeGlob, hasWildcard } from "../../../text/glob.ts";
import { isPortable } from "../../../text/portable-globs.ts";

export interface Pathspec {
  readonly pattern: string;
  readonly excludes: boolean;
  /** It starts at the top of the repository, and not in the working folder. */
  readonly fromTop: boolean;
  /** Magic such as `glob` changes what it matches, so it is not certain to leave a file out. */
  readonly hasMagic: boolean;
  readonly ignoreCase: boolean;
}

/** `assignments` are the variables that git gets, some of which change how it reads every pathspec. */
export function pathspecIn(word: string, assignments: readonly string[]): Pathspec {
  const [prefix = "", long = "", short = ""] = /^:(?:\(([^)]*)\)|([/!^]*):?)/.exec(word) ?? [];
  const magic = long.split(",").filter(Boolean);
  const modes = assignments.filter((assignment) => /^GIT_[A-Z]+_PATHSPECS=/.test(assignment));
  const written = word.slice(prefix.length);
  const excludes = magic.includes("exclude") || /[!^]/.test(short);
  const fromTop = magic.includes("top") || short.includes("/");
  const pattern = isKnown(written) ? posix.normalize(written) : written.replace(/^(?:\.\/)+/, "");
  // With a final slash an exclusion holds only for a folder, and from the top git does not tidy a path.
  const isUntidy = fromTop && pattern !== written;
  return {
    pattern: excludes ? pattern : pattern.replace(/(?<=.)\/$/, "") || ".",
    excludes,
    fromTop,
    hasMagic: modes.length > 0 || isUntidy || magic.some((name) => name !== "exclude" && name !== "top"),
    ignoreCase: magic.includes("icase") || modes.some((mode) => mode.startsWith("GIT_ICASE")),
  };
}

const leavesFolder = (path: string): boolean => /^\/|(?:^|\/)\.\.(?:\/|$)/.test(path) || !isKnown(path);
export const isPattern = ({ pattern, ignoreCase }: Pathspec): boolean =>
  pattern !== "." && isKnown(pattern) && (ignoreCase || hasWildcard(pattern) || pattern.includes("\\"));

/** The folder before the first wildcard. */
export function rootOf(spec: Pathspec): string {
  if (!isPattern(spec)) return spec.pattern;
  const fixed = spec.ignoreCase && !spec.pattern.startsWith("/") ? /^(?:\.\.\/)*/ : /^[^*?[\\]*/;
  const [start = ""] = fixed.exec(spec.pattern) ?? [];
  return start.slice(0, start.lastIndexOf("/") + 1).replace(/(?<=.)\/$/, "") || ".";
}

/**
 * Tests the entries beneath a pathspec's root. If that root is the top of the repository, `subfolder` leads from there
 * to the working folder. In a pathspec `*` also matches `/`, and a folder stands for all that is in it.
 */
export function selectorOf(
  spec: Pathspec,
  exclusions: readonly Pathspec[],
  subfolder: string | undefined,
): (entry: TreeEntry) => boolean {
  const root = rootOf(spec);
  const wanted = spec.pattern.replaceAll("**/", "*");
  const narrows = isPattern(spec) && isPortable(wanted) && !wanted.includes("?");
  const literal = escapeGlob(spec.pattern);
  const selected = narrows ? anyGlob(() => [wanted, `${wanted}/*`, literal, `${literal}/*`], spec) : () => true;
  const folder = subfolder ? `${escapeGlob(subfolder)}/` : "";
  const excluded = anyGlob(() =>
    exclusions
      .filter(({ hasMagic, pattern }) => !hasMagic && isPortable(pattern) && !pattern.includes("?"))
      .filter(({ fromTop }) => subfolder !== undefined || fromTop === spec.fromTop)
      .filter(({ pattern }) => !leavesFolder(root) || pattern.startsWith(`${root}/`))
      .flatMap(({ pattern, fromTop }) => globsOf(pattern).map((glob) => (fromTop ? glob : folder + glob))),
  );
  return ({ path }) => {
    const full = root === "." ? path : `${root.replace(/\/$/, "")}/${path}`;
    return selected(full) && !excluded(full);
  };
}

function globsOf(pattern: string): string[] {
  if (hasWildcard(pattern)) return [pattern];
  return pattern.endsWith("/") ? [`${pattern}*`] : [pattern, `${pattern}/*`];
}
