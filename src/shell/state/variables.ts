import { UNKNOWN_NUMBER, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { sameList } from "../../util/lists.ts";

export interface Variable {
  /** One item for a scalar, none if it is unset. */
  readonly items: readonly string[];
  readonly exported?: boolean;
  /** Assignments to it are arithmetic. */
  readonly integer?: boolean;
  /** It may not hold what is assigned to it, because it is read-only, changes case, or is associative. */
  readonly unpredictable?: boolean;
  /** Its subscripts are text, not arithmetic. */
  readonly associative?: boolean;
}

export type Variables = ReadonlyMap<string, Variable>;

export const UNKNOWN_ITEMS: readonly string[] = [UNKNOWN_WORDS];

const NUMERIC =
  "? $ ! RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID OPTIND SHLVL EPOCHSECONDS EPOCHREALTIME PIPESTATUS";
/** Bash fills these from the command line, so they can hold any text that the model chooses. */
const FROM_COMMAND_TEXT = "_ BASH_REMATCH BASH_COMMAND BASH_EXECUTION_STRING BASH_ARGV FUNCNAME DIRSTACK";

/** The variables that bash maintains itself, whatever is assigned to them. */
export const SPECIAL_ITEMS: ReadonlyMap<string, readonly string[]> = new Map([
  ...NUMERIC.split(" ").map((name) => [name, [UNKNOWN_NUMBER]] as const),
  ...FROM_COMMAND_TEXT.split(" ").map((name) => [name, UNKNOWN_ITEMS] as const),
]);

/** Zsh does not maintain these, so there they are empty, or hold what the line has assigned. */
export const isKeptByBashOnly = (name: string): boolean => /^(?:SRANDOM|BASHPID|EPOCH\w+|PIPESTATUS)$/.test(name);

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
    !a.unpredictable === !b.unpredictable &&
    !a.associative === !b.associative);

export const isNumeric = (text: string): boolean => /^[\s\d-]*$/.test(text.replaceAll(UNKNOWN_NUMBER, ""));

export function mergeText(a: string, b: string): string {
  if (a === b) return a;
  return isNumeric(a) && isNumeric(b) ? UNKNOWN_NUMBER : UNKNOWN_TEXT;
}

function mergeItems(a: readonly string[], b: readonly string[]): readonly string[] {
  if (sameList(a, b)) return a;
  return a.length <= 1 && b.length <= 1 && [...a, ...b].every(isNumeric) ? [UNKNOWN_NUMBER] : UNKNOWN_ITEMS;
}

/** The variables that stand for both states. Values that differ become unknown. */
export function mergeVariables(a: Variables, b: Variables): Variables {
  if (a === b) return a;
  const merged = new Map<string, Variable>();
  for (const [name, variable] of [...a, ...b]) {
    const one = a.get(name);
    const other = b.get(name);
    if (one && other) merged.set(name, mergeVariable(one, other));
    // A variable that only one state sets is unknown. If it is a number, it is left out and so counts as inherited,
    // which is just as unknown but safe in arithmetic.
    else if (variable.integer || variable.unpredictable || !variable.items.every(isNumeric)) {
      merged.set(name, { ...variable, items: UNKNOWN_ITEMS, associative: false });
    }
  }
  return merged;
}

const mergeVariable = (a: Variable, b: Variable): Variable => ({
  items: a.exported === b.exported ? mergeItems(a.items, b.items) : UNKNOWN_ITEMS,
  exported: a.exported || b.exported,
  integer: a.integer || b.integer,
  unpredictable: a.unpredictable || b.unpredictable,
  associative: a.associative && b.associative,
});

/** Every shell starts with these. */
const PRESET = ["HOME", "PWD", "TMPDIR"];
const MAX_UNCACHED = 16;
const environments = new WeakMap<Variables, readonly string[]>();

/** What the line has exported, as `NAME=value`. The same variables give the same array, which `idOf` relies on. */
export function environmentOf(variables: Variables): readonly string[] {
  const cached = environments.get(variables);
  if (cached) return cached;
  const environment: string[] = [];
  for (const [name, { exported, items }] of variables)
    if (exported && !PRESET.includes(name)) environment.push(`${name}=${items[0] ?? ""}`);
  if (environment.length || variables.size > MAX_UNCACHED) environments.set(variables, environment.sort());
  return environment;
}
