import fs from "node:fs";
import { type EntryKind, kindOf } from "../paths/disk.ts";
import { joinPath } from "../paths/notation.ts";
import { isVirtual } from "./grounds.ts";
import type { Telltales } from "./telltales.ts";

/** What a search needs of one folder. */
export interface Listing {
  /** The entries that need a ruling of their own. */
  readonly finds: { readonly real: string; readonly kind: EntryKind }[];
  /** The names that might need one, seen through a link to the folder. */
  readonly names: string[];
  /** The folders to go on into. */
  readonly folders: string[];
  /** It holds a name that is not UTF-8, which cannot be looked up again and could hide anything. */
  garbled: boolean;
}

interface Kept {
  readonly inode: number;
  readonly changed: number;
  readonly listing: Listing;
}

/** A folder can change again within one tick of the disk's clock, which may be this coarse. */
const SETTLED_MS = 2000;
const MAX_KEPT = 100_000;
const ENTER = 0o1;

const empty = (): Listing => ({ finds: [], names: [], folders: [], garbled: false });

export const isUnsearched = (real: string): boolean =>
  /\/(?:node_modules|\.git\/(?:objects|refs|logs))$/.test(real) || isVirtual(real);

/** A branch may be called `fix/config`. In a submodule's or a worktree's records, only a `HEAD` tells these from others. */
const holdsGitData = (real: string): boolean =>
  /\/\.git\/(?:modules|worktrees)\/.+\/(?:objects|refs|logs)$/.test(real) && fs.existsSync(`${real}/../HEAD`);

/** Whether a folder's mode gives root these rights. In the sandbox it has no privilege over other users' files. */
export function grants({ uid, gid, mode }: fs.Stats, rights: number): boolean {
  if (uid === 0 || process.getuid?.() !== 0) return true;
  return ((gid === process.getgid?.() ? mode >> 3 : mode) & rights) === rights;
}

/** Lists folders, and keeps a listing for as long as the kernel says that its folder has not changed. */
export class Listings {
  /** The folders that have been too large to search. Taking one for that again only hides it. */
  readonly tooLarge = new Set<string>();
  readonly #telltales: Telltales;
  readonly #kept = new Map<string, Kept>();

  constructor(telltales: Telltales) {
    this.#telltales = telltales;
  }

  /** Nothing for a folder that may not be read. One that has gone is empty. */
  of(folder: string): Listing | undefined {
    try {
      const stats = fs.lstatSync(`${folder}/.`);
      const { ino: inode, ctimeMs: changed } = stats;
      const kept = this.#kept.get(folder);
      if (kept?.inode === inode && kept.changed === changed) return kept.listing;
      if (!grants(stats, ENTER)) return undefined;
      const settled = Date.now() - changed > SETTLED_MS;
      const listing = empty();
      for (const entry of fs.readdirSync(folder, { withFileTypes: true })) this.#note(listing, folder, entry);
      if (this.#kept.size > MAX_KEPT) this.#kept.clear();
      if (settled) this.#kept.set(folder, { inode, changed, listing });
      return listing;
    } catch (error) {
      return /^ENO(?:ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? "") ? empty() : undefined;
    }
  }

  #note(listing: Listing, folder: string, entry: fs.Dirent): void {
    const { name } = entry;
    const [real, kind] = [joinPath(folder, name), kindOf(entry)];
    if (name.includes("\uFFFD")) {
      listing.garbled = true;
      return;
    }
    const telling = this.#telltales.names.test(name);
    if (telling) listing.names.push(name);
    if ((telling && this.#telltales.singleOut(real, name)) || (kind === "link" && name.startsWith(".")))
      listing.finds.push({ real, kind });
    if (kind === "folder" && !isUnsearched(real) && !holdsGitData(real)) listing.folders.push(real);
  }
}
