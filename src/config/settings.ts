import * as v from "valibot";
import { correction, suggestion } from "../text/suggestion.ts";
import { type ConfigNode, type Entry, type Mistake, plainValue } from "./formats/node.ts";

const described = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const key = v.optional(v.pipe(v.string(), v.length(1)));

const SHELL_TOOL = v.object({
  commandArgument: v.pipe(v.string(), v.minLength(1)),
  workdirArgument: v.optional(v.string()),
});

/** Every key of a config file except `permission`. The JSON Schema is made from this. */
export const SETTINGS = v.object({
  $schema: described(v.string(), "The schema that editors check this file against."),
  version: described(v.literal(1), "The version of this format."),
  extends: described(
    v.union([v.string(), v.array(v.string())]),
    "A preset (read-only, standard or open) or a file, or a list of them, that this config adds to.",
  ),
  yoloMode: described(v.boolean(), "Allow what would ask. Denies stay."),
  sandbox: described(
    v.boolean(),
    "Run unlisted commands unasked, confined to the policy. It needs Linux and bubblewrap.",
  ),
  permissionReviewLog: described(v.boolean(), "Write the review log. On by default."),
  debugLog: described(v.boolean(), "Write the debug log."),
  reviewLogFieldMaxWidth: described(count, "Characters of a text that the logs keep. 1000 by default."),
  toolInputPreviewMaxLength: described(count, "Characters of a tool's input that a prompt shows. 200 by default."),
  toolTextSummaryMaxLength: described(count, "Characters of a search pattern that a prompt shows. 80 by default."),
  piInfrastructureReadPaths: described(
    v.array(v.string()),
    "More outside folders or patterns that the reading tools may use.",
  ),
  shellTools: described(v.record(v.string(), SHELL_TOOL), "Tools that run shell commands, and are judged like bash."),
  authorizerChain: described(v.array(v.string()), "Registered reviewers that see an ask before the person does."),
  authorizerTrust: described(
    v.record(v.string(), v.array(v.picklist(["path", "external_directory"]))),
    "The path surfaces on which a reviewer may allow.",
  ),
  promptTimeoutMs: described(count, "Deny a prompt that has no answer after this long."),
  forwardingTimeoutMs: described(count, "Deny a subagent's ask that has no answer after this long, its wait included."),
  doublePressToConfirm: described(v.boolean(), "In the dialog, a choice's key must be pressed twice. On by default."),
  promptNotifications: described(
    v.array(v.picklist(["bell", "osc9", "osc777"])),
    "How the terminal is told of a prompt.",
  ),
  promptMaxRows: described(count, "Rows of the dialog's scrolling body, at most. 24 by default."),
  promptFieldMaxWidth: described(count, "Characters of an open part that the dialog's list shows. 400 by default."),
  permissionDialogKeys: described(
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

export type Settings = v.InferOutput<typeof SETTINGS>;

const KEYS = [...Object.keys(SETTINGS.entries), "permission"];

/** A setting that is wrong is reported and left out. The others hold. */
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
    else Object.assign(settings, result.output);
    if (issue && name === "shellTools") settings.shellTools = soundShellTools(node);
  }
  return settings;
}

const unknownKey = ({ key: name, line, node }: Entry): Mistake => ({
  line,
  kind: "unknown-key",
  message: `Unrecognized config key '${name}'.${suggestion(name, KEYS)}`,
  fix: correction(
    name,
    KEYS,
    node.entries ? 'Move it into "permission" if it holds rules, or remove it.' : "Remove it.",
  ),
});

const invalidValue = (name: string, line: number, issue: v.BaseIssue<unknown>): Mistake => ({
  line,
  kind: "invalid-value",
  message: `Invalid config value at '${v.getDotPath(issue) ?? name}': ${issue.message}. It is ignored.`,
  fix: `Give it a value that fits${issue.expected ? ` (${issue.expected})` : ""}, or remove it.`,
});

/** A shell tool must not escape the `bash` rules by a slip, so one that is declared wrongly runs unknown commands. */
function soundShellTools({ entries = [] }: ConfigNode): Settings["shellTools"] {
  const sound = (node: ConfigNode): v.InferOutput<typeof SHELL_TOOL> => {
    const result = v.safeParse(SHELL_TOOL, plainValue(node));
    return result.success ? result.output : { commandArgument: "" };
  };
  return Object.fromEntries(entries.map((entry) => [entry.key, sound(entry.node)]));
}

/** A stronger scope's value replaces a weaker one's, except that shell tools merge by name. */
export function mergeSettings(all: readonly Settings[]): Settings {
  return Object.assign({}, ...all, { shellTools: Object.assign({}, ...all.map(({ shellTools }) => shellTools)) });
}
