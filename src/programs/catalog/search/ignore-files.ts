import type { Skip } from "../../../effects/effect.ts";

/** Under a root that starts with `./.`, ripgrep and fd fail to match the lines of an ignore file that have a slash. */
export const skipsUnder = (root: string, skips: readonly Skip[]): readonly Skip[] =>
  /^\.\/+\.(?:\/|$)/.test(root) ? skips.filter((skip) => skip !== "unsearched") : skips;
