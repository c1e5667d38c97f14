import type { Cause } from "../../effects/effect.ts";
import { holdsListing, isArbitrary, isKnown, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import type { Cursor } from "../cursor.ts";
import { RESERVED_WORDS } from "../parsing.ts";
import { withStatus } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import type { Builtin } from "./builtin.ts";

const NAMES: Record<string, string> = { f: "noglob", P: "physical", k: "keyword", H: "histexpand", B: "braceexpand" };
const TRACKED_OPTIONS = new Set(
  "noglob physical dotglob nullglob nocaseglob nocasematch globstar lastpipe cdable_vars localvar_inherit".split(" "),
);

function applyOption(cursor: Cursor, shell: Shell, name: string, on: boolean, cause: Cause): void {
  if (TRACKED_OPTIONS.has(name)) shell.setOption(name, on);
  const changesParsing = on
    ? name === "keyword" || name === "histexpand" || name === "xpg_echo"
    : name === "braceexpand" || name === "interactive_comments";
  if (changesParsing || !isKnown(name)) cursor.recordUnknown(cause, "it changes how bash reads commands");
}

export const set: Builtin = (cursor, shell, { words, cause }) => {
  const rest = words.slice(1);
  while (/^[-+][a-zA-Z]+$/.test(rest[0] ?? "")) {
    const option = rest.shift() ?? "";
    for (const letter of option.slice(1)) {
      const name = letter === "o" ? rest.shift() : NAMES[letter];
      applyOption(cursor, shell, name ?? "", option.startsWith("-"), cause);
    }
  }
  if (rest.length)
    shell.positional = [shell.positional[0] ?? "", ...(/^--?$/.test(rest[0] ?? "") ? rest.slice(1) : rest)];
  return withStatus(shell, "ok");
};

export const shopt: Builtin = (cursor, shell, { words, cause }) => {
  const letters = words.filter((word) => word.startsWith("-")).join("");
  if (!/[su]/.test(letters)) shell.print(UNKNOWN_TEXT);
  else for (const name of words.slice(1)) applyOption(cursor, shell, name, letters.includes("s"), cause);
  return withStatus(shell, undefined);
};

export const shift: Builtin = (_cursor, shell, { words }) => {
  const [name = "", ...rest] = shell.positional;
  const count = /^\d+$/.test(words[1] ?? "1") ? Number(words[1] ?? 1) : undefined;
  if (rest.length === 1 && holdsListing(rest[0] ?? "")) return withStatus(shell, undefined);
  if (count === undefined || rest.slice(0, count).some((word) => word.includes(UNKNOWN_WORDS) || holdsListing(word))) {
    if (rest.length) shell.positional = [name, UNKNOWN_WORDS];
    return withStatus(shell, undefined);
  }
  if (count <= rest.length) shell.positional = [name, ...rest.slice(count)];
  return withStatus(shell, count <= rest.length ? "ok" : "failed");
};

export const alias: Builtin = (cursor, shell, { words, cause }) => {
  for (const word of words.slice(1)) {
    const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    // An alias may replace a reserved word, but the parser has already read that word as syntax.
    if (isArbitrary(name ?? word) || RESERVED_WORDS.has(name ?? ""))
      cursor.recordUnknown(cause, "it defines an alias that cannot be followed");
    else if (name) shell.aliases = new Map(shell.aliases).set(name, text);
  }
  shell.print(words.length === 1 || !words.slice(1).every((word) => word.includes("=")) ? UNKNOWN_TEXT : "");
  return withStatus(shell, "ok");
};

/** `hash -p` and `enable` change what a name runs. */
export const hashOrEnable: Builtin = (cursor, shell, { words, cause }) => {
  const harmless =
    words[0] === "hash" ? !words.some((word) => /^-\w*p/.test(word) || !isKnown(word)) : words.length === 1;
  if (!harmless) cursor.recordUnknown(cause, `${words[0]} changes what a name runs`);
  shell.print(words.includes("-r") ? "" : UNKNOWN_TEXT);
  return withStatus(shell, undefined);
};
