import type { Assignment } from "unbash";
import type { Cause } from "../effects/effect.ts";
import { asOneWord, isKnown, UNKNOWN_NUMBER } from "../effects/placeholders.ts";
import { changesWhatRuns, commandIn } from "../programs/variables.ts";
import { shellQuoted } from "../text/quoting.ts";
import { evaluate, finish } from "./evaluation.ts";
import { stepsFor } from "./limits.ts";
import type { Shell } from "./shell.ts";
import { UNKNOWN_ITEMS } from "./variables.ts";
import type { Walk } from "./walk.ts";
import { calculate, judgeSubscript, reckon } from "./words/arithmetic.ts";
import type { Expander } from "./words/expander.ts";

export interface Setting {
  readonly name: string;
  /** A list for an array. */
  readonly value: string | readonly string[];
  readonly append?: boolean;
  readonly subscript?: string;
}

const SETTING = /^([A-Za-z_]\w*)(?:\[(.*?)\])?(\+)?=(.*)$/s;

/** Reads `NAME=value` from a word that has been expanded already. */
export function settingIn(word: string): Setting | undefined {
  const [, name, subscript, append, value = ""] = SETTING.exec(word) ?? [];
  return name ? { name, subscript, append: Boolean(append), value: asOneWord(value) } : undefined;
}

export function settingOf(walk: Walk, shell: Shell, expander: Expander, node: Assignment): Setting {
  const { name, append, value, index } = node;
  if (value.type === "Word") return { name, append, subscript: index?.text, value: expander.assigned(value) };
  const keyed = value.elements.filter(({ text }) => /^\[.*\]\+?=/s.test(text));
  for (const element of keyed) {
    calculate(walk, shell, element.text.slice(1, element.text.search(/\]\+?=[^\]]*$|$/s)), walk.cause(element));
  }
  const items = value.elements.flatMap((element) => expander.fields(element));
  return { name, append, value: keyed.length ? UNKNOWN_ITEMS : items };
}

export function assign(walk: Walk, shell: Shell, setting: Setting, cause: Cause): void {
  const { name, subscript, value } = setting;
  walk.line.spend(stepsFor(shell.variables) + (typeof value === "string" ? 0 : value.length >> 4));
  if (subscript !== undefined) judgeSubscript(walk, shell, name, subscript, cause);
  const integer = shell.variables.get(name)?.integer;
  if (integer) reckon(walk, shell, [value].flat().join(" "), cause);
  shell.set(name, integer ? [UNKNOWN_NUMBER] : itemsAfter(shell.items(name), setting));
  heed(walk, shell, name, cause);
}

function itemsAfter(
  old: readonly string[] | undefined,
  { value, append, subscript = "0" }: Setting,
): readonly string[] {
  if (typeof value !== "string") return append ? [...(old ?? []), ...value] : value;
  // Only scalars are inherited, and whatever was appended to one is as unknown as it is.
  const items = old ?? (append ? UNKNOWN_ITEMS : []);
  const index = /^(?:0|[1-9]\d*)$/.test(subscript) ? Number(subscript) : Number.NaN;
  if (!(index <= items.length) || (index > 0 && !items.every(isKnown))) return UNKNOWN_ITEMS;
  return items.toSpliced(index, 1, append ? asOneWord(items[index] ?? "") + value : value);
}

/** Follows up the variables that bash or other programs act on. */
function heed(walk: Walk, shell: Shell, name: string, cause: Cause): void {
  const value = shell.value(name);
  if (changesWhatRuns(name, value)) shell.tamper(name);
  if (name === "GLOBIGNORE") shell.switch("dotglob", true);
  if (name === "BASH_CMDS" || name === "BASH_ALIASES") walk.unknown(cause, `${name} redefines commands`);
  if (/^(?:PS[0-4]|BASH_ENV)$/.test(name)) walk.interpreter.expand(walk, shell.fork(), value, false);
  // The other prompts only show in an interactive shell, and activation scripts build on their unknown values.
  if (/^(?:PS4|BASH_ENV)$/.test(name) && (value.includes("\\") || !isKnown(value)))
    walk.unknown(cause, `bash expands ${name} again`);
  const command = name === "BASH_ENV" && isKnown(value) ? `. ${shellQuoted(value)}` : commandIn(name, value);
  if (command === undefined || walk.entered.includes(`${name}=${value}`)) return;
  const inner = walk.inNewShell().with({ excused: "all", entered: [...walk.entered, `${name}=${value}`] });
  finish(inner, evaluate(inner, shell.child({ dialect: name === "BASH_ENV" ? "bash" : "sh" }), command, cause), cause);
}
