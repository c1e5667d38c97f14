import { UNKNOWN_NUMBER, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import { sameList } from "../util/lists.ts";

export interface Variable {
  /** One item for a scalar, none if it is unset. */
  readonly items: readonly string[];
  readonly exported?: boolean;
  /** Assignments to it are arithmetic. */
  readonly integer?: boolean;
  /** It does not simply hold what is assigned: it is read-only, changes case, or is associative. */
  readonly fickle?: boolean;
  /** Its subscripts are text. */
  readonly associative?: boolean;
}

export type Variables = ReadonlyMap<string, Variable>;

export const UNKNOWN_ITEMS: readonly string[] = [UNKNOWN_WORDS];

const NUMERIC =
  "? $ ! RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID OPTIND SHLVL EPOCHSECONDS EPOCHREALTIME PIPESTATUS";
/** Bash fills these from the command line, so they are no more to be trusted than its text. */
const ECHOING = "_ BASH_REMATCH BASH_COMMAND BASH_EXECUTION_STRING BASH_ARGV FUNCNAME DIRSTACK";

/** The variables that bash keeps itself, whatever is assigned to them. */
export const SPECIAL_ITEMS: ReadonlyMap<string, readonly string[]> = new Map([
  ...NUMERIC.split(" ").map((name) => [name, [UNKNOWN_NUMBER]] as const),
  ...ECHOING.split(" ").map((name) => [name, UNKNOWN_ITEMS] as const),
]);

export function sameMap<T>(
  a: ReadonlyMap<string, T>,
  b: ReadonlyMap<string, T>,
  same: (a: T, b: T) => boolean,
): boolean {
  if (a === b) return true;
  if (a.size !== b.size) return false;
  for (const [name, value] of a) if (!b.has(name) || !same(value, b.get(name) as T)) return false;
  return true;
}

export const sameVariable = (a: Variable, b: Variable): boolean =>
  a === b ||
  (sameList(a.items, b.items) &&
    !a.exported === !b.exported &&
    !a.integer === !b.integer &&
    !a.fickle === !b.fickle &&
    !a.associative === !b.associative);

export const isNumeric = (text: string): boolean => /^[\s\d-]*$/.test(text.replaceAll(UNKNOWN_NUMBER, ""));

export function eitherText(a: string, b: string): string {
  if (a === b) return a;
  return isNumeric(a) && isNumeric(b) ? UNKNOWN_NUMBER : UNKNOWN_TEXT;
}

function eitherItems(a: readonly string[], b: readonly string[]): readonly string[] {
  if (sameList(a, b)) return a;
  return a.length <= 1 && b.length <= 1 && [...a, ...b].every(isNumeric) ? [UNKNOWN_NUMBER] : UNKNOWN_ITEMS;
}

/** What is certain about the variables after one of two things happened. */
export function eitherVariables(a: Variables, b: Variables): Variables {
  if (a === b) return a;
  const either = new Map<string, Variable>();
  for (const [name, variable] of [...a, ...b]) {
    const [one, other] = [a.get(name), b.get(name)];
    if (one && other) either.set(name, eitherVariable(one, other));
    // A number that replaces an inherited value is as safe in arithmetic as that value, and as unknown elsewhere.
    else if (variable.integer || variable.fickle || !variable.items.every(isNumeric)) {
      either.set(name, { ...variable, items: UNKNOWN_ITEMS, associative: false });
    }
  }
  return either;
}

const eitherVariable = (a: Variable, b: Variable): Variable => ({
  items: a.exported === b.exported ? eitherItems(a.items, b.items) : UNKNOWN_ITEMS,
  exported: a.exported || b.exported,
  integer: a.integer || b.integer,
  fickle: a.fickle || b.fickle,
  associative: a.associative && b.associative,
});

const environments = new WeakMap<Variables, readonly string[]>();

/** Every shell starts with these. */
const GIVEN = ["HOME", "PWD", "TMPDIR"];
const FEW = 16;

/** What the line has exported, as `NAME=value`. */
export function environmentOf(variables: Variables): readonly string[] {
  let environment = variables.size > FEW ? environments.get(variables) : undefined;
  if (!environment) {
    const own: string[] = [];
    for (const [name, { exported, items }] of variables)
      if (exported && !GIVEN.includes(name)) own.push(`${name}=${items[0] ?? ""}`);
    if (!own.length && variables.size <= FEW) return own;
    environment = environments.get(variables) ?? own.sort();
    environments.set(variables, environment);
  }
  return environment;
}
