import { isDeepStrictEqual } from "node:util";
import { plainValue } from "../../config/formats/node.ts";
import { asObject } from "../../util/json.ts";
import type { HookEntry } from "./hook-entry.ts";
import type { InstalledHook } from "./host-setup.ts";
import { appendAt, removeAt, replaceAt } from "./json-edits.ts";
import { parseSettings, readSettings, startedWith } from "./settings-file.ts";

/** The settings with exactly one hook of ours. It stays put or goes last, because Codex trusts hooks by position. */
export function withHook(entry: HookEntry, given: string): string {
  const { event, group } = entry;
  const settings = readForEditing(entry, given);
  const text = startedWith(given, "{}\n");
  if (settings.hooks === undefined) return appendAt(text, [], { [event]: [group] }, "hooks");
  if (asObject(settings.hooks)[event] === undefined) return appendAt(text, ["hooks"], [group], event);
  const [first, ...others] = entry.findIn(settings);
  if (!first) return appendAt(text, ["hooks", event], group);
  if (others.length || !first.alone) return withHook(entry, withoutHandler(entry, text, others.at(-1) ?? first));
  const present = entry.groupsIn(settings)[first.group];
  return isDeepStrictEqual(JSON.parse(JSON.stringify(present)), group)
    ? text
    : replaceAt(text, ["hooks", event, first.group], group);
}

export function withoutHook(entry: HookEntry, text: string): string {
  const last = entry.findIn(readForEditing(entry, text)).at(-1);
  return last ? withoutHook(entry, withoutHandler(entry, text, last)) : text;
}

/** Also removes any group, list or object that would be left empty. */
function withoutHandler(entry: HookEntry, text: string, installed: InstalledHook): string {
  const settings = readSettings(entry.file, text);
  const list = ["hooks", entry.event];
  if (!installed.alone) return removeAt(text, [...list, installed.group, "hooks", installed.index]);
  if (entry.groupsIn(settings).length > 1) return removeAt(text, [...list, installed.group]);
  return removeAt(text, Object.keys(asObject(settings.hooks)).length > 1 ? list : ["hooks"]);
}

/** Throws where an edit could lose something, or change a part that the host does not read. */
function readForEditing({ file, event }: HookEntry, text: string): ReturnType<typeof readSettings> {
  const settings = readSettings(file, text);
  let { entries } = parseSettings(text).node ?? {};
  for (const key of ["hooks", event]) {
    const [first, second] = entries?.filter((one) => one.key === key) ?? [];
    if (second) throw new Error(`${file}:${second.line}: '${key}' appears twice.`);
    const fits = key === "hooks" ? first?.node.entries : first && Array.isArray(plainValue(first.node));
    if (first && !fits)
      throw new Error(`${file}:${first.line}: '${key}' is not ${key === "hooks" ? "an object" : "a list"}.`);
    entries = first?.node.entries;
  }
  return settings;
}
