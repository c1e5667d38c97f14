import type { Effect } from "../effects/effect.ts";

/** What tells an effect from others of its kind and place. It is only worked out if there are others. */
export type Distinction = () => string;

interface Entry {
  readonly effect: Effect;
  readonly identity: Distinction;
}

/** The effects of one kind at one place in the line. */
interface Alike {
  readonly first: Entry;
  byIdentity?: Map<string, Effect>;
}

const keyOf = ({ effect, identity }: Entry): string => `${effect.cause.indirect?.source} ${identity()}`;

/** A line's effects, each once. */
export class EffectList {
  readonly all: Effect[] = [];
  readonly #byPlace = new Map<number | undefined, Partial<Record<Effect["kind"], Alike>>>();

  /** Returns the effect, or the equal one that is there already. */
  add<T extends Effect>(effect: T, identity: Distinction): T {
    const start = effect.cause.span?.start;
    const kinds: Partial<Record<Effect["kind"], Alike>> = this.#byPlace.get(start) ?? {};
    this.#byPlace.set(start, kinds);
    const alike = kinds[effect.kind];
    if (alike) {
      alike.byIdentity ??= new Map([[keyOf(alike.first), alike.first.effect]]);
      const key = keyOf({ effect, identity });
      const known = alike.byIdentity.get(key);
      if (known) return known as T;
      alike.byIdentity.set(key, effect);
    } else kinds[effect.kind] = { first: { effect, identity } };
    this.all.push(effect);
    return effect;
  }
}
