import fs from "node:fs";
import { type EntryKind, kindOf, succeeds } from "../../paths/disk.ts";
import { joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import type { NameFilter } from "../../policy/patterns/name-filter.ts";
import type { AccessMap } from "./access-map.ts";
import type { AccessLookup } from "./path-access.ts";
import { type Area, isVirtual, PROJECT, type ScanRoots, TEMP } from "./roots.ts";

export interface ScanInputs {
  readonly paths: PathContext;
  readonly roots: ScanRoots;
  readonly accessOf: AccessLookup;
  readonly nameFilter: NameFilter;
  readonly listings: ListingCache;
}

/** An entry whose access may differ from that of its folder. `unsearchable` is a folder that could not be listed. */
export interface Candidate {
  readonly real: string;
  readonly kind: EntryKind | "unsearchable";
}

interface FolderListing {
  readonly candidates: Candidate[];
  /** The names that could be candidates if the folder is reached through a link. */
  readonly names: string[];
  readonly subfolders: string[];
  /** A name that is not UTF-8 cannot be looked up again, so anything could be behind it. */
  hasInvalidName: boolean;
}

/** A folder can change twice within one tick of the disk's clock, so a listing is cached only after this long. */
const CLOCK_TICK_MS = 2000;
const MAX_CACHED = 100_000;
const EXECUTE_BIT = 0o1;

/**
 * Finds the candidates beneath a root, the shallow ones first. Returns nothing if the root is too large and must be
 * hidden, and throws if that root is the project. With `before`, as in `scan`, no size limit or file mode may stop it.
 */
export function searchRoot(root: string, area: Area, { roots, listings }: ScanInputs, before?: AccessMap) {
  const budget = before ? budgetAfterRun(root, area, before) : area.maxFolders;
  if (listings.tooLarge.has(`${budget} ${root}`)) return undefined;
  const candidates: Candidate[] = [];
  const folders = isNeverSearched(root) ? [] : [root];
  const list = (folder: string) =>
    before ? listAfterRun(folder, listings, before) : listBeforeRun(folder, listings, area);
  const visit = (folder: string): void => {
    const listing = list(folder);
    if (!listing) candidates.push({ real: folder, kind: "unsearchable" });
    for (const candidate of listing?.candidates ?? [])
      if (!roots.stopsSearch(candidate.real)) candidates.push(candidate);
    for (const subfolder of listing?.subfolders ?? []) if (!roots.stopsSearch(subfolder)) folders.push(subfolder);
  };
  for (let index = 0; index < Math.min(budget, folders.length); index++) visit(folders[index] as string);
  const isComplete = folders.length <= budget;
  if (isComplete || area.ifLarger === "show" || before) return { candidates, isComplete };
  if (area === PROJECT) throw new Error(`${root} has more than ${budget} folders to search`);
  listings.tooLarge.add(`${budget} ${root}`);
  return undefined;
}

/** A file is known to be the command's only if its root was searched completely, and other programs keep out of it. */
const budgetAfterRun = (root: string, area: Area, before: AccessMap): number =>
  before.completeRoots.has(root) && area !== TEMP ? Number.POSITIVE_INFINITY : 0;

function listBeforeRun(folder: string, listings: ListingCache, area: Area): FolderListing | undefined {
  const listing = listings.list(folder);
  if (listing?.hasInvalidName && area === PROJECT) throw new Error(`${folder} holds a name that is not UTF-8`);
  return listing?.hasInvalidName && area.ifLarger === "hide" ? undefined : listing;
}

/** The command may have used `chmod 0` on a folder to hide what it created there. */
const listAfterRun = (folder: string, listings: ListingCache, before: AccessMap): FolderListing | undefined =>
  listings.list(folder) ??
  (before.accessAt(folder) === "write" && unlockFolder(folder) ? listings.list(folder) : undefined);

/** Lists folders, and reuses a listing for as long as its folder has the same inode and change time. */
export class ListingCache {
  /** The roots that were too large for a budget. An outdated entry is safe, because it only hides the root. */
  readonly tooLarge = new Set<string>();
  readonly #nameFilter: NameFilter;
  readonly #cache = new Map<string, { ino: number; ctimeMs: number; listing: FolderListing }>();

  constructor(nameFilter: NameFilter) {
    this.#nameFilter = nameFilter;
  }

  /** Returns nothing for a folder that may not be read, and an empty listing for one that is gone. */
  list(folder: string): FolderListing | undefined {
    try {
      const stats = fs.lstatSync(`${folder}/.`);
      const { ino, ctimeMs } = stats;
      const cached = this.#cache.get(folder);
      if (cached?.ino === ino && cached.ctimeMs === ctimeMs) return cached.listing;
      if (!modeAllows(stats, EXECUTE_BIT)) return undefined;
      const canCache = Date.now() - ctimeMs > CLOCK_TICK_MS;
      const listing = emptyListing();
      for (const entry of fs.readdirSync(folder, { withFileTypes: true })) this.#addEntry(listing, folder, entry);
      if (this.#cache.size > MAX_CACHED) this.#cache.clear();
      if (canCache) this.#cache.set(folder, { ino, ctimeMs, listing });
      return listing;
    } catch (error) {
      return /^ENO(?:ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? "") ? emptyListing() : undefined;
    }
  }

  #addEntry(listing: FolderListing, folder: string, entry: fs.Dirent): void {
    const { name } = entry;
    if (name.includes("\uFFFD")) {
      listing.hasInvalidName = true;
      return;
    }
    const real = joinPath(folder, name);
    const kind = kindOf(entry);
    const passesName = this.#nameFilter.passesName(name);
    if (passesName) listing.names.push(name);
    if ((passesName && this.#nameFilter.passesPath([real], name)) || (kind === "link" && name.startsWith(".")))
      listing.candidates.push({ real, kind });
    if (kind === "folder" && !isNeverSearched(real) && !isNestedGitData(real)) listing.subfolders.push(real);
  }
}

const emptyListing = (): FolderListing => ({ candidates: [], names: [], subfolders: [], hasInvalidName: false });

/** Git's data is skipped, where a branch called `fix/config` would look like a protected file. */
const isNeverSearched = (real: string): boolean =>
  /\/(?:node_modules|\.git\/(?:objects|refs|logs))$/.test(real) || isVirtual(real);

/** The same data of a submodule or a worktree. Only the `HEAD` beside it tells it from a submodule called `logs`. */
const isNestedGitData = (real: string): boolean =>
  /\/\.git\/(?:modules|worktrees)\/.+\/(?:objects|refs|logs)$/.test(real) && fs.existsSync(`${real}/../HEAD`);

/** In the sandbox, root has no privilege over other users' files, so it needs these mode bits. Other users pass. */
export function modeAllows({ uid, gid, mode }: fs.Stats, bits: number): boolean {
  if (uid === 0 || process.getuid?.() !== 0) return true;
  return ((gid === process.getgid?.() ? mode >> 3 : mode) & bits) === bits;
}

/** Gives the owner full permissions on a folder, and returns whether that worked. */
export const unlockFolder = (folder: string): boolean =>
  succeeds(() => fs.chmodSync(folder, fs.statSync(folder).mode | 0o700));
