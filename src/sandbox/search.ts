import type { EntryKind } from "../paths/disk.ts";
import { type Ground, PROJECT } from "./grounds.ts";
import { isUnsearched } from "./listings.ts";
import type { Terms } from "./terms.ts";

export interface Diligence {
  /** The command has run, so the disk is looked at afresh, and what cannot be searched stops nothing. */
  readonly afterwards?: boolean;
  /** How many folders to search. */
  budget(ground: Ground): number;
  /** Whether to look at a folder or a named path at all. */
  concerns?(root: string): boolean;
  /** Tries to make a folder readable. */
  unlock?(folder: string): boolean;
}

/** `closed` is a folder that cannot be searched. */
export interface Find {
  readonly real: string;
  readonly kind: EntryKind | "closed";
}

/** Finds the entries beneath a folder that need a ruling of their own. */
export class Search {
  readonly #terms: Terms;
  readonly #diligence: Diligence;

  constructor(terms: Terms, diligence: Diligence) {
    this.#terms = terms;
    this.#diligence = diligence;
  }

  /** The shallow ones come first. Nothing if the folder is too large and must be hidden. Throws if it is the project. */
  beneath(root: string, ground: Ground): Find[] | undefined {
    const { tooLarge } = this.#terms.listings;
    const budget = this.#diligence.budget(ground);
    if (tooLarge.has(`${budget} ${root}`)) return undefined;
    const found: Find[] = [];
    const folders = isUnsearched(root) ? [] : [root];
    for (let index = 0; index < Math.min(budget, folders.length); index++)
      this.#visit(folders[index] as string, ground, found, folders);
    if (folders.length <= budget || ground.ifLarger === "show") return found;
    if (ground === PROJECT) throw new Error(`${root} has more than ${budget} folders to search`);
    tooLarge.add(`${budget} ${root}`);
    return undefined;
  }

  #visit(folder: string, ground: Ground, found: Find[], folders: string[]): void {
    const { grounds, listings } = this.#terms;
    const listing = listings.of(folder) ?? (this.#diligence.unlock?.(folder) ? listings.of(folder) : undefined);
    if (listing?.garbled && ground === PROJECT && !this.#diligence.afterwards)
      throw new Error(`${folder} holds a name that is not UTF-8`);
    if (!listing || (listing.garbled && ground.ifLarger === "hide")) {
      found.push({ real: folder, kind: "closed" });
      return;
    }
    for (const find of listing.finds) if (!grounds.isApart(find.real)) found.push(find);
    for (const inner of listing.folders) if (!grounds.isApart(inner)) folders.push(inner);
  }
}
