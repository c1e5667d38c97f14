import * as v from "valibot";
import type { Declaration } from "../programs/declarations.ts";
import { programNamed } from "../programs/index.ts";
import { didYouMean, suggestFix } from "../text/suggestion.ts";
import { type ConfigNode, type Entry, type Mistake, plainValue } from "./formats/node.ts";

const setting = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const key = v.optional(v.pipe(v.string(), v.length(1)));

const SHELL_TOOL = v.object({
  commandArgument: v.pipe(v.string(), v.minLength(1)),
  workdirArgument: v.optional(v.string()),
});

const direction = v.picklist(["read", "write"]);
const EFFECTS = v.union([direction, v.array(direction)]);
const DECLARATION: v.GenericSchema<Declaration> = v.strictObject({
  effects: v.optional(EFFECTS),
  unlessOption: v.optional(v.union([v.string(), v.array(v.string())])),
  readOnly: v.optional(v.boolean()),
  wrapper: v.optional(v.boolean()),
  subcommands: v.optional(v.record(v.string(), v.union([EFFECTS, v.lazy(() => DECLARATION)]))),
});

/** Every key of a config file except `permission`. The JSON Schema is made from this. */
export const SETTINGS = v.object({
  $schema: setting(v.string(), "The schema that editors check this file against."),
  version: setting(v.literal(1), "The version of this format."),
  extends: setting(
    v.union([v.string(), v.array(v.string())]),
    "A preset (read-only, standard or open) or a file, or a list of them, that this config adds to.",
  ),
  locked: setting(
    v.boolean(),
    "No other file can lift the denies and specific asks of this one, or the settings by which it restricts.",
  ),
  yoloMode: setting(v.boolean(), "Allow what would ask. Denies stay."),
  sandbox: setting(
    v.boolean(),
    "Confine commands to the policy, so that unlisted ones run unasked. It needs Linux and bubblewrap.",
  ),
  permissionReviewLog: setting(v.boolean(), "Write the review log. On by default."),
  logAllowed: setting(v.boolean(), "Also log the calls that a rule simply allows."),
  logMaxBytes: setting(count, "The size at which a log starts a new file. 5 MB by default."),
  logMaxFiles: setting(count, "How many old files of a log are kept. 3 by default, and any number with logMaxDays."),
  logMaxDays: setting(count, "Start a new log file each day, and delete those that are older than this."),
  debugLog: setting(v.boolean(), "Write the debug log."),
  reviewLogFieldMaxWidth: setting(count, "Characters of a text that the logs keep. 1000 by default."),
  toolInputPreviewMaxLength: setting(count, "Characters of a tool's input that a prompt shows. 200 by default."),
  toolTextSummaryMaxLength: setting(count, "Characters of a search pattern that a prompt shows. 80 by default."),
  piInfrastructureReadPaths: setting(
    v.array(v.string()),
    "More outside folders or patterns that the reading tools may use.",
  ),
  shellTools: setting(v.record(v.string(), SHELL_TOOL), "Tools that run shell commands, and are judged like bash."),
  commandEffects: setting(
    v.record(v.pipe(v.string(), v.regex(/^[^\s/*]+$/, "Expected a program's bare name")), DECLARATION),
    "What your own programs do to their operands, and which of them only read or wrap another command.",
  ),
  authorizerChain: setting(v.array(v.string()), "Registered reviewers that see an ask before the person does."),
  authorizerTrust: setting(
    v.record(v.string(), v.array(v.picklist(["path", "external_directory"]))),
    "The path surfaces on which a reviewer may allow.",
  ),
  promptTimeoutMs: setting(count, "Deny a prompt that has no answer after this long."),
  forwardingTimeoutMs: setting(count, "Deny a subagent's ask that has no answer after this long, its wait included."),
  doublePressToConfirm: setting(v.boolean(), "In the dialog, a choice's key must be pressed twice. On by default."),
  promptNotifications: setting(
    v.array(v.picklist(["bell", "osc9", "osc777"])),
    "How the terminal is told of a prompt.",
  ),
  promptMaxRows: setting(count, "Rows of the dialog's scrolling body, at most. 24 by default."),
  promptFieldMaxWidth: setting(count, "Characters of an open part that the dialog's list shows. 400 by default."),
  permissionDialogKeys: setting(
    v.object({
      approve: key,
      approveSession: key,
      approveSessionBoth: key,
      approveAlways: key,
      deny: key,
      denyWithReason: key,
    }),
    "The keys of the dialog's choices. By default y, s, none, a, n and r.",
  ),
});

export type ShellTool = v.InferOutput<typeof SHELL_TOOL>;
export type Settings = v.InferOutput<typeof SETTINGS>;

export const LOG_SWITCHES = ["permissionReviewLog", "logAllowed", "debugLog"] as const;
export const LOG_LIMITS = ["reviewLogFieldMaxWidth", "logMaxBytes", "logMaxFiles", "logMaxDays"] as const;

/** For as long as the limits are not known, no old file of a log is deleted. */
export const KEEP_ALL_LOGS: Settings = { logMaxFiles: Number.POSITIVE_INFINITY, logMaxDays: undefined };

/**
 * What still counts of a file that does not parse. Without these, a shell tool would escape the `bash` denies, a lock
 * would open, and the log would miss calls. The sandbox only stays on if it is locked.
 */
export function settingsOfBrokenFile(settings: Settings): Settings {
  const names = [
    "shellTools",
    "locked",
    ...[...LOG_SWITCHES, "sandbox" as const].filter((name) => settings[name]),
  ] as const;
  return Object.fromEntries(names.flatMap((name) => (name in settings ? [[name, settings[name]]] : [])));
}

const KEYS = [...Object.keys(SETTINGS.entries), "permission"];

/** An invalid setting is reported and left out, and the others still count. */
export function readSettings(entries: readonly Entry[], report: (mistake: Mistake) => void): Settings {
  const settings: Settings = {};
  for (const { key: name, line, node } of entries.filter((entry) => entry.key !== "permission")) {
    if (!KEYS.includes(name)) {
      report(unknownKey({ key: name, line, node }));
      continue;
    }
    const result = v.safeParse(SETTINGS, { [name]: plainValue(node) });
    const [issue] = result.issues ?? [];
    if (issue) report(invalidValue(name, line, issue));
    Object.assign(settings, issue ? salvage(name, node) : result.output);
    if (!issue && name === "commandEffects")
      settings.commandEffects = withoutKnown(settings.commandEffects, node, report);
  }
  return settings;
}

const unknownKey = ({ key: name, line, node }: Entry): Mistake => ({
  line,
  kind: "unknown-key",
  message: `Unrecognized config key '${name}'.${didYouMean(name, KEYS)}`,
  fix: suggestFix(
    name,
    KEYS,
    node.entries ? 'Move it into "permission" if it holds rules, or remove it.' : "Remove it.",
  ),
});

const invalidValue = (name: string, line: number, issue: v.BaseIssue<unknown>): Mistake => ({
  line,
  kind: "invalid-value",
  message: `Invalid config value at '${v.getDotPath(issue) ?? name}': ${issue.message}. ${name === "locked" ? "It counts as true" : "It is ignored"}.`,
  fix: `Give it a value that fits${issue.expected ? ` (${issue.expected})` : ""}, or remove it.`,
});

/** What an invalid setting counts as, where ignoring it would loosen the rules. */
function salvage(name: string, node: ConfigNode): Settings {
  if (name === "locked") return { locked: true };
  return name === "shellTools" ? { shellTools: salvageShellTools(node) } : {};
}

/** A mistake must not let a shell tool escape the `bash` rules, so the commands of an invalid one count as unknown. */
function salvageShellTools({ entries = [] }: ConfigNode): Settings["shellTools"] {
  const toolOf = (node: ConfigNode): ShellTool => {
    const result = v.safeParse(SHELL_TOOL, plainValue(node));
    return result.success ? result.output : { commandArgument: "" };
  };
  return Object.fromEntries(entries.map((entry) => [entry.key, toolOf(entry.node)]));
}

/** The program table knows better what a reader or a wrapper does. */
function withoutKnown(
  declared: Settings["commandEffects"] = {},
  { entries = [] }: ConfigNode,
  report: (mistake: Mistake) => void,
): Settings["commandEffects"] {
  const known = entries.filter(({ key: name }) => {
    const { readOnly, subcommands, wrapperKind } = programNamed(name);
    return (readOnly && !subcommands) || wrapperKind === "wrapper";
  });
  for (const { key: name, line } of known) {
    const message = `The gate already knows what '${name}' does, so its entry in 'commandEffects' is ignored.`;
    report({ line, kind: "invalid-value", message, fix: "Remove it." });
  }
  return Object.fromEntries(Object.entries(declared).filter(([name]) => !known.some((entry) => entry.key === name)));
}

/** A stronger tier's value replaces a weaker one's, except that shell tools and declared programs merge by name. */
export function mergeSettings(all: readonly Settings[]): Settings {
  const byName = (name: "shellTools" | "commandEffects"): object => Object.assign({}, ...all.map((one) => one[name]));
  return Object.assign({}, ...all, { shellTools: byName("shellTools"), commandEffects: byName("commandEffects") });
}
