import fs from "node:fs";
import { type EntryKind, kindOf } from "../../paths/disk.ts";
import { joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import type { NameFilter } from "../../policy/patterns/name-filter.ts";
import type { AccessMap } from "./access-map.ts";
import { type GitPaths, withDotGit } from "./git.ts";
import type { AccessLookup } from "./path-access.ts";
import { type Area, isVirtual, PROJECT, type ScanRoots, TEMP } from "./roots.ts";

export interface ScanInputs {
  readonly paths: PathContext;
  readonly git: GitPaths;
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
  readonly isGone?: boolean;
}

/** A folder can change twice within one tick of the disk's clock, so a listing is cached only after this long. */
const CLOCK_TICK_MS = 2000;
const MAX_CACHED = 250_000;
const MAX_RELISTINGS = 20;
const EXECUTE_BIT = 0o1;

/**
 * Finds the candidates beneath a root, the shallow ones first. Returns nothing if the root is too large and must be
 * hidden, and throws if that root is the project. With `before`, as in `scan`, no size limit may stop it.
 */
export function searchRoot(root: string, area: Area, { roots, listings, paths }: ScanInputs, before?: AccessMap) {
  const budget = before ? budgetAfterRun(root, area, before) : area.maxFolders;
  if (listings.tooLarge.has(`${budget} ${root}`)) return undefined;
  const candidates: Candidate[] = [];
  const folders = new Set(isNeverSearched(root) ? [] : [root]);
  const isOwn = (real: string): boolean => !roots.stopsSearch(real);
  const visit = (folder: string): FolderListing | undefined => {
    const listing = listIn(area, folder, listings);
    if (!listing) candidates.push({ real: folder, kind: "unsearchable" });
    for (const candidate of listing?.candidates ?? []) if (isOwn(candidate.real)) candidates.push(candidate);
    for (const subfolder of listing?.subfolders ?? []) if (isOwn(subfolder)) folders.add(subfolder);
    return listing;
  };
  let [visits, relistings] = [0, 0];
  for (const folder of folders) {
    if (++visits > budget) break;
    // A folder that is gone may just have been renamed, and must then be found under its new name.
    if (visit(folder)?.isGone && folder !== root && ++relistings <= MAX_RELISTINGS) visit(paths.parent(folder));
  }
  const isComplete = folders.size <= budget;
  if (isComplete || area.ifLarger === "show" || before) return { candidates, isComplete };
  if (area === PROJECT) throw new Error(`${root} has more than ${budget} folders to search`);
  listings.tooLarge.add(`${budget} ${root}`);
  return undefined;
}

/** A file is known to be the command's only if its root was searched completely, and other programs keep out of it. */
const budgetAfterRun = (root: string, area: Area, before: AccessMap): number =>
  before.completeRoots.has(root) && area !== TEMP ? Number.POSITIVE_INFINITY : 0;

function listIn(area: Area, folder: string, listings: ListingCache): FolderListing | undefined {
  const listing = listings.list(folder);
  if (listing?.hasInvalidName && area === PROJECT) throw new Error(`${folder} holds a name that is not UTF-8`);
  return listing?.hasInvalidName && area.ifLarger === "hide" ? undefined : listing;
}

/** Lists folders, and reuses a listing for as long as its folder has the same inode and change time. */
export class ListingCache {
  /** The roots that were too large for a budget. An outdated entry is safe, because it only hides the root. */
  readonly tooLarge = new Set<string>();
  readonly #nameFilter: NameFilter;
  readonly #git: GitPaths;
  readonly #cache = new Map<string, { ino: number; ctimeMs: number; listing: FolderListing }>();

  constructor(nameFilter: NameFilter, git: GitPaths) {
    this.#git = git;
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
      const isGone = /^ENO(?:ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? "");
      return isGone ? { ...emptyListing(), isGone } : undefined;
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
    const asKnown = withDotGit(this.#git, real);
    const passesName = this.#nameFilter.passesName(name);
    if (passesName) listing.names.push(name);
    if ((passesName && this.#nameFilter.passesPath([asKnown], name)) || (kind === "link" && name.startsWith(".")))
      listing.candidates.push({ real, kind });
    if (kind === "folder" && !isNeverSearched(asKnown) && !isNestedGitData(asKnown, real))
      listing.subfolders.push(real);
  }
}

const emptyListing = (): FolderListing => ({ candidates: [], names: [], subfolders: [], hasInvalidName: false });

/** Git's data is skipped, where a branch called `fix/config` would look like a protected file. */
const isNeverSearched = (real: string): boolean =>
  /\/(?:node_modules|\.git\/(?:objects|refs|logs))$/.test(real) || isVirtual(real);

/** The same data of a submodule or a worktree. Only the `HEAD` beside it tells it from a submodule called `logs`. */
const isNestedGitData = (asKnown: string, real: string): boolean =>
  /\/\.git\/(?:modules|worktrees)\/.+\/(?:objects|refs|logs)$/.test(asKnown) && fs.existsSync(`${real}/../HEAD`);

/** In the sandbox, root has no privilege over other users' files, so it needs these mode bits. Other users pass. */
export function modeAllows({ uid, gid, mode }: fs.Stats, bits: number): boolean {
  if (uid === 0 || process.getuid?.() !== 0) return true;
  return ((gid === process.getgid?.() ? mode >> 3 : mode) & bits) === bits;
}
