import type { Pattern } from "../../policy/patterns/pattern.ts";

/**
 * Picks out the few entries that a rule may treat differently from the rest of their folder, so that only those are
 * matched against the policy. A pattern can only single out an entry if its last literal text ends in the entry's name.
 */
export interface NameFilter {
  /** A quick first test: a name that fails it is not picked in any folder. */
  passesName(name: string): boolean;
  passesPath(path: string, name: string): boolean;
}

export function nameFilterFor(patterns: readonly Pattern[]): NameFilter {
  const conditions = [...new Set(patterns)].map(conditionOf);
  const anyName = new RegExp([...new Set(conditions.map(({ name }) => name.source))].join("|"), "i");
  return {
    passesName: (name) => anyName.test(name),
    passesPath(path, name) {
      const lower = `${path.toLowerCase()}/`;
      return conditions.some((one) => one.name.test(name) && one.literals.every((literal) => lower.includes(literal)));
    },
  };
}

/** What an entry's name must match, and what its whole path must contain, for the pattern to pick it out. */
function conditionOf({ literals, text, fixedFolder }: Pattern): { name: RegExp; literals: string[] } {
  // The pattern's leading folders are not required, because they may be links. Nor is the space of a final ` *`.
  const required = literals.with(0, (literals[0] ?? "").slice(fixedFolder.length));
  return {
    name: new RegExp(text.includes("?") ? "" : nameRegexOf(literals), "i"),
    literals: required.map((literal) => literal.trim().toLowerCase()),
  };
}

/** A regular expression for the name in which the last literal ends: `\.env$` for `*.env`, `^gen$` for `src/gen/*`. */
function nameRegexOf(literals: readonly string[]): string {
  const endsInWildcard = literals.at(-1) === "";
  const [last = "", previous = ""] = literals.slice(0, endsInWildcard ? -1 : undefined).reverse();
  // A lone slash says nothing about a name, so the literal before it is used.
  if (endsInWildcard && last === "/") return /[^/ ]$/.test(previous) ? nameRegexOf([previous, ""]) : "";
  const [, slashBefore, name = "", slashAfter] = /(\/?)([^/]*?)(?: |(\/))?$/.exec(last) ?? [];
  const endsName = slashAfter || !(endsInWildcard || last.endsWith(" "));
  return name && `${slashBefore ? "^" : ""}${escapeRegex(name)}${endsName ? "$" : ""}`;
}

const escapeRegex = (text: string): string => text.replace(/\W/g, (char) => (char < "\x80" ? `\\${char}` : char));
