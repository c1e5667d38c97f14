import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";
import { MAX_COMMANDS, MAX_NESTING, OverLimitError, STEPS_PER_REPEAT, stepsForText } from "./limits.ts";

const MAX_RESCANNED = 3e8;
const MAX_DOCUMENTS = 10_000;
const FIRST_LOOK = 64 * 1024;

/** In how many places a text could end a word or a command. The parser's work follows this, and not the length. */
export function breaksIn(text: string, breaks = /[\s;&|]+/g): number {
  let count = 0;
  while (breaks.test(text)) count++;
  return count;
}

/**
 * The parser is quadratic in two things that bash itself refuses: it scans the rest of the text again for each
 * substitution that is left open, and a line's here-documents again for each of them.
 */
function refuseFlaws(text: string): void {
  if (text.length < MAX_NESTING) return;
  if (breaksIn(text, /\$\{/g) > MAX_NESTING) refuseDepth(text, /\$\{|(\})/g);
  const opened = breaksIn(text, /[$<>]\(/g);
  // A pattern of a `case` takes a parenthesis too.
  const closed = opened && breaksIn(text, /\)/g) - breaksIn(text, /\bcase \S{1,99} in\b/g);
  const most = Math.min(MAX_NESTING, Math.floor(Math.sqrt(MAX_RESCANNED / text.length)));
  if (Math.min(opened, opened - closed) > most) throw new OverLimitError(`${most} substitutions that are left open`);
  if (opened > MAX_NESTING) refuseDepth(text, /[$<>]\(|(\))/g);
  const lines = text.length > MAX_DOCUMENTS ? text.split("\n") : [];
  if (lines.some((line) => line.length > MAX_DOCUMENTS && breaksIn(line, /<</g) > MAX_DOCUMENTS))
    throw new OverLimitError(`${MAX_DOCUMENTS} here-documents in a line`);
}

/**
 * Each level of `${…}` or `$(…)` scans all that is inside it, so the depth is looked at before the parser goes down.
 * `marks` matches both ends, and captures the closing one.
 */
function refuseDepth(text: string, marks: RegExp): void {
  let depth = 0;
  for (const [, closer] of text.matchAll(marks)) {
    depth = Math.max(0, depth + (closer ? -1 : 1));
    if (depth > MAX_NESTING) throw new OverLimitError(`${MAX_NESTING} levels of nesting`);
  }
}

export const stepsToParse = (text: string): number => STEPS_PER_REPEAT + stepsForText(text) + (breaksIn(text) >> 1);

export function parseCode(text: string): ParsedScript {
  refuseFlaws(text);
  return parse(text);
}

/** A million commands take seconds to parse, so a long line is refused as soon as its start has too many. */
export function parseLine(source: string): ParsedScript {
  refuseFlaws(source);
  for (let end = FIRST_LOOK; end < source.length; end *= 2) {
    const start = source.slice(0, end);
    if (breaksIn(start, /[\n;&|]+/g) > MAX_COMMANDS && commandsIn(parse(start)) > MAX_COMMANDS + 1)
      throw new OverLimitError(`${MAX_COMMANDS} commands in a line`);
  }
  return parse(source);
}

/** Without those in substitutions, which are parsed later. */
function commandsIn(script: ParsedScript): number {
  let count = 0;
  const nodes: SyntaxNode[] = [script];
  for (let node = nodes.pop(); node; node = nodes.pop()) {
    if (node.type === "Command") count++;
    else if (node.type !== "Word" && node.type !== "HereDoc") forEachChild(node, (child) => void nodes.push(child));
  }
  return count;
}
