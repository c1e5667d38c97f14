import { expand } from "brace-expansion";
import { parse, type Word, type WordPart } from "unbash";
import { MAX_BRACE_WORDS, MAX_VALUE_LENGTH } from "../limits.ts";

/**
 * Bash expands braces before any other expansion, so the results are parsed again. Quoted and expanded parts are hidden
 * from the brace library meanwhile. Returns `undefined` if the results are too many or do not parse.
 */
export function expandBraces(word: Word): { source: string; words: Word[] } | undefined {
  const hidden: string[] = [];
  const hide = (text: string): string => `\0${hidden.push(text) - 1}\0`;
  const mask = (part: WordPart): string => {
    if (part.type === "BraceExpansion" && part.parts) return `{${part.parts.map(mask).join("")}}`;
    const canExpand =
      part.type === "Literal" || part.type === "BraceExpansion" || (part.type === "Glob" && !/["'`$]/.test(part.text));
    return canExpand ? part.text.replace(/\\.|\$/gs, hide) : hide(part.text);
  };
  const maskSecrets = (word.parts ?? []).map(mask).join("");
  if (maskSecrets.length > MAX_BRACE_WORDS * 10) return undefined;
  const results = expand(maskSecrets, { max: MAX_BRACE_WORDS });
  if (results.length >= MAX_BRACE_WORDS || results.length * word.text.length > MAX_VALUE_LENGTH) return undefined;
  const texts = results
    .filter(Boolean)
    .map((text) => text.replace(/^#/, "\\#").replace(/\0(\d+)\0/g, (_, index) => hidden[index] ?? ""));
  const source = `: ${texts.join(" ")}`;
  const { commands, errors } = parse(source);
  const command = commands[0]?.command;
  if (errors?.length || commands.length !== 1 || command?.type !== "Command") return undefined;
  const words = command.args.filter((argument) => argument.type === "Word");
  return words.length === texts.length ? { source, words } : undefined;
}

/** Whether bash may expand quoted braces. It takes a `"` in backquotes or `${…}` for the end of the outer quotes. */
export function mayExpandQuotedBraces({ text, parts = [] }: Word): boolean {
  const start = text.search(/(?<!\$)\{/);
  if (start < 0 || !/,|\.\./.test(text.slice(start))) return false;
  return parts
    .flatMap((part) => (part.type === "DoubleQuoted" || part.type === "LocaleString" ? part.parts : []))
    .some((inner) => /^(?:`|\$\{)/.test(inner.text) && inner.text.includes('"'));
}
