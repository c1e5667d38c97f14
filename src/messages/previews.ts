import { asInput, type Input, textAt } from "../util/json.ts";
import { isMcpTool } from "../calls/mcp-call.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import type { Settings } from "../config/settings.ts";
import { clipped, counted } from "../text/display.ts";

const lines = (text = ""): string => counted(text ? text.split("\n").length : 0, "line");

/** A short account of a tool's input, for a prompt. */
export function previewOf({ name, input }: ToolCall, settings: Settings): string {
  const path = textAt(input, "path");
  switch (name) {
    case "read":
      return `for ${[`path '${path}'`, ...["offset", "limit"].filter((key) => key in input).map((key) => `${key} ${input[key]}`)].join(", ")}`;
    case "write": {
      const content = textAt(input, "content") ?? "";
      return `for '${path}' (${lines(content)}, ${counted(content.length, "character")})`;
    }
    case "edit":
      return `for '${path}' (${edits(input)})`;
    case "grep":
    case "find":
    case "ls":
      return search(input, settings.toolTextSummaryMaxLength ?? 80);
    default:
      if (isMcpTool(name))
        return pairs(name === "mcp" ? asInput(input.arguments ?? (input.args && { args: input.args })) : input);
      return `with input ${clipped(JSON.stringify(input), settings.toolInputPreviewMaxLength ?? 200)}`;
  }
}

function edits(input: Input): string {
  const all = Array.isArray(input.edits) ? input.edits.map(asInput) : [input];
  const [first = {}] = all;
  return `${counted(all.length, "replacement")}; the first replaces ${lines(textAt(first, "oldText"))} with ${lines(textAt(first, "newText"))}`;
}

function search(input: Input, width: number): string {
  const parts = ["pattern", "glob"]
    .filter((key) => textAt(input, key))
    .map((key) => `${key} '${clipped(textAt(input, key) ?? "", width)}'`);
  const path = textAt(input, "path");
  return `for ${[...parts, path ? `path '${path}'` : "current working directory"].join(", ")}`;
}

function pairs(input: Input): string {
  const shown = Object.entries(input).map(
    ([key, value]) => `${key}: ${JSON.stringify(typeof value === "string" ? clipped(value, 60) : value)}`,
  );
  return shown.length ? `with ${clipped(shown.join(", "), 160)}` : "";
}
