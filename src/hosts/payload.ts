import path from "node:path";
import { messageOf } from "../text/display.ts";
import { asObject, stringAt } from "../util/json.ts";
import type { Payload } from "./adapter.ts";

/** Throws, with the cause, unless the text describes a tool call at one of the host's events. */
export function parsePayload(text: string, title: string, events: readonly string[]): Payload {
  const fields = asObject(parseJson(text));
  const field = (key: string): string => {
    const value = stringAt(fields, key);
    if (!value) throw new Error(`the payload needs "${key}", as text`);
    return value;
  };
  const [event, cwd, tool] = [field("hook_event_name"), field("cwd"), field("tool_name")];
  if (!events.includes(event))
    throw new Error(`the hook for ${title} answers ${events.join(" and ")}, and not ${event}`);
  if (!path.isAbsolute(cwd)) throw new Error('the payload\'s "cwd" is not an absolute path');
  return { event, cwd, tool, input: asObject(fields.tool_input), fields };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`the payload is not JSON (${messageOf(error)})`);
  }
}
