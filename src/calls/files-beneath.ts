import type { Effect, FileAccess, Location } from "../effects/effect.ts";
import { isKnownButNumbers, sanitize, UNKNOWN_NAME } from "../effects/placeholders.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import { isNeverWalked, type TreeWalk, type WalkEntry } from "../paths/tree-walk.ts";

/**
 * Turns an access to a folder or a listing into accesses to the files that it would reach. With `onlyLinks`, only the
 * files that a link leads to. If there are too many, one unknown name stands for the rest.
 */
export function* filesBeneath(access: FileAccess, walk: TreeWalk, onlyLinks: boolean): Generator<Effect> {
  const { paths } = walk;
  const root = access.copyOf ?? access.location.real;
  if (isNeverWalked(baseName(root))) return;
  const known = isKnownButNumbers(root);
  for (const entry of known ? entriesOf(access, root, walk) : []) {
    // Only a delete does anything to a folder itself, and a read does not open a link that the walk does not follow.
    const matters =
      entry.kind === "folder" ? access.access === "delete" : entry.kind === "file" || access.access !== "read";
    if (matters && (entry.followed || !onlyLinks)) yield accessTo(access, entry.path, locate(access, entry, paths));
  }
  if (!known || walk.exhausted) {
    const given = joinPath(access.location.given, UNKNOWN_NAME);
    const location = { ...paths.locate(joinPath(access.location.real, UNKNOWN_NAME)), given };
    yield { ...accessTo(access, "", location), unwalked: known };
  }
}

function* entriesOf({ listing, tree, access }: FileAccess, root: string, walk: TreeWalk): Generator<WalkEntry> {
  if (!listing || (tree && walk.selectsRoot(root, listing))) return yield* walk.entries(root, tree ?? {});
  for (const listed of walk.entries(root, listing)) {
    // A program follows a link that it is given by name, unless it deletes it.
    const entry = listed.kind === "link" && access !== "delete" ? followLink(listed, walk.paths) : listed;
    yield entry;
    if (!tree || entry.kind !== "folder" || isNeverWalked(entry.name)) continue;
    for (const inner of walk.entries(entry.real, tree))
      yield { ...inner, path: `${entry.path}/${inner.path}`, followed: inner.followed || entry.followed };
  }
}

function followLink(link: WalkEntry, paths: PathContext): WalkEntry {
  return { ...link, real: paths.real(link.real), kind: paths.fileOrFolder(link.real) ?? "file", followed: true };
}

function locate({ location, copyOf }: FileAccess, { path, real, kind }: WalkEntry, paths: PathContext): Location {
  const found = sanitize(path);
  const given = location.given === "." ? found : joinPath(location.given, found);
  const written = joinPath(location.real, found);
  if (copyOf) return { ...paths.locate(written), given };
  return paths.locateResolved(given, written, sanitize(real), kind === "folder" ? "folder" : "file");
}

function accessTo(folder: FileAccess, path: string, location: Location): FileAccess {
  const { cause, access, by } = folder;
  const { exclusionHint: option, skips } = folder.listing ?? folder.tree ?? {};
  const name = baseName(path).replace(/[^\w.-]/g, "?");
  const exclusionHint = option && path ? `add ${option.replace("%", name)}` : "name the other files or folders instead";
  // A command such as `git checkout .` writes only tracked files, and so restores them.
  const restores = access !== "delete" && folder.location.given === "." && skips?.includes("untracked");
  return { kind: "file", cause, access, by, location, exclusionHint, operation: restores ? "restore" : undefined };
}
