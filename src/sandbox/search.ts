import fs from "node:fs";
import type { EntryKind } from "../paths/disk.ts";
import { type Ground, PROJECT, TEMP } from "./grounds.ts";
import type { Layout } from "./layout.ts";
import { isUnsearched, type Listing } from "./listings.ts";
import type { Terms } from "./terms.ts";

/** `closed` is a folder that cannot be searched. */
export interface Find {
  readonly real: string;
  readonly kind: EntryKind | "closed";
}

export interface Findings {
  /** The shallow ones come first. */
  readonly finds: readonly Find[];
  readonly complete: boolean;
}

/** Gives the owner full rights to a folder, if that can be done. */
export function unlocked(folder: string): boolean {
  try {
    fs.chmodSync(folder, fs.statSync(folder).mode | 0o700);
    return true;
  } catch {
    return false;
  }
}

/** Finds the entries beneath a folder that need a ruling of their own. */
export class Search {
  readonly #terms: Terms;
  readonly #before: Layout | undefined;

  /** With the layout that a command ran in, it looks for what that made. No size and no mode may then stop it. */
  constructor(terms: Terms, before: Layout | undefined) {
    this.#terms = terms;
    this.#before = before;
  }

  /** Nothing if the folder is too large and must be hidden. Throws if that is the project. */
  beneath(root: string, ground: Ground): Findings | undefined {
    const { tooLarge } = this.#terms.listings;
    const budget = this.#budget(root, ground);
    if (tooLarge.has(`${budget} ${root}`)) return undefined;
    const finds: Find[] = [];
    const folders = isUnsearched(root) ? [] : [root];
    for (let index = 0; index < Math.min(budget, folders.length); index++)
      this.#visit(folders[index] as string, ground, finds, folders);
    const complete = folders.length <= budget;
    if (complete || ground.ifLarger === "show" || this.#before) return { finds, complete };
    if (ground === PROJECT) throw new Error(`${root} has more than ${budget} folders to search`);
    tooLarge.add(`${budget} ${root}`);
    return undefined;
  }

  /** Afterwards, only a folder that was known whole can tell what is new, and only if other programs keep out of it. */
  #budget(root: string, ground: Ground): number {
    if (!this.#before) return ground.folders;
    return this.#before.known.has(root) && ground !== TEMP ? Number.POSITIVE_INFINITY : 0;
  }

  #visit(folder: string, ground: Ground, finds: Find[], folders: string[]): void {
    const { grounds } = this.#terms;
    const listing = this.#list(folder, ground);
    if (!listing) finds.push({ real: folder, kind: "closed" });
    for (const find of listing?.finds ?? []) if (!grounds.isApart(find.real)) finds.push(find);
    for (const inner of listing?.folders ?? []) if (!grounds.isApart(inner)) folders.push(inner);
  }

  #list(folder: string, ground: Ground): Listing | undefined {
    const { listings } = this.#terms;
    const listing = listings.of(folder);
    if (this.#before)
      return (
        listing ?? (this.#before.accessAt(folder) === "write" && unlocked(folder) ? listings.of(folder) : undefined)
      );
    if (listing?.garbled && ground === PROJECT) throw new Error(`${folder} holds a name that is not UTF-8`);
    return listing?.garbled && ground.ifLarger === "hide" ? undefined : listing;
  }
}
