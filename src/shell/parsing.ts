import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";
import { MAX_COMMANDS, MAX_NESTING, OverLimitError, STEPS_PER_REPEAT, stepsForText } from "./limits.ts";

export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  "if then else elif fi for while until do done case esac select function time coproc in { } ! [[".split(" "),
);

const MAX_RESCANNED_LENGTH = 3e8;
const MAX_HERE_DOCUMENTS = 10_000;
const FIRST_PREFIX_LENGTH = 64 * 1024;

/** `pattern` must have the `g` flag. */
export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/**
 * The parser takes quadratic time on two things that bash itself refuses. It scans the rest of the text again for each
 * unclosed substitution, and all the here-documents of a line again for each of them.
 */
function rejectSlowToParse(text: string): void {
  if (text.length < MAX_NESTING) return;
  if (countMatches(text, /\$\{/g) > MAX_NESTING) rejectDeepNesting(text, /\$\{|(\})/g);
  const opened = countMatches(text, /[$<>]\(/g);
  // A `case` pattern also ends in `)`, which closes no substitution.
  const closed = opened && countMatches(text, /\)/g) - countMatches(text, /\bcase \S{1,99} in\b/g);
  const maxOpen = Math.min(MAX_NESTING, Math.floor(Math.sqrt(MAX_RESCANNED_LENGTH / text.length)));
  if (Math.min(opened, opened - closed) > maxOpen)
    throw new OverLimitError(`${maxOpen} substitutions that are left open`);
  if (opened > MAX_NESTING) rejectDeepNesting(text, /[$<>]\(|(\))/g);
  const lines = text.length > MAX_HERE_DOCUMENTS ? text.split("\n") : [];
  if (lines.some((line) => line.length > MAX_HERE_DOCUMENTS && countMatches(line, /<</g) > MAX_HERE_DOCUMENTS))
    throw new OverLimitError(`${MAX_HERE_DOCUMENTS} here-documents in a line`);
}

/**
 * The parser scans the inside of `${…}` or `$(…)` again at each level, so the depth is checked before parsing. `marks`
 * matches both ends, and captures the closing one.
 */
function rejectDeepNesting(text: string, marks: RegExp): void {
  let depth = 0;
  for (const [, closer] of text.matchAll(marks)) {
    depth = Math.max(0, depth + (closer ? -1 : 1));
    if (depth > MAX_NESTING) throw new OverLimitError(`${MAX_NESTING} levels of nesting`);
  }
}

/** The parser's work depends more on the number of words and commands than on the length. */
export const stepsToParse = (text: string): number =>
  STEPS_PER_REPEAT + stepsForText(text) + (countMatches(text, /[\s;&|]+/g) >> 1);

export function parseCode(text: string): ParsedScript {
  rejectSlowToParse(text);
  return parse(text);
}

/** A million commands take seconds to parse, so a long line is refused as soon as its start has too many. */
export function parseLine(source: string): ParsedScript {
  rejectSlowToParse(source);
  for (let end = FIRST_PREFIX_LENGTH; end < source.length; end *= 2) {
    const start = source.slice(0, end);
    if (countMatches(start, /[\n;&|]+/g) > MAX_COMMANDS && countCommands(parse(start)) > MAX_COMMANDS + 1)
      throw new OverLimitError(`${MAX_COMMANDS} commands in a line`);
  }
  return parse(source);
}

/** Commands in substitutions are not counted, because they are parsed later. */
function countCommands(script: ParsedScript): number {
  let count = 0;
  const nodes: SyntaxNode[] = [script];
  for (let node = nodes.pop(); node; node = nodes.pop()) {
    if (node.type === "Command") count++;
    else if (node.type !== "Word" && node.type !== "HereDoc") forEachChild(node, (child) => void nodes.push(child));
  }
  return count;
}
