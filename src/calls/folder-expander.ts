import type { Effect, FileAccess, Location } from "../effects/effect.ts";
import { isKnownButNumbers, sanitize, UNKNOWN_NAME } from "../effects/placeholders.ts";
import { MAX_ENTRIES } from "../paths/disk.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import { isNeverWalked, TreeWalk, type WalkEntry } from "../paths/tree-walk.ts";

/** Turns an access to a folder or a listing into accesses to the files that it would reach. One serves a whole call. */
export class FolderExpander {
  readonly #paths: PathContext;
  readonly #walk: TreeWalk;

  constructor(paths: PathContext, maxEntries: number) {
    this.#paths = paths;
    this.#walk = new TreeWalk(paths, Math.min(maxEntries, MAX_ENTRIES));
  }

  /** With `onlyLinks`, only the files that a link leads to. If there are too many, one unknown name stands for the rest. */
  *filesBeneath(access: FileAccess, onlyLinks: boolean): Generator<Effect> {
    const root = access.copyOf ?? access.location.real;
    if (isNeverWalked(baseName(root))) return;
    const known = isKnownButNumbers(root);
    for (const entry of known ? this.#entries(access, root) : []) {
      // Only a delete does anything to a folder itself, and a read does not open a link that the walk does not follow.
      const matters =
        entry.kind === "folder" ? access.access === "delete" : entry.kind === "file" || access.access !== "read";
      if (matters && (entry.followed || !onlyLinks))
        yield this.#accessTo(access, entry.path, this.#locate(access, entry));
    }
    if (!known || this.#walk.exhausted) {
      const given = joinPath(access.location.given, UNKNOWN_NAME);
      const location = { ...this.#paths.locate(joinPath(access.location.real, UNKNOWN_NAME)), given };
      yield { ...this.#accessTo(access, "", location), unwalked: known };
    }
  }

  *#entries({ listing, tree, access }: FileAccess, root: string): Generator<WalkEntry> {
    if (!listing) {
      yield* this.#walk.walk(root, tree ?? {});
      return;
    }
    if (tree && this.#walk.selectsRoot(root, listing)) {
      yield* this.#walk.walk(root, tree);
      return;
    }
    for (const listed of this.#walk.walk(root, listing)) {
      // A program follows a link that it is given by name, unless it deletes it.
      const entry = listed.kind === "link" && access !== "delete" ? this.#followLink(listed) : listed;
      yield entry;
      if (!tree || entry.kind !== "folder" || isNeverWalked(entry.name)) continue;
      for (const inner of this.#walk.walk(entry.real, tree))
        yield { ...inner, path: `${entry.path}/${inner.path}`, followed: inner.followed || entry.followed };
    }
  }

  #followLink(link: WalkEntry): WalkEntry {
    return {
      ...link,
      real: this.#paths.real(link.real),
      kind: this.#paths.fileOrFolder(link.real) ?? "file",
      followed: true,
    };
  }

  #locate({ location, copyOf }: FileAccess, { path, real, kind }: WalkEntry): Location {
    const found = sanitize(path);
    const given = location.given === "." ? found : joinPath(location.given, found);
    const written = joinPath(location.real, found);
    if (copyOf) return { ...this.#paths.locate(written), given };
    return this.#paths.locateResolved(given, written, sanitize(real), kind === "folder" ? "folder" : "file");
  }

  #accessTo(folder: FileAccess, path: string, location: Location): FileAccess {
    const { cause, access, by } = folder;
    const { exclusionHint: option, skips } = folder.listing ?? folder.tree ?? {};
    const name = baseName(path).replace(/[^\w.-]/g, "?");
    const exclusionHint =
      option && path ? `add ${option.replace("%", name)}` : "name the other files or folders instead";
    // A command such as `git checkout .` writes only tracked files, and so restores them.
    const restores = access !== "delete" && folder.location.given === "." && skips?.includes("untracked");
    return { kind: "file", cause, access, by, location, exclusionHint, operation: restores ? "restore" : undefined };
  }
}
