import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";
import { MAX_COMMANDS, OverLimitError } from "./limits.ts";

const FIRST_LOOK = 64 * 1024;

/** In how many places a text could end a word or a command. The parser's work follows this, and not the length. */
export function breaksIn(text: string, breaks = /[\s;&|]+/g): number {
  let count = 0;
  while (breaks.test(text)) count++;
  return count;
}

/** A million commands take seconds to parse, so a long line is refused as soon as its start has too many. */
export function parseLine(source: string): ParsedScript {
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
