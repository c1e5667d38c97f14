import { parse } from "unbash";
import type { Cause } from "../../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Cursor } from "../cursor.ts";
import { assign, type ExpandedAssignment, parseAssignment } from "../execute/assignment.ts";
import { comparisonStatus } from "../execute/conditions.ts";
import { analyseUncalled } from "../execute/functions.ts";
import { withStatus } from "../state/alternatives.ts";
import { AMBIGUOUS_FUNCTION, type Shell } from "../state/shell.ts";
import { UNKNOWN_ITEMS } from "../state/variables.ts";
import { evalArithmetic, evalVariableName } from "../words/arithmetic.ts";
import { Expander } from "../words/expander.ts";
import type { Builtin } from "./builtin.ts";

interface DeclareOptions {
  /** The option letters that were given, and those that the builtin implies, such as `x` for `export`. */
  readonly letters: string;
  readonly local: boolean;
  readonly unexport: boolean;
}

const isOption = (word: string): boolean => /^[-+][a-zA-Z-]+$/.test(word);

/** `declare`, `typeset`, `local`, `export` and `readonly`. */
export const declare: Builtin = (cursor, shell, { words, cause }) => {
  const [builtin = "", ...rest] = words;
  if (builtin === "local" && !cursor.inFunction) return withStatus(shell, "failed");
  const options = declareOptionsOf(builtin, rest.filter(isOption), cursor.inFunction);
  const { letters } = options;
  if (letters.includes("n") && builtin !== "export")
    cursor.recordUnknown(cause, "a name reference can stand for any variable");
  if (/[pF]/.test(letters)) shell.print(UNKNOWN_TEXT);
  const names = rest.filter((word) => !isOption(word));
  const succeeds = !/[fFp]/.test(letters) && names.every((word) => isAssignable(shell, word));
  for (const word of names) {
    if (/[fF]/.test(letters)) exportFunction(cursor, shell, word, letters, cause);
    else declareOne(cursor, shell, word, options, cause);
  }
  return withStatus(shell, succeeds ? "ok" : undefined);
};

function declareOptionsOf(builtin: string, options: readonly string[], inFunction: boolean): DeclareOptions {
  const given = options.filter((option) => option.startsWith("-")).join("");
  const implied = { export: given.includes("n") ? "" : "x", readonly: "r" }[builtin];
  const letters = given + (implied ?? "");
  return {
    letters,
    local: inFunction && implied === undefined && !letters.includes("g"),
    unexport: !letters.includes("x") && options.some((option) => /^(?:\+.*x|-.*n)/.test(option)),
  };
}

function isAssignable(shell: Shell, word: string): boolean {
  const name = parseAssignment(word)?.name ?? word;
  return /^[A-Za-z_]\w*$/.test(name) && !shell.variables.get(name)?.unpredictable;
}

function exportFunction(cursor: Cursor, shell: Shell, name: string, letters: string, cause: Cause): void {
  const fn = shell.functions.get(name);
  if (!fn || !letters.includes("x")) {
    shell.print(UNKNOWN_TEXT);
    if (fn) shell.functions = new Map(shell.functions).set(name, fn.exported ? AMBIGUOUS_FUNCTION : fn);
    return;
  }
  shell.functions = new Map(shell.functions).set(name, { ...fn, exported: true });
  analyseUncalled(cursor, shell, fn, [name], cause);
}

function declareOne(cursor: Cursor, shell: Shell, word: string, options: DeclareOptions, cause: Cause): void {
  const { letters, local, unexport } = options;
  const assignment = parseAssignment(word);
  const name = assignment?.name ?? word;
  if (!/^\w+$/.test(name)) {
    evalVariableName(cursor, shell, word, cause);
    return;
  }
  if (local) makeLocal(shell, name, letters.includes("I") || shell.hasOption("localvar_inherit"));
  if (letters.includes("i")) shell.declare(name, { integer: true, items: shell.items(name) ?? [] });
  if (/[Aluc]/.test(letters)) shell.declare(name, { unpredictable: true, associative: letters.includes("A") });
  if (assignment) assign(cursor, shell, reparseArray(cursor, shell, assignment, /[aA]/.test(letters), cause), cause);
  if (letters.includes("r")) shell.declare(name, { unpredictable: true });
  if (letters.includes("x") || unexport) shell.declare(name, { exported: !unexport });
  // With `-g`, the assignment goes to the global variable, even if a local one hides it.
  if (letters.includes("g") && cursor.callStack.length) forgetShadowed(shell, name);
}

function makeLocal(shell: Shell, name: string, inherits: boolean): void {
  if (shell.shadowed.has(name)) return;
  const outer = shell.variables.get(name);
  shell.shadowed = new Map(shell.shadowed).set(name, outer);
  // An exported variable may have been set in front of the call, as in `x=1 f`, and then it keeps its value.
  shell.putVariable(name, {
    items: outer?.unpredictable || outer?.exported || inherits ? UNKNOWN_ITEMS : [],
    exported: outer?.exported,
    unpredictable: outer?.unpredictable,
  });
}

function forgetShadowed(shell: Shell, name: string): void {
  if (!shell.shadowed.has(name)) return;
  shell.shadowed = new Map(shell.shadowed).set(name, { items: UNKNOWN_ITEMS });
  shell.declare(name, { items: UNKNOWN_ITEMS });
}

/** Bash parses and expands a value in parentheses again, as in `declare -a x='($(cmd))'`. */
function reparseArray(
  cursor: Cursor,
  shell: Shell,
  assignment: ExpandedAssignment,
  isArray: boolean,
  cause: Cause,
): ExpandedAssignment {
  const { name, append, value } = assignment;
  if (typeof value !== "string") return assignment;
  if (!/^\(.*\)$/s.test(value)) {
    if (isArray && !isKnownButNumbers(value)) cursor.recordUnknown(cause, "bash expands an array's value again");
    return assignment;
  }
  const source = `_=${value}`;
  const command = parse(source).commands[0]?.command;
  const node = command?.type === "Command" ? command.prefix[0] : undefined;
  if (node?.type !== "Assignment") return { ...assignment, value: UNKNOWN_ITEMS };
  const array = new Expander(cursor.inSource(source, cause), shell).assignment(node).value;
  // Without `-a`, quoted parentheses are plain text. The quotes are gone by now, so only the typed text can tell.
  const isUnquoted = cause.text.includes(`${name}${append ? "+" : ""}=(`);
  return { ...assignment, value: isArray || isUnquoted ? array : UNKNOWN_ITEMS };
}

export const unset: Builtin = (cursor, shell, { words, cause }) => {
  const letters = words.filter(isOption).join("");
  for (const word of words.slice(1).filter((one) => !isOption(one))) {
    evalVariableName(cursor, shell, word, cause);
    if (shell.functions.has(word) && !letters.includes("v")) {
      const functions = new Map(shell.functions);
      // Without `-f`, bash unsets a variable of that name instead, if there is one. The function may then remain.
      if (letters.includes("f") || !shell.variables.has(word)) functions.delete(word);
      else functions.set(word, { source: "" });
      shell.functions = functions;
    }
    if (!letters.includes("f")) unsetVariable(cursor, shell, word);
  }
  return withStatus(shell, "ok");
};

function unsetVariable(cursor: Cursor, shell: Shell, word: string): void {
  const name = word.replace(/\[.*/s, "");
  // Unsetting a caller's local variable uncovers whatever it hid.
  const uncertain = name !== word || (cursor.canReturn && !shell.shadowed.has(name) && cursor.callStack.length > 1);
  if (uncertain || shell.variables.get(name)?.unpredictable)
    shell.declare(name, { items: UNKNOWN_ITEMS, associative: name !== word && shell.variables.get(name)?.associative });
  else shell.putVariable(name, { items: [] });
  if (name === "PATH") shell.markTampered(name);
}

export const letBuiltin: Builtin = (cursor, shell, { words, cause }) => {
  for (const word of words.slice(1)) evalArithmetic(cursor, shell, word, cause);
  return withStatus(shell, undefined);
};

/** `test` can only run commands through the subscript of a variable that `-v` asks about. */
export const test: Builtin = (cursor, shell, { words, cause }) => {
  for (const [index, word] of words.entries())
    if (words[index - 1] === "-v") evalVariableName(cursor, shell, word, cause);
  if (words[0] === "test") return withStatus(shell, comparisonStatus(cursor, words.slice(1)));
  return withStatus(shell, words.at(-1) === "]" ? comparisonStatus(cursor, words.slice(1, -1)) : undefined);
};
