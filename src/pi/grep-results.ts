import type { ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { locateToolPath } from "../calls/tool-path.ts";
import type { EvaluationContext } from "../engine/context.ts";
import { mayShowFile } from "../gate/queries.ts";
import { gateMessage } from "../messages/refusals.ts";
import { joinPath } from "../paths/notation.ts";
import { messageOf } from "../text/display.ts";
import { stringAt } from "../util/json.ts";
import { memoise } from "../util/memoise.ts";
import { printedNames } from "./grep-names.ts";

/** A match is `path:12: text` and a context line is `path-12- text`. */
const LINE_NUMBER = /([:-])\d+\1(?= |$)/g;
const MAX_NAMED = 10;

export type FilteredResult = Pick<ToolResultEvent, "content" | "details"> | undefined;

/** Removes the lines of restricted files from the `grep` tool's result. It never throws, or Pi would show them all. */
export function filterGrepResult(event: ToolResultEvent, newContext: () => EvaluationContext): FilteredResult {
  try {
    return withoutRestrictedLines(event, newContext());
  } catch (error) {
    const text = gateMessage(`The result is withheld, because checking it failed: ${messageOf(error)}`);
    return { content: [{ type: "text", text }], details: {} };
  }
}

function withoutRestrictedLines({ input, content }: ToolResultEvent, context: EvaluationContext): FilteredResult {
  const { real, found } = locateToolPath(stringAt(input, "path") || ".", context.paths);
  const isOneFile = found !== "folder";
  const filesNamed = memoise(isOneFile ? (): string[] => [real] : printedNames(real, context.paths));
  const withheld = new Set<string>();
  const isRestricted = memoise((file: string): boolean => !mayShowFile(context, file, isOneFile));
  // A path can itself look as if it held a line number, so every way to split a line counts.
  const mayShow = (line: string): boolean => {
    const names = [...line.matchAll(LINE_NUMBER)].map(({ index }) => line.slice(0, index));
    const onDisk = names.filter((name) => filesNamed(name).length);
    // A file that we cannot find, because its name holds a line break or is not UTF-8, is judged by what is printed.
    const name = onDisk.length
      ? onDisk.find((one) => filesNamed(one).some(isRestricted))
      : names.find((one) => isRestricted(joinPath(real, one)));
    if (name !== undefined) withheld.add(name);
    return name === undefined;
  };
  const parts = content.map((part) =>
    part.type === "text" ? { ...part, text: part.text.split("\n").filter(mayShow).join("\n") } : part,
  );
  const names = [...[...withheld].slice(0, MAX_NAMED), ...(withheld.size > MAX_NAMED ? ["…"] : [])].join(", ");
  if (!names) return undefined;
  const text = gateMessage(`Lines from files that the rules restrict are left out: ${names}`);
  // The details of a truncated result hold its text once more, so they are dropped.
  return { content: [...parts, { type: "text", text }], details: {} };
}
