import type { Effect } from "../effects/effect.ts";

/** Tells an effect from others of the same kind at the same position. It is only called if there are others. */
export type EffectKey = () => string;

/** The effects of one kind at one position in the line. */
interface Group {
  readonly first: Effect;
  readonly firstKey: EffectKey;
  byKey?: Map<string, Effect>;
}

const fullKeyOf = ({ cause }: Effect, key: EffectKey): string => `${cause.indirect?.source} ${key()}`;

/** A line's effects, without duplicates. */
export class EffectList {
  readonly all: Effect[] = [];
  readonly #byPosition = new Map<number | undefined, Partial<Record<Effect["kind"], Group>>>();

  /** Returns the effect, or the equal one that is there already. */
  add<T extends Effect>(effect: T, key: EffectKey): T {
    const start = effect.cause.span?.start;
    const groups: Partial<Record<Effect["kind"], Group>> = this.#byPosition.get(start) ?? {};
    this.#byPosition.set(start, groups);
    const group = groups[effect.kind];
    if (group) {
      group.byKey ??= new Map([[fullKeyOf(group.first, group.firstKey), group.first]]);
      const fullKey = fullKeyOf(effect, key);
      const known = group.byKey.get(fullKey);
      if (known) return known as T;
      group.byKey.set(fullKey, effect);
    } else groups[effect.kind] = { first: effect, firstKey: key };
    this.all.push(effect);
    return effect;
  }
}
