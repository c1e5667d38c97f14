import type { ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { locateToolPath } from "../calls/tool-path.ts";
import type { EvaluationContext } from "../engine/context.ts";
import { mayShowFile } from "../gate/queries.ts";
import { gateMessage } from "../messages/refusals.ts";
import { joinPath } from "../paths/notation.ts";
import { messageOf } from "../text/display.ts";
import { stringAt } from "../util/json.ts";

/** A match is `path:12: text` and a context line is `path-12- text`. */
const LINE_NUMBER = /([:-])\d+\1(?= |$)/g;
const MAX_NAMED = 10;

export type FilteredResult = Pick<ToolResultEvent, "content" | "details"> | undefined;

/** Removes from the grep tool's result the lines of files that may not be shown. It never throws, as Pi would then show all. */
export function filterGrepResult(
  { input, content }: ToolResultEvent,
  openContext: () => EvaluationContext,
): FilteredResult {
  try {
    const filter = new GrepFilter(openContext(), stringAt(input, "path") || ".");
    const parts = content.map((part) => (part.type === "text" ? { ...part, text: filter.apply(part.text) } : part));
    const notice = filter.notice();
    // The details of a truncated result hold its text once more.
    return notice ? { content: [...parts, { type: "text", text: notice }], details: {} } : undefined;
  } catch (error) {
    const text = gateMessage(`The result is withheld, because checking it failed: ${messageOf(error)}`);
    return { content: [{ type: "text", text }], details: {} };
  }
}

class GrepFilter {
  readonly #context: EvaluationContext;
  readonly #root: string;
  readonly #oneFile: boolean;
  readonly #withheld = new Map<string, boolean>();

  constructor(context: EvaluationContext, searched: string) {
    const { real, found } = locateToolPath(searched, context.paths);
    this.#context = context;
    this.#root = real;
    this.#oneFile = found !== "folder";
  }

  /** A path can itself look like it has a line number in it, so every way to split a line counts. */
  apply(output: string): string {
    const shows = (line: string): boolean =>
      ![...line.matchAll(LINE_NUMBER)].some(({ index }) => this.#withholds(line.slice(0, index)));
    return output.split("\n").filter(shows).join("\n");
  }

  notice(): string | undefined {
    const names = [...this.#withheld].filter(([, withheld]) => withheld).map(([name]) => name);
    const listed = [...names.slice(0, MAX_NAMED), ...(names.length > MAX_NAMED ? ["…"] : [])].join(", ");
    return listed ? gateMessage(`Lines from files that the rules restrict are left out: ${listed}`) : undefined;
  }

  #withholds(name: string): boolean {
    if (!this.#withheld.has(name)) {
      const file = this.#oneFile ? this.#root : joinPath(this.#root, name);
      this.#withheld.set(
        name,
        this.#context.paths.find(file) === "file" && !mayShowFile(this.#context, file, this.#oneFile),
      );
    }
    return this.#withheld.get(name) ?? true;
  }
}
