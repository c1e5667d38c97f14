import { isDeepStrictEqual } from "node:util";
import { plainValue } from "../../config/formats/node.ts";
import { asObject } from "../../util/json.ts";
import type { HookEntry, Installed } from "./hook-entry.ts";
import { appended, removed, replaced } from "./json-edits.ts";
import { parsedSettings, settingsIn } from "./settings-file.ts";

/** The settings with our hook, once. It keeps its place or goes last, because Codex trusts a hook by its position. */
export function withHook(entry: HookEntry, given: string): string {
  const { event, group } = entry;
  const settings = editable(entry, given);
  const text = parsedSettings(given).error?.blank ? `${given}${/[^\n\uFEFF]$/.test(given) ? "\n" : ""}{}\n` : given;
  if (settings.hooks === undefined) return appended(text, [], { [event]: [group] }, "hooks");
  if (asObject(settings.hooks)[event] === undefined) return appended(text, ["hooks"], [group], event);
  const [first, ...others] = entry.in(settings);
  if (!first) return appended(text, ["hooks", event], group);
  if (others.length || !first.alone) return withHook(entry, without(entry, text, others.at(-1) ?? first));
  const present = entry.groupsIn(settings)[first.group];
  return isDeepStrictEqual(JSON.parse(JSON.stringify(present)), group)
    ? text
    : replaced(text, ["hooks", event, first.group], group);
}

export function withoutHook(entry: HookEntry, text: string): string {
  const last = entry.in(editable(entry, text)).at(-1);
  return last ? withoutHook(entry, without(entry, text, last)) : text;
}

/** With it goes whatever would be left empty. */
function without(entry: HookEntry, text: string, installed: Installed): string {
  const settings = settingsIn(entry.file, text);
  const list = ["hooks", entry.event];
  if (!installed.alone) return removed(text, [...list, installed.group, "hooks", installed.index]);
  if (entry.groupsIn(settings).length > 1) return removed(text, [...list, installed.group]);
  return removed(text, Object.keys(asObject(settings.hooks)).length > 1 ? list : ["hooks"]);
}

/** Throws where an edit could lose something, or change a part that the host does not read. */
function editable({ file, event }: HookEntry, text: string): ReturnType<typeof settingsIn> {
  const settings = settingsIn(file, text);
  let { entries } = parsedSettings(text).node ?? {};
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
