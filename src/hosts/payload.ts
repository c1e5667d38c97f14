import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../text/display.ts";
import { asObject, stringAt } from "../util/json.ts";
import type { Payload } from "./adapter.ts";

/** Far more than a model can write in one call. */
const MAX_MEGABYTES = 16;

/** The text on standard input. It throws as soon as that passes the limit, and reads no further. */
export function readPayload(): string {
  // The system gives memory only to the part that is filled.
  const buffer = Buffer.allocUnsafe(MAX_MEGABYTES * 1024 * 1024 + 1);
  for (let size = 0; size < buffer.length; ) {
    const count = fs.readSync(0, buffer, size, buffer.length - size, null);
    if (!count) return new TextDecoder().decode(buffer.subarray(0, size));
    size += count;
  }
  throw new Error(`the payload is larger than the limit of ${MAX_MEGABYTES} MB`);
}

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
