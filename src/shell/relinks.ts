import { UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { baseName } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { Drafts } from "./drafts.ts";
import { MAX_ALTERNATIVES, STEPS_PER_FILE } from "./limits.ts";

/** Links that the line may put in the place of something else, or move. They give a path more than one meaning. */
export class Relinks {
  readonly #paths: PathContext;
  readonly #drafts: Drafts;
  readonly #spend: (steps: number) => void;
  readonly #targets = new Map<string, Set<string>>();
  /** Spares most paths a look at each of their folders. */
  readonly #names = new Set<string>();

  constructor(paths: PathContext, drafts: Drafts, spend: (steps: number) => void) {
    this.#paths = paths;
    this.#drafts = drafts;
    this.#spend = spend;
  }

  add(link: string, target: string): void {
    const targets = this.#targets.get(link) ?? new Set();
    this.#targets.set(link, targets.add(targets.size < MAX_ALTERNATIVES ? target : UNKNOWN_TEXT));
    this.#names.add(baseName(link));
  }

  /** If an absolute path is a link, or may be one by now, so may its copy be. */
  carry(path: string, copy: string): void {
    const own = this.#paths.linkTarget(path);
    for (const target of this.#newTargets(path).concat(own ?? [])) this.add(this.#paths.withRealParent(copy), target);
  }

  /** The other paths that an absolute one may stand for. `link` names a link itself, as deleting does. */
  detours(absolute: string, link: boolean): string[] {
    if (!this.#targets.size && !this.#drafts.hasCopies) return [];
    const found = new Set([absolute]);
    for (const path of found) {
      if (found.size > MAX_ALTERNATIVES) return [UNKNOWN_TEXT];
      const real = link ? this.#paths.withRealParent(path) : this.#paths.real(path);
      for (const spelling of new Set([this.#paths.fold(path), real]))
        for (const next of this.#throughOneLink(spelling, link)) found.add(next);
    }
    return [...found].slice(1);
  }

  #throughOneLink(path: string, link: boolean): string[] {
    const paths = this.#paths;
    const origin = this.#drafts.originOf(path);
    const carriesLink = origin !== path && paths.real(origin) !== origin;
    if (!carriesLink && !this.#names.size) return [];
    const folders = paths.foldersAround(path);
    return folders
      .slice(link ? 1 : 0)
      .filter((start) => carriesLink || this.#names.has(baseName(start)))
      .flatMap((start) => {
        this.#spend(STEPS_PER_FILE * folders.length);
        const rest = path.slice(start.length);
        return this.#newTargets(start).map((target) => paths.absolute(target, paths.parent(start)) + rest);
      });
  }

  /** A link in a copied or moved folder holds what it did, which may lead elsewhere from its new place. */
  #newTargets(path: string): string[] {
    const real = this.#paths.withRealParent(path);
    const origin = this.#drafts.originOf(real);
    const carried = origin === real ? undefined : this.#paths.linkTarget(origin);
    return [...new Set([real, origin])].flatMap((link) => [...(this.#targets.get(link) ?? [])]).concat(carried ?? []);
  }
}
