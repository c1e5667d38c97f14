import { seeded } from "../bash/random.mjs";

/** The random source that a generator gets. */
export function randomSource(seed) {
  const { below, pick } = seeded(seed);
  const chance = (probability) => below(1000) < probability * 1000;
  /** Calls `make` between `least` and `most` times. */
  const several = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, () => make());
  return { seed, below, pick, chance, several };
}
