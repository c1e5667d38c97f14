import { parse } from "unbash";
import type { Cause } from "../../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { withStatus } from "../alternatives.ts";
import { assign, type Setting, settingIn, settingOf } from "../assignment.ts";
import { comparison } from "../conditions.ts";
import { rehearse } from "../functions.ts";
import type { Shell } from "../shell.ts";
import { UNKNOWN_ITEMS } from "../variables.ts";
import type { Walk } from "../walk.ts";
import { reckon, reckonSubscript } from "../words/arithmetic.ts";
import { Expander } from "../words/expander.ts";
import type { Builtin } from "./builtin.ts";

const isOption = (word: string): boolean => /^[-+][a-zA-Z-]+$/.test(word);

/** `declare`, `typeset`, `local`, `export` and `readonly`. */
export const declare: Builtin = (walk, shell, { words, cause }) => {
  const [builtin = "", ...rest] = words;
  if (builtin === "local" && !walk.inFunction) return withStatus(shell, "failed");
  const operation = mannerOf(builtin, rest.filter(isOption), walk.inFunction);
  const { letters } = operation;
  if (letters.includes("n") && builtin !== "export") walk.unknown(cause, "a name reference can stand for any variable");
  if (/[pF]/.test(letters)) shell.print(UNKNOWN_TEXT);
  const names = rest.filter((word) => !isOption(word));
  const certain = !/[fFp]/.test(letters) && names.every((word) => isAssignable(shell, word));
  for (const word of names) {
    if (/[fF]/.test(letters)) exportFunction(walk, shell, word, letters, cause);
    else declareOne(walk, shell, word, operation, cause);
  }
  return withStatus(shell, certain ? "ok" : undefined);
};

function mannerOf(builtin: string, options: readonly string[], inFunction: boolean): Manner {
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
  const name = settingIn(word)?.name ?? word;
  return /^[A-Za-z_]\w*$/.test(name) && !shell.variables.get(name)?.fickle;
}

function exportFunction(walk: Walk, shell: Shell, name: string, letters: string, cause: Cause): void {
  const own = shell.functions.get(name);
  if (!own || !letters.includes("x")) {
    shell.print(UNKNOWN_TEXT);
    if (own) shell.functions = new Map(shell.functions).set(name, own.exported ? { source: "", exported: true } : own);
    return;
  }
  shell.functions = new Map(shell.functions).set(name, { ...own, exported: true });
  rehearse(walk, shell, own, [name], cause);
}

interface Manner {
  readonly letters: string;
  readonly local: boolean;
  readonly unexport: boolean;
}

function declareOne(walk: Walk, shell: Shell, word: string, { letters, local, unexport }: Manner, cause: Cause): void {
  const setting = settingIn(word);
  const name = setting?.name ?? word;
  if (!/^\w+$/.test(name)) {
    reckonSubscript(walk, shell, word, cause);
    return;
  }
  if (local) makeLocal(shell, name, letters.includes("I") || shell.has("localvar_inherit"));
  if (letters.includes("i")) shell.declare(name, { integer: true, items: shell.items(name) ?? [] });
  if (/[Aluc]/.test(letters)) shell.declare(name, { fickle: true, associative: letters.includes("A") });
  if (setting) assign(walk, shell, asArray(walk, shell, setting, letters, cause) ?? setting, cause);
  if (letters.includes("r")) shell.declare(name, { fickle: true });
  if (letters.includes("x") || unexport) shell.declare(name, { exported: !unexport });
  // A global assignment goes to the variable that a local one hides.
  if (letters.includes("g") && walk.entered.length) forgetHidden(shell, name);
}

function makeLocal(shell: Shell, name: string, inherits: boolean): void {
  if (shell.hidden.has(name)) return;
  const outer = shell.variables.get(name);
  shell.hidden = new Map(shell.hidden).set(name, outer);
  // An exported one may have been set in front of the call, and then keeps its value.
  shell.restore(name, {
    items: outer?.fickle || outer?.exported || inherits ? UNKNOWN_ITEMS : [],
    exported: outer?.exported,
    fickle: outer?.fickle,
  });
}

function forgetHidden(shell: Shell, name: string): void {
  if (!shell.hidden.has(name)) return;
  shell.hidden = new Map(shell.hidden).set(name, { items: UNKNOWN_ITEMS });
  shell.declare(name, { items: UNKNOWN_ITEMS });
}

/** Bash parses and expands a value in parentheses again. */
function asArray(walk: Walk, shell: Shell, setting: Setting, letters: string, cause: Cause): Setting | undefined {
  const { value } = setting;
  if (typeof value !== "string") return undefined;
  if (!/^\(.*\)$/s.test(value)) {
    if (/[aA]/.test(letters) && !isKnownButNumbers(value)) walk.unknown(cause, "bash expands an array's value again");
    return undefined;
  }
  const source = `_=${value}`;
  const command = parse(source).commands[0]?.command;
  const node = command?.type === "Command" ? command.prefix[0] : undefined;
  if (node?.type !== "Assignment") return { ...setting, value: UNKNOWN_ITEMS };
  const inner = walk.into(source, cause);
  const array = settingOf(inner, shell, new Expander(inner, shell), node).value;
  // Quoted parentheses without `-a` are plain text, and by now the quotes cannot be seen.
  return {
    ...setting,
    value:
      /[aA]/.test(letters) || cause.text.includes(`${setting.name}${setting.append ? "+" : ""}=(`)
        ? array
        : UNKNOWN_ITEMS,
  };
}

export const unset: Builtin = (walk, shell, { words, cause }) => {
  const letters = words.filter(isOption).join("");
  for (const word of words.slice(1).filter((one) => !isOption(one))) {
    reckonSubscript(walk, shell, word, cause);
    if (shell.functions.has(word) && !letters.includes("v")) {
      const functions = new Map(shell.functions);
      // Without `-f`, a variable of that name goes in the function's place.
      if (letters.includes("f") || !shell.variables.has(word)) functions.delete(word);
      else functions.set(word, { source: "" });
      shell.functions = functions;
    }
    if (!letters.includes("f")) unsetVariable(walk, shell, word);
  }
  return withStatus(shell, "ok");
};

function unsetVariable(walk: Walk, shell: Shell, word: string): void {
  const name = word.replace(/\[.*/s, "");
  // Unsetting a caller's local variable uncovers whatever it hid.
  const uncertain = name !== word || (walk.mayReturn && !shell.hidden.has(name) && walk.entered.length > 1);
  if (uncertain || shell.variables.get(name)?.fickle)
    shell.declare(name, { items: UNKNOWN_ITEMS, associative: name !== word && shell.variables.get(name)?.associative });
  else shell.restore(name, { items: [] });
  if (name === "PATH") shell.tamper(name);
}

export const arithmetic: Builtin = (walk, shell, { words, cause }) => {
  for (const word of words.slice(1)) reckon(walk, shell, word, cause);
  return withStatus(shell, undefined);
};

/** `test` runs nothing, unless it is asked about a variable with a subscript. */
export const test: Builtin = (walk, shell, { words, cause }) => {
  for (const [index, word] of words.entries()) if (words[index - 1] === "-v") reckonSubscript(walk, shell, word, cause);
  const closed = words[0] === "[" && words.at(-1) === "]";
  return withStatus(
    shell,
    closed || words[0] === "test" ? comparison(walk, words.slice(1, closed ? -1 : undefined)) : undefined,
  );
};
