import path from "node:path";
import { HOSTS, userFolderOf } from "../../../host-table.ts";
import { expandTilde } from "../../../paths/native.ts";
import type { Action } from "../../../policy/rule.ts";
import type { RuleList, SourceRule } from "../rule-list.ts";
import { addCommandPrefix } from "../syntax/commands.ts";
import { type Field, readJson, readToml } from "../syntax/field.ts";
import { type Agent, allowFolder, filesIn, PLAN_MODE, type Scope, setEditMode } from "./agent.ts";
import { ALLOWED_PRIORITY, type RankedRule, readPolicyRule } from "./gemini-policy.ts";
import { addGeminiTool, surfaceOfTool } from "./gemini-tools.ts";

/** The lists in `settings.json`, with the priorities that Gemini CLI gives them. */
const LISTS: readonly [path: string, action: Action, priority: number, add: typeof addTool][] = [
  ["mcp.excluded", "deny", 900, addServer],
  ["excludeMCPServers", "deny", 900, addServer],
  ["skills.disabled", "deny", 900, (rule, name) => rule.add(["skill"], [name])],
  ["tools.exclude", "deny", 400, addTool],
  ["excludeTools", "deny", 400, addTool],
  ["tools.confirmationRequired", "ask", 350, addTool],
  ["tools.allowed", "allow", ALLOWED_PRIORITY, addTool],
  ["tools.core", "allow", 250, addTool],
  ["mcp.allowed", "allow", 100, addServer],
];

const OLD_KEY = /^(?:coreTools|allowedTools|allowMCPServers|includeDirectories|autoAccept|(?:tools|mcp)\..*)$/i;
const TOOL_WITH_PREFIX = /^([\w-]+)\((.*)\)$/s;

export const gemini: Agent = {
  title: HOSTS.gemini.title,
  userFolder: (home) => userFolderOf("gemini", home),
  systemFolders: HOSTS.gemini.systemFolders,
  differences: [
    "Unless a rule says otherwise, edits in the project and commands that only read need no prompt here.",
    "A list in a project's settings adds to the user's list here, and does not replace it.",
  ],
  read,
};

function read({ home, project }: Scope, list: RuleList): void {
  const userFolder = userFolderOf("gemini", home);
  const folder = project === undefined ? userFolder : path.join(project, ".gemini");
  if (project !== undefined && folder === userFolder) return;
  const settings = readJson(path.join(folder, "settings.json"));
  const named = project === undefined ? settings.get("policyPaths").texts() : [];
  const places = named.length
    ? named.map((one) => path.resolve(expandTilde(one, home)))
    : [path.join(folder, "policies")];
  const policies = places.flatMap((place) => filesIn(place, ".toml")).map(readToml);
  addMode(list, settings);
  const rules = [
    ...policies.flatMap((file) => file.get("rule").items()).map((one) => readPolicyRule(one, project === undefined)),
    ...rulesOfSettings(settings),
  ];
  // Between equal priorities, the rule that is loaded first wins.
  for (const rule of rules.reverse().sort((one, other) => one.priority - other.priority)) rule.add(list);
  const others = policies.flatMap((file) => file.fields().filter(({ key }) => key.toLowerCase() !== "rule"));
  for (const field of [...others, ...settings.fields().filter(({ key }) => OLD_KEY.test(key))])
    list.note("left-out", field.origin(), "It is not a setting that is known here.");
}

function addMode(list: RuleList, settings: Field): void {
  const field = settings.get("general", "defaultApprovalMode");
  const mode = field.optionalText()?.toLowerCase();
  if (mode === "plan") list.note("remark", field.origin(), PLAN_MODE);
  if (mode === "plan" || mode === "default") setEditMode(list, field.origin(), "ask");
  for (const item of settings.get("context", "includeDirectories").items())
    allowFolder(list, item, mode === "auto_edit" ? "edit" : "read");
}

const ranked = (priority: number, field: Field, action: Action, add: (rule: SourceRule) => void): RankedRule => ({
  priority,
  add: (list) => add(list.from(field.origin(), action, { isDefault: priority < ALLOWED_PRIORITY })),
});

function rulesOfSettings(settings: Field): RankedRule[] {
  const fieldAt = (keys: string): Field => keys.split(".").reduce((field, key) => field.get(key), settings);
  const listed = LISTS.flatMap(([keys, action, priority, add]) =>
    fieldAt(keys)
      .items()
      .map((item) => ranked(priority, item, action, (rule) => add(rule, item.text().trim())))
      .reverse(),
  );
  const core = fieldAt("tools.core");
  const prefix = fieldAt("tools.allowed")
    .items()
    .find((item) => commandIn(item.text().trim()) !== undefined);
  const allowed = fieldAt("mcp.allowed");
  const isListed = ({ key }: Field): boolean =>
    !allowed.exists || allowed.texts().some((one) => [key, "*"].includes(one));
  return [
    ...listed,
    ...(prefix ? [denyOfTheRest(290, prefix, "run_shell_command", "every command not in tools.allowed")] : []),
    ...(core.exists ? [denyOfTheRest(240, core, "*", "every tool not in tools.core")] : []),
    ...(allowed.items().length ? [denyOfTheRest(90, allowed, "mcp_*", "every server not in mcp.allowed")] : []),
    ...settings.get("mcpServers").fields().filter(isListed).flatMap(rulesOfServer),
  ];
}

const denyOfTheRest = (priority: number, list: Field, tool: string, text: string): RankedRule =>
  ranked(priority, list, "deny", (given) => {
    const rule = given.shownAs(text);
    rule.note("remark", "Gemini CLI denies what that list does not name. Here that holds for Pi and every host.");
    addGeminiTool(rule, tool);
  });

function rulesOfServer(server: Field): RankedRule[] {
  const [trust, included, excluded] = [server.get("trust"), server.get("includeTools"), server.get("excludeTools")];
  const usual = trust.isOn() ? "allow" : "ask";
  const forTool = (priority: number, field: Field, action: Action, tool = field.text()): RankedRule =>
    ranked(priority, field, action, (rule) => addGeminiTool(rule, tool, server.key));
  return [
    ...excluded.items().map((item) => forTool(1000, item, "deny")),
    ...included.items().map((item) => forTool(200, item, usual)),
    ...(included.exists ? [forTool(200, included, "deny", "*")] : []),
    ...(trust.exists && !included.exists ? [forTool(200, trust, usual, "*")] : []),
  ];
}

function addServer(rule: SourceRule, server: string): void {
  addGeminiTool(rule, "*", server);
}

/** The `git` of `run_shell_command(git)`. */
function commandIn(entry: string): string | undefined {
  const [, tool = "", prefix] = TOOL_WITH_PREFIX.exec(entry) ?? [];
  return surfaceOfTool(tool) === "bash" ? prefix : undefined;
}

function addTool(rule: SourceRule, entry: string): void {
  const prefix = commandIn(entry);
  if (prefix === undefined) return void addGeminiTool(rule, entry);
  if (!rule.allows) rule.note("stricter", "Gemini CLI ignores a command in this list. Here it holds.");
  addCommandPrefix(rule, prefix);
}
