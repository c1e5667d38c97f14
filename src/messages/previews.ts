import { isMcpTool } from "../calls/mcp-call.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import type { Settings } from "../config/settings.ts";
import { clip, plural } from "../text/display.ts";
import { asObject, type JsonObject, stringAt } from "../util/json.ts";

const countLines = (text = ""): string => plural(text ? text.split("\n").length : 0, "line");

/** A short description of a tool's input, for the message of an ask. */
export function previewOf({ name, input }: ToolCall, settings: Settings): string {
  const path = stringAt(input, "path");
  switch (name) {
    case "read":
      return `for ${[`path '${path}'`, ...["offset", "limit"].filter((key) => key in input).map((key) => `${key} ${input[key]}`)].join(", ")}`;
    case "write": {
      const content = stringAt(input, "content") ?? "";
      return `for '${path}' (${countLines(content)}, ${plural(content.length, "character")})`;
    }
    case "edit":
      return `for '${path}' (${previewEdits(input)})`;
    case "grep":
    case "find":
    case "ls":
      return previewSearch(input, settings.toolTextSummaryMaxLength ?? 80);
    default:
      if (isMcpTool(name))
        return previewArguments(
          name === "mcp" ? asObject(input.arguments ?? (input.args && { args: input.args })) : input,
        );
      return `with input ${clip(JSON.stringify(input), settings.toolInputPreviewMaxLength ?? 200)}`;
  }
}

function previewEdits(input: JsonObject): string {
  const all = Array.isArray(input.edits) ? input.edits.map(asObject) : [input];
  const [first = {}] = all;
  return `${plural(all.length, "replacement")}; the first replaces ${countLines(stringAt(first, "oldText"))} with ${countLines(stringAt(first, "newText"))}`;
}

function previewSearch(input: JsonObject, width: number): string {
  const parts = ["pattern", "glob"]
    .filter((key) => stringAt(input, key))
    .map((key) => `${key} '${clip(stringAt(input, key) ?? "", width)}'`);
  const path = stringAt(input, "path");
  return `for ${[...parts, path ? `path '${path}'` : "current working directory"].join(", ")}`;
}

function previewArguments(input: JsonObject): string {
  const shown = Object.entries(input).map(
    ([key, value]) => `${key}: ${JSON.stringify(typeof value === "string" ? clip(value, 60) : value)}`,
  );
  return shown.length ? `with ${clip(shown.join(", "), 160)}` : "";
}
