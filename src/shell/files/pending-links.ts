import { UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { baseName } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { type Budget, MAX_ALTERNATIVES, STEPS_PER_FILE } from "../limits.ts";
import type { PendingWrites } from "./pending-writes.ts";

/** Links that the line may move, copy, or put over something else. With them a path can mean several files. */
export class PendingLinks {
  readonly #paths: PathContext;
  readonly #pendingWrites: PendingWrites;
  readonly #budget: Budget;
  readonly #targets = new Map<string, Set<string>>();
  /** The base names of the links, so that most folders of a path need not be looked up. */
  readonly #names = new Set<string>();

  constructor(paths: PathContext, pendingWrites: PendingWrites, budget: Budget) {
    this.#paths = paths;
    this.#pendingWrites = pendingWrites;
    this.#budget = budget;
  }

  add(link: string, target: string): void {
    const targets = this.#targets.get(link) ?? new Set();
    this.#targets.set(link, targets.add(targets.size < MAX_ALTERNATIVES ? target : UNKNOWN_TEXT));
    this.#names.add(baseName(link));
  }

  /** If `path` is a link, or may be one by now, its copy may be the same link. Both paths are absolute. */
  copyLink(path: string, copy: string): void {
    const targets = this.#pendingTargets(path).concat(this.#paths.linkTarget(path) ?? []);
    for (const target of targets) this.add(this.#paths.withRealParent(copy), target);
  }

  /** The other paths that an absolute path may lead to. With `linkItself`, a link at its end is not followed. */
  alternativePaths(absolute: string, linkItself: boolean): string[] {
    if (!this.#targets.size && !this.#pendingWrites.hasCopies) return [];
    const found = new Set([absolute]);
    for (const path of found) {
      if (found.size > MAX_ALTERNATIVES) return [UNKNOWN_TEXT];
      const real = linkItself ? this.#paths.withRealParent(path) : this.#paths.real(path);
      for (const form of new Set([this.#paths.normalise(path), real]))
        for (const next of this.#followOneLink(form, linkItself)) found.add(next);
    }
    return [...found].slice(1);
  }

  #followOneLink(path: string, linkItself: boolean): string[] {
    const paths = this.#paths;
    const origin = this.#pendingWrites.originOf(path);
    const hasCopiedLink = origin !== path && paths.real(origin) !== origin;
    if (!hasCopiedLink && !this.#names.size) return [];
    const folders = paths.foldersAround(path);
    return folders
      .slice(linkItself ? 1 : 0)
      .filter((start) => hasCopiedLink || this.#names.has(baseName(start)))
      .flatMap((start) => {
        this.#budget.spend(STEPS_PER_FILE * folders.length);
        const rest = path.slice(start.length);
        return this.#pendingTargets(start).map((target) => paths.absolute(target, paths.parent(start)) + rest);
      });
  }

  /** A link in a copied or moved folder keeps its text, which may lead somewhere else from the new folder. */
  #pendingTargets(path: string): string[] {
    const real = this.#paths.withRealParent(path);
    const origin = this.#pendingWrites.originOf(real);
    const targets = [...new Set([real, origin])].flatMap((link) => [...(this.#targets.get(link) ?? [])]);
    return origin === real ? targets : targets.concat(this.#paths.linkTarget(origin) ?? []);
  }
}
