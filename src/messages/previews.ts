import { isMcpTool } from "../calls/mcp-call.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import type { Settings } from "../config/settings.ts";
import { clipped, counted } from "../text/display.ts";
import { asObject, type JsonObject, stringAt } from "../util/json.ts";

const lines = (text = ""): string => counted(text ? text.split("\n").length : 0, "line");

/** A short account of a tool's input, for a prompt. */
export function previewOf({ name, input }: ToolCall, settings: Settings): string {
  const path = stringAt(input, "path");
  switch (name) {
    case "read":
      return `for ${[`path '${path}'`, ...["offset", "limit"].filter((key) => key in input).map((key) => `${key} ${input[key]}`)].join(", ")}`;
    case "write": {
      const content = stringAt(input, "content") ?? "";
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
        return pairs(name === "mcp" ? asObject(input.arguments ?? (input.args && { args: input.args })) : input);
      return `with input ${clipped(JSON.stringify(input), settings.toolInputPreviewMaxLength ?? 200)}`;
  }
}

function edits(input: JsonObject): string {
  const all = Array.isArray(input.edits) ? input.edits.map(asObject) : [input];
  const [first = {}] = all;
  return `${counted(all.length, "replacement")}; the first replaces ${lines(stringAt(first, "oldText"))} with ${lines(stringAt(first, "newText"))}`;
}

function search(input: JsonObject, width: number): string {
  const parts = ["pattern", "glob"]
    .filter((key) => stringAt(input, key))
    .map((key) => `${key} '${clipped(stringAt(input, key) ?? "", width)}'`);
  const path = stringAt(input, "path");
  return `for ${[...parts, path ? `path '${path}'` : "current working directory"].join(", ")}`;
}

function pairs(input: JsonObject): string {
  const shown = Object.entries(input).map(
    ([key, value]) => `${key}: ${JSON.stringify(typeof value === "string" ? clipped(value, 60) : value)}`,
  );
  return shown.length ? `with ${clipped(shown.join(", "), 160)}` : "";
}
