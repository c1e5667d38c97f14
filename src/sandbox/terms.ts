import type { Effect } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { Policy } from "../policy/policy.ts";
import { sameList } from "../util/lists.ts";
import { Grounds } from "./grounds.ts";
import { Listings } from "./listings.ts";
import { Rights } from "./rights.ts";
import { Telltales } from "./telltales.ts";

/** All that a layout is made from. */
export interface Terms {
  readonly paths: PathContext;
  readonly grounds: Grounds;
  readonly rights: Rights;
  readonly telltales: Telltales;
  readonly listings: Listings;
}

interface Kept extends Pick<Terms, "rights" | "telltales" | "listings"> {
  /** The rulebooks, and where their folders led. */
  readonly basis: readonly unknown[];
}

/** Draws up the terms for each command, and keeps what follows from the rules alone. */
export class TermsKeeper {
  #kept: Kept | undefined;

  /** `store` is left out of every search. */
  for(policy: Policy, paths: PathContext, effects: readonly Effect[], store: string): Terms {
    const patterns = policy.pathPatterns();
    const fixed = patterns.flatMap(({ pattern, paths: project }) => {
      const start = pattern.hasWildcard ? pattern.fixedFolder : pattern.fixedStart;
      return start ? project.absolute(start) : [];
    });
    const named = [...new Set(fixed)].map((path) => paths.real(path));
    const basis = [...policy.ruleSets, paths.realCwd, named.join("\0")];
    if (!this.#kept || !sameList(basis, this.#kept.basis)) {
      const telltales = new Telltales(patterns.map(({ pattern }) => pattern));
      this.#kept = { basis, telltales, listings: new Listings(telltales), rights: new Rights(policy, paths) };
    }
    const grounds = new Grounds(paths, store);
    const used = effects.flatMap((effect) => (effect.kind === "file" ? effect.location.real : []));
    for (const real of new Set([...named, ...used.filter(isKnown)])) grounds.name(real);
    return { ...this.#kept, paths, grounds };
  }
}
