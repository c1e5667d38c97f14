import type { Cause, FileAccess, Location, TreeFilter } from "../effects/effect.ts";
import { holdsListing, isArbitrary, isKnownButNumbers, UNKNOWN_NUMBER, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { FileUse } from "../programs/actions.ts";
import { isDevice } from "../programs/system-paths.ts";
import { isFolder } from "./folders.ts";
import { guessedPath } from "./guessing.ts";
import { MAX_MADE_FOLDERS, STEPS_PER_FILE, stepsForPath } from "./limits.ts";
import type { Shell } from "./shell.ts";
import { wipedIfEmpty } from "./sweeps.ts";
import type { Walk } from "./walk.ts";

interface Manner {
  readonly by?: FileAccess["by"];
  /** The folder that relative paths start from, if not the shell's. */
  readonly cwd?: string;
  /** The program's own filters. */
  readonly filtered?: () => TreeFilter;
  /** Stands for how the program picks files beneath a folder, for trees cannot be compared. */
  readonly selection?: () => number;
  /** The text that is written, if not unknown; or `none` if no text is, or the caller will tell. */
  readonly writes?: { readonly text: string; readonly append: boolean } | "none";
  /** Its writes change modes and owners, and no content. */
  readonly attributes?: boolean;
  /** A link that it copies or moves stays a link. */
  readonly keepsLinks?: boolean;
}

/** Records one command's use of files. */
export class Files {
  readonly #walk: Walk;
  readonly #shell: Shell;
  readonly #cause: Cause;
  readonly #operation: Manner;
  readonly #cwd: string;

  constructor(walk: Walk, shell: Shell, cause: Cause, operation: Manner = {}) {
    this.#walk = walk;
    this.#shell = shell;
    this.#cause = cause;
    this.#operation = operation;
    this.#cwd = operation.cwd ?? shell.cwd;
  }

  /** Returns the files that are meant: none for a device or for what is no path. */
  touch(use: FileUse): Location[] {
    const each = STEPS_PER_FILE + stepsForPath(this.#cwd.length + use.path.length);
    this.#walk.line.spend(each * (use.receives?.length || 1));
    const path = this.#pathOf(use);
    if (path === undefined) return [];
    if (use.receives?.length) return this.#receive({ ...use, path }, use.receives);
    const locations = this.#recordAll(path === use.path ? use : { ...use, path });
    // What the line has copied or moved holds what it did before.
    const origin =
      locations[0] && use.access === "read" ? this.#walk.line.drafts.originOf(locations[0].real) : undefined;
    if (origin && origin !== locations[0]?.real) this.#record({ ...use, path: origin });
    return locations;
  }

  #pathOf({ path, guessed }: FileUse): string | undefined {
    // The gate's own process would have another working folder.
    const own = path.replace(/^\/proc\/(?:self|\uFDD3)\/(cwd|root)(?=\/|$)/, (_, to) =>
      to === "cwd" ? this.#cwd : "/",
    );
    if (isDevice(own)) return undefined;
    return guessed || this.#walk.indirect?.source === "code" ? guessedPath(this.#walk.line.paths, own, this.#cwd) : own;
  }

  /** `cp a b` writes `b`, or `b/a` if that is a folder. */
  #receive(use: FileUse, sources: readonly string[]): Location[] {
    const { paths, relinks } = this.#walk.line;
    const target = paths.absolute(use.path, this.#cwd);
    const replaced = use.replacesLink && paths.linkTarget(target) !== undefined;
    const folder =
      use.path.endsWith("/") || sources.length > 1 || (!replaced && isFolder(this.#walk, this.#shell, target));
    return sources.flatMap((source) => {
      // The names of a listing have been judged where they come from.
      const name = holdsListing(source) ? UNKNOWN_NUMBER : baseName(source);
      const path = folder && !isArbitrary(use.path) ? joinPath(use.path, name) : use.path;
      const tree = use.makes ? undefined : true;
      const locations = this.#recordAll({ ...use, path, tree }, paths.locate(source, this.#cwd));
      if (this.#operation.keepsLinks) relinks.carry(paths.absolute(source, this.#cwd), paths.absolute(path, this.#cwd));
      return locations;
    });
  }

  /** Records a use under each meaning that the line's links give its path, and returns the plain one. */
  #recordAll(use: FileUse, source?: Location): Location[] {
    const { line } = this.#walk;
    for (const path of line.relinks.detours(line.paths.absolute(use.path, this.#cwd), namesLink(use)))
      this.#record({ ...use, path }, source);
    return this.#record(use, source);
  }

  #record(use: FileUse, source?: Location): Location[] {
    const { line } = this.#walk;
    const { access, path, implied } = use;
    const { location, listing: names } = this.#locate(use);
    const listing = this.#seeingDrafts(names);
    if (isDevice(location.real)) return [];
    const copyOf = source?.found === "folder" && use.tree ? source.real : undefined;
    const tree = listing || copyOf || mayBeFolder(location) ? this.#seeingDrafts(this.#treeOf(use)) : undefined;
    const by = this.#operation.by ?? (use.guessed ? "guess" : "program");
    const absolute = line.paths.absolute(path, this.#cwd);
    const { operation, ifEmpty } = this.#stakes(use);
    const selection = (tree ?? listing) && this.#operation.selection?.();
    const effect = line.record<FileAccess>(
      { kind: "file", cause: this.#cause, access, location, by, implied, listing, tree, copyOf, operation, ifEmpty },
      () =>
        JSON.stringify([
          by,
          access,
          absolute,
          location.real,
          implied,
          Boolean(tree),
          selection,
          copyOf,
          operation,
          ifEmpty,
        ]),
    );
    line.sweeps.accessed(absolute, effect);
    if (!listing || access === "delete") this.#noteChange(use, location.real, source);
    return [location];
  }

  /** What the floor has to know. */
  #stakes(use: FileUse): Pick<FileAccess, "operation" | "ifEmpty"> {
    const { access, path, moved, onlyEmpty, makes, tree, listing, fills } = use;
    if (onlyEmpty) return { operation: "rmdir" };
    if (moved || (makes === "folder" && !fills)) return { operation: moved ? "move" : "mkdir" };
    if (access === "delete")
      return {
        ifEmpty: wipedIfEmpty(this.#walk.line.paths, path, this.#cwd, Boolean(tree ?? listing?.unfiltered)),
      };
    return access === "write" && this.#operation.attributes ? { operation: "attributes" } : {};
  }

  #locate(use: FileUse): { location: Location; listing?: TreeFilter } {
    const { paths } = this.#walk.line;
    return (
      this.#listingIn(use.path) ?? {
        location: paths.locate(use.path, this.#cwd, { link: namesLink(use) }),
        listing: use.listing,
      }
    );
  }

  #seeingDrafts(tree: TreeFilter | undefined): TreeFilter | undefined {
    const { drafts } = this.#walk.line;
    return tree?.skips?.length ? { ...tree, rewritten: (real) => drafts.rewritten(real) } : tree;
  }

  #treeOf({ tree }: FileUse): TreeFilter | undefined {
    return tree === true ? (this.#operation.filtered?.() ?? {}) : tree;
  }

  /** Recognises a word that is one of the names of a listing, used from where they make sense. */
  #listingIn(path: string): { location: Location; listing?: TreeFilter } | undefined {
    const { line } = this.#walk;
    const listed = line.listed(path.slice(-1));
    const folder = path.slice(0, -1);
    if (!listed || !/(?:^|\/)$/.test(folder)) return undefined;
    const location = line.paths.locate(folder.replace(/(?<=.)\/$/, "") || ".", this.#cwd);
    return location.real === listed.root ? { location, listing: listed.tree } : undefined;
  }

  /** Later commands of the line meet what this one leaves behind. */
  #noteChange(use: FileUse, real: string, source: Location | undefined): void {
    const { access, makes } = use;
    const { paths, drafts } = this.#walk.line;
    const shell = this.#shell;
    if (access === "delete") {
      drafts.delete(real);
      shell.madeFolders = shell.madeFolders.filter((made) => !paths.contains(real, made));
    } else if (makes && source) this.#noteLink(real, makes === "symlink" ? source.given : source.real);
    else if (makes === "folder" || source?.found === "folder") {
      shell.madeFolders = [...shell.madeFolders.slice(-MAX_MADE_FOLDERS), real];
      paths.expect(real, "folder");
    } else if (access === "write") paths.expect(real, "file");
    if (!source) this.#noteText(use, real);
    else if (!makes) drafts.copy(source.real, real);
  }

  #noteLink(link: string, target: string): void {
    const { paths, relinks, drafts } = this.#walk.line;
    if (paths.expectLink(link, target)) return;
    relinks.add(link, target);
    drafts.copy(paths.real(paths.absolute(target, paths.parent(link))), paths.real(link));
  }

  #noteText({ access, makes, guessed }: FileUse, real: string): void {
    const { writes = { text: UNKNOWN_TEXT, append: false } } = this.#operation;
    if ((access !== "write" && access !== "edit") || makes || guessed || writes === "none") return;
    this.#walk.line.drafts.write(real, writes.text, writes);
  }
}

const mayBeFolder = ({ found, real }: Location): boolean => found === "folder" || !isKnownButNumbers(real);

/** Deleting or replacing a link leaves its target alone. */
const namesLink = ({ access, makes }: FileUse): boolean =>
  access === "delete" || makes === "link" || makes === "symlink";
