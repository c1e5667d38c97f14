import type { Cause, FileAccess, Location, Tree } from "../effects/effect.ts";
import { holdsListing, isArbitrary, isKnownButNumbers, NUMBER, TEXT } from "../effects/holes.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { Place } from "../paths/place.ts";
import type { FileUse } from "../programs/deeds.ts";
import { isDevice } from "../programs/system-paths.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

interface Manner {
  readonly by?: FileAccess["by"];
  /** The folder that relative paths start from, if not the shell's. */
  readonly cwd?: string;
  /** The program's own filters. */
  readonly filtered?: Tree;
  /** The caller will tell what is written. */
  readonly drafted?: boolean;
  /** The file that is copied to it. */
  readonly source?: Location;
}

/** Records a command's use of a file. Returns where it is, unless it is no file at all. */
export function touch(walk: Walk, shell: Shell, use: FileUse, cause: Cause, manner: Manner = {}): Location | undefined {
  const { place } = walk.line;
  const cwd = manner.cwd ?? shell.cwd;
  const path = use.path.replace(/^\/proc\/(?:self|\uFDD3)\/(cwd|root)(?=\/|$)/, (_, to) => (to === "cwd" ? cwd : "/"));
  if (isDevice(path)) return undefined;
  const doubtful = use.guessed || walk.hearsay?.source === "code";
  const named = doubtful ? pathIn(place, path, cwd) : path;
  if (named === undefined) return undefined;
  if (use.receives && receives(walk, shell, { ...use, path: named }, cause, manner)) return undefined;

  const listed = listingIn(walk, named, cwd);
  const location = listed?.location ?? place.locate(named, cwd, { link: use.access === "delete" });
  if (isDevice(location.real)) return undefined;
  const listing = use.listing ?? listed?.tree;
  const copyOf = manner.source?.found === "folder" ? manner.source.real : undefined;
  const tree = treeOf(
    use,
    manner,
    Boolean(listing ?? copyOf) || location.found === "folder" || !isKnownButNumbers(location.real),
  );
  const by = manner.by ?? (use.guessed ? "guess" : "program");
  const effect: FileAccess = {
    kind: "file",
    cause,
    access: use.access,
    location,
    by,
    implied: use.implied,
    listing,
    tree,
    copyOf,
  };
  walk.line.record(effect, `${by} ${use.access} ${named} ${location.real} ${Boolean(tree)} ${listing && cause.text}`);
  if (!listing) noteChange(walk, shell, use, location, manner);
  else if (use.access === "delete") walk.line.drafts.delete(location.real);
  return location;
}

function treeOf({ tree }: FileUse, { filtered = {} }: Manner, mayBeFolder: boolean): Tree | undefined {
  if (!mayBeFolder) return undefined;
  return tree === true ? filtered : tree;
}

/** A program acts on its working folder. That only matters outside the project. */
export function workIn(walk: Walk, folder: string, access: "list" | "read" | "edit", cause: Cause): void {
  const { place } = walk.line;
  if (folder === place.cwd || walk.hearsay?.source === "code") return;
  const location = place.locate(isKnownButNumbers(folder) ? place.real(folder) : folder);
  if (location.outside !== "no")
    walk.line.record({ kind: "file", cause, access, location, by: "presence" }, `in ${access} ${folder}`);
}

/** Whether a folder is there, or has been made by the line. */
export function isFolder({ line }: Walk, shell: Shell, absolute: string): boolean {
  const real = line.place.real(absolute);
  if (line.drafts.mayBeDeleted(real) && !shell.madeFolders.includes(real)) return false;
  return line.place.find(real) === "folder" || shell.madeFolders.some((made) => line.place.contains(real, made));
}

function noteChange({ line }: Walk, shell: Shell, use: FileUse, { real, given }: Location, manner: Manner): void {
  if (use.makes === "folder") shell.madeFolders = [...shell.madeFolders, real];
  else if (use.makes === "link" && manner.source)
    line.place.expectLink(line.place.absolute(given, manner.cwd ?? shell.cwd), manner.source.given);
  else if (manner.source) line.drafts.copy(manner.source.real, real);
  else if (use.access === "delete") {
    line.drafts.delete(real);
    shell.madeFolders = shell.madeFolders.filter((made) => !line.place.contains(real, made));
  } else if ((use.access === "write" || use.access === "edit") && !use.guessed && !manner.drafted)
    line.drafts.write(real, TEXT);
}

/** `cp a b` writes `b`, or `b/a` if that is a folder. */
function receives(walk: Walk, shell: Shell, use: FileUse, cause: Cause, manner: Manner): boolean {
  const { place } = walk.line;
  const { receives: sources = [], ...plain } = use;
  const cwd = manner.cwd ?? shell.cwd;
  const folder = use.path.endsWith("/") || sources.length > 1 || isFolder(walk, shell, place.absolute(use.path, cwd));
  for (const source of sources) {
    // The names of a listing have been judged where they come from.
    const name = holdsListing(source) ? NUMBER : baseName(source);
    const path = folder && !isArbitrary(use.path) ? joinPath(use.path, name) : use.path;
    const tree = use.makes ? undefined : true;
    touch(walk, shell, { ...plain, path, tree }, cause, { ...manner, source: place.locate(source, cwd) });
  }
  return sources.length > 0;
}

/** Recognises a word that is one of the names of a listing, used from where they make sense. */
function listingIn({ line }: Walk, path: string, cwd: string): { location: Location; tree: Tree } | undefined {
  const listed = line.listed(path.slice(-1));
  const folder = path.slice(0, -1);
  if (!listed || !/(?:^|\/)$/.test(folder)) return undefined;
  const location = line.place.locate(folder.replace(/(?<=.)\/$/, "") || ".", cwd);
  return location.real === listed.root ? { location, tree: listed.tree } : undefined;
}

/** The path in an argument whose meaning we do not know: `x`, `@x` or `key=x`. */
function pathIn(place: Place, word: string, cwd: string): string | undefined {
  if (word.length > 4096 || /^[a-z][\w+.-]+:\/\/|\n/i.test(word)) return undefined;
  const candidates = new Set([word.replace(/^[\w.-]*=/, ""), word.replace(/^(?:[\w.-]*=)?@/, ""), word]);
  return [...candidates].find((candidate) => candidate && seemsPath(place, candidate, cwd));
}

function seemsPath(place: Place, word: string, cwd: string): boolean {
  const absolute = place.absolute(word, cwd);
  if (/^[\uFDD0-\uFDD2\uFDD4-\uFDEF]/.test(word) || place.find(absolute)) return true;
  const [, first] = /^(\/?[^/]+)\//.exec(place.notation.standard(word)) ?? [];
  if (first === undefined) return /^\.[\w.-]+$/.test(word) && !/^\.[\d.]*$/.test(word);
  return !isKnownButNumbers(cwd) || place.find(place.absolute(first, cwd)) === "folder";
}
