import type { Cause } from "../../effects/effect.ts";
import { holdsListing, isArbitrary, isKnown, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { withStatus } from "../alternatives.ts";
import { RESERVED_WORDS } from "../reserved-words.ts";
import type { Shell } from "../shell.ts";
import type { Walk } from "../walk.ts";
import type { Builtin } from "./builtin.ts";

const LETTERS: Record<string, string> = { f: "noglob", P: "physical", k: "keyword", H: "histexpand", B: "braceexpand" };
const FOLLOWED = new Set(
  "noglob physical dotglob nullglob nocaseglob nocasematch globstar lastpipe cdable_vars localvar_inherit".split(" "),
);

function switchOption(walk: Walk, shell: Shell, name: string, on: boolean, cause: Cause): void {
  if (FOLLOWED.has(name)) shell.switch(name, on);
  const rewrites = on
    ? name === "keyword" || name === "histexpand" || name === "xpg_echo"
    : name === "braceexpand" || name === "interactive_comments";
  if (rewrites || !isKnown(name)) walk.unknown(cause, "it changes how bash reads commands");
}

export const set: Builtin = (walk, shell, { words, cause }) => {
  const rest = words.slice(1);
  while (/^[-+][a-zA-Z]+$/.test(rest[0] ?? "")) {
    const option = rest.shift() ?? "";
    for (const letter of option.slice(1)) {
      switchOption(walk, shell, (letter === "o" ? rest.shift() : LETTERS[letter]) ?? "", option.startsWith("-"), cause);
    }
  }
  if (rest.length)
    shell.positional = [shell.positional[0] ?? "", ...(/^--?$/.test(rest[0] ?? "") ? rest.slice(1) : rest)];
  return withStatus(shell, "ok");
};

export const shopt: Builtin = (walk, shell, { words, cause }) => {
  const letters = words.filter((word) => word.startsWith("-")).join("");
  if (!/[su]/.test(letters)) shell.print(UNKNOWN_TEXT);
  else for (const name of words.slice(1)) switchOption(walk, shell, name, letters.includes("s"), cause);
  return withStatus(shell, undefined);
};

export const shift: Builtin = (_walk, shell, { words }) => {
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

export const alias: Builtin = (walk, shell, { words, cause }) => {
  for (const word of words.slice(1)) {
    const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    // An alias may replace a reserved word, which the parser has read as syntax by then.
    if (isArbitrary(name ?? word) || RESERVED_WORDS.has(name ?? ""))
      walk.unknown(cause, "it defines an alias that cannot be followed");
    else if (name) shell.aliases = new Map(shell.aliases).set(name, text);
  }
  shell.print(words.length === 1 || !words.slice(1).every((word) => word.includes("=")) ? UNKNOWN_TEXT : "");
  return withStatus(shell, "ok");
};

/** `hash -p` and `enable` change what a name runs. */
export const rebind: Builtin = (walk, shell, { words, cause }) => {
  const harmless =
    words[0] === "hash" ? !words.some((word) => /^-\w*p/.test(word) || !isKnown(word)) : words.length === 1;
  if (!harmless) walk.unknown(cause, `${words[0]} changes what a name runs`);
  shell.print(words.includes("-r") ? "" : UNKNOWN_TEXT);
  return withStatus(shell, undefined);
};
