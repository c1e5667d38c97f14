import type { PathContext } from "../../paths/path-context.ts";
import type { Pattern } from "./pattern.ts";

/**
 * Picks out the few entries that a rule may treat differently from the rest of their folder, so that only those are
 * matched against the policy. A pattern can only single out an entry if its last literal text ends in the entry's name.
 */
export interface NameFilter {
  /** A quick first test: a name that fails it is not picked in any folder. */
  passesName(name: string): boolean;
  /** `paths` are the ways to write the entry's path. */
  passesPath(paths: readonly string[], name: string, mayBeFolder?: boolean): boolean;
}

/** What an entry's name must match, and what its whole path must contain, for a pattern to pick it out. */
interface Condition {
  readonly name: RegExp;
  readonly literals: readonly string[];
  /** The pattern ends in `/*`, so it treats all the files of one folder alike. */
  readonly onlyFolders: boolean;
}

const conditionsOfPatterns = new WeakMap<Pattern, Condition>();

/** Each pattern comes with the project that it is relative to. */
export function nameFilterFor(patterns: readonly { pattern: Pattern; paths: PathContext }[]): NameFilter {
  const conditions = [...new Set(patterns.flatMap(({ pattern, paths }) => conditionsOf(pattern, paths)))];
  const named = conditions.filter(({ name }) => !name.test(""));
  const unnamed = conditions.filter(({ name }) => name.test(""));
  const hasAnyName = anyOf(named.map(({ name }) => name.source));
  return {
    passesName: (name) => unnamed.length > 0 || hasAnyName(name),
    passesPath(paths, name, mayBeFolder = true) {
      const text = `${paths.join("/\0")}/`.toLowerCase();
      const holds = (one: Condition): boolean =>
        (mayBeFolder || !one.onlyFolders) &&
        one.name.test(name) &&
        one.literals.every((literal) => text.includes(literal));
      return unnamed.some(holds) || (hasAnyName(name) && named.some(holds));
    },
  };
}

/** One expression that mixes anchored and other alternatives would try them all at each character. */
function anyOf(sources: readonly string[]): (name: string) => boolean {
  const union = (some: readonly string[]): RegExp => new RegExp([...new Set(some)].join("|") || "(?!)", "i");
  const atStart = union(sources.filter((source) => source.startsWith("^")));
  const anywhere = union(sources.filter((source) => !source.startsWith("^")));
  return (name) => atStart.test(name) || anywhere.test(name);
}

/** If the pattern starts with a link, it also picks what lies where that leads. */
function conditionsOf(written: Pattern, paths: PathContext): Condition[] {
  const pattern = written.asPath(paths.notation);
  const { fixedStart, fixedFolder, hasWildcard, text } = pattern;
  const own = conditionsOfPatterns.get(pattern) ?? conditionOf(pattern.literals, text.includes("?"));
  conditionsOfPatterns.set(pattern, own);
  const start = hasWildcard ? fixedFolder : fixedStart;
  const target = start && paths.real(paths.absolute(start));
  if (lastNameOf(target) === lastNameOf(start)) return [own];
  return [own, conditionOf(pattern.literals.with(0, target + fixedStart.slice(start.length)), text.includes("?"))];
}

const lastNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function conditionOf(literals: readonly string[], anyName: boolean): Condition {
  // Of the leading folders only the last is required, because links may lead to it. Nor is the space of a final ` *`.
  const [first = ""] = literals;
  const kept = literals.length > 1 ? -2 : -1;
  const required = literals.with(0, first.split("/").slice(kept).join("/"));
  return {
    name: new RegExp(anyName ? "" : nameRegexOf(literals), "i"),
    onlyFolders: !anyName && literals.at(-1) === "" && literals.at(-2)?.endsWith("/") === true,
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
