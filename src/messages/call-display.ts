import type { Request } from "../calls/request.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import { locateToolPath } from "../calls/tool-path.ts";
import type { McpUse } from "../effects/effect.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { fromHome } from "../text/display.ts";
import { asObject, type JsonObject, stringAt } from "../util/json.ts";
import type { Question, Subject } from "./question.ts";

/** A larger file is not read for a diff. */
const MAX_OLD_BYTES = 256 * 1024;

/** The whole call as the dialog shows it. `formatted` is another extension's description of the input. */
export function displayCall(
  { call, skill }: Request,
  evaluation: Evaluation,
  formatted: string | undefined,
): Pick<Question, "title" | "subject" | "outside"> {
  const { command, reasons, confined, outside, isRunning } = evaluation;
  if (!call) return { title: "Allow this skill?", subject: { kind: "lines", lines: [`/skill:${skill}`] } };
  if (command !== undefined) {
    const marks = reasons.flatMap(({ verdict, result }) => (verdict === "ask" && result.effect.cause.span) || []);
    const place = (confined && " in the sandbox") ?? (outside && " outside the sandbox") ?? "";
    return {
      title: isRunning ? "Allow this running command to connect?" : `Allow this command${place}?`,
      outside: outside?.why,
      subject: { kind: "command", text: command, marks },
    };
  }
  const use = reasons.map(({ result }) => result.effect).find((effect) => effect.kind === "mcp");
  if (use) return { title: "Allow this MCP call?", subject: { kind: "lines", lines: mcpLines(call, use) } };
  if (call.name === "write" || call.name === "edit")
    return { title: `Allow this ${call.name}?`, subject: changesOf(call, evaluation) };
  const lines = [`tool: ${call.name}`, ...(formatted ? [formatted] : []), ...fieldLines(call.input)];
  return { title: call.name === "read" ? "Allow this read?" : "Allow this call?", subject: { kind: "lines", lines } };
}

/** Text of several lines, such as a script, is shown as its lines. */
const fieldLines = (input: JsonObject): string[] =>
  Object.entries(input).map(([key, value]) =>
    typeof value === "string" && value.includes("\n")
      ? `${key}:\n${value.replace(/^/gm, "  │ ")}`
      : `${key}: ${JSON.stringify(value)}`,
  );

function mcpLines({ name, input }: ToolCall, { server, names: [target = name] }: McpUse): string[] {
  const tool = server && target.startsWith(`${server}_`) ? target.slice(server.length + 1) : target;
  const given = fieldLines(input).map((line) => line.replace(/^/gm, "  "));
  return [`server: ${server ?? "unknown"}`, `tool: ${tool}`, `arguments:${given.length ? "" : " none"}`, ...given];
}

function changesOf({ name, input }: ToolCall, { paths }: Evaluation): Subject {
  const given = stringAt(input, "path") ?? "";
  const path = fromHome(given, paths.home);
  if (name === "edit") {
    const edits = Array.isArray(input.edits) ? input.edits.map(asObject) : [input];
    const changes = edits.map((edit) => ({
      before: stringAt(edit, "oldText") ?? "",
      after: stringAt(edit, "newText") ?? "",
    }));
    return { kind: "changes", heading: path, changes };
  }
  const { real, found } = locateToolPath(given, paths);
  const old = paths.disk.readBytes(real, MAX_OLD_BYTES + 1);
  const before = old && old.length <= MAX_OLD_BYTES && !old.includes(0) ? old.toString() : undefined;
  const note = before === undefined ? " (replaces a file that is not shown)" : "";
  const changes = [{ before: before ?? "", after: stringAt(input, "content") ?? "" }];
  return { kind: "changes", heading: path + (found ? note : " (new file)"), changes };
}
