import { isSpecific, type Rule } from "../policy/rule.ts";
import type { Rulebook } from "../policy/rule-set.ts";
import type { View } from "./tier-watcher.ts";
import { allowingUnless, mergeScopes } from "./merging.ts";
import { EMPTY_SCOPE, type Scope } from "./rule-map.ts";

const ALLOW_THE_REST: Scope = { ...EMPTY_SCOPE, fallback: { action: "allow", origin: "builtin", filler: true } };

/**
 * The rulebooks for some scopes, the global one first. A call must pass every book, so a file that is left out of one
 * of them can only tighten.
 */
export function booksOf(views: readonly View[]): Rulebook[] {
  const current = mergeScopes(views.map(({ now }) => now.scope));
  const kept = [...keptFromGlobal(views, "now"), ...(views.every(isVetted) ? [] : keptFromGlobal(views, "trusted"))];
  if (views.every((view) => isVetted(view) && !view.now.broken)) return [current, ...kept];
  const vetted = views
    .filter(({ trusted }, index) => index === 0 || !trusted.broken)
    .map(({ trusted }) => trusted.scope);
  const recovered = views.flatMap(({ now }) => now.recovered).map((scope) => mergeScopes([ALLOW_THE_REST, scope]));
  const broken = views.some(({ now }) => now.broken);
  return [broken ? current.grantingNothing() : current, mergeScopes(vetted), ...recovered, ...kept];
}

export const isVetted = ({ now, trusted }: View): boolean => now === trusted;

const isDeliberate = (rule: Rule): boolean => !rule.preset && (isSpecific(rule) || rule.action === "deny");

/** What a project merely extends must not lift the user's global restrictions, as a preset's `@read-only` would. */
function keptFromGlobal([global, ...others]: readonly View[], when: "now" | "trusted"): Rulebook[] {
  if (!global || others.every((view) => view[when].scope === view[when].own)) return [];
  const written = others.map((view) => allowingUnless(view[when].own, () => false));
  return [mergeScopes([ALLOW_THE_REST, allowingUnless(global[when].scope, isDeliberate), ...written])];
}
