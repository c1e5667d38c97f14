import { Pattern } from "../../../policy/patterns/pattern.ts";
import type { Action } from "../../../policy/rule.ts";
import { ownValue } from "../../../util/json.ts";
import { FALLBACK, type ImportOrigin, isCatchAll, type RuleList, type SourceRule } from "../rule-list.ts";
import { addCommand } from "../syntax/commands.ts";
import { type Field, readJson } from "../syntax/field.ts";
import { type Agent, type Scope, WRITING_TOOLS } from "./agent.ts";
import { filesOf, pathsFromProject, unreadSources, userFolder } from "./opencode-files.ts";

interface Entry {
  readonly tool: string;
  readonly pattern: string;
  readonly action: Action;
  readonly origin: ImportOrigin;
  /** It is written as one action for the tool, and not in a map of patterns. */
  readonly isSingle?: boolean;
}

const ACTIONS: Readonly<Record<string, Action>> = { allow: "allow", ask: "ask", deny: "deny" };

/** The tools whose patterns mean here what they mean there. */
const WITH_PATTERNS: Readonly<Record<string, readonly string[]>> = {
  ...{ bash: ["bash"], read: ["read"], edit: WRITING_TOOLS, skill: ["skill"], list: ["ls"] },
  ...{ external_directory: ["external_directory"] },
};
const SURFACES: typeof WITH_PATTERNS = { ...WITH_PATTERNS, grep: ["grep"], glob: ["find"] };
/** What the hosts, and extensions of Pi, call the same tools. An ask or a deny binds those too. */
const OTHER_NAMES: typeof WITH_PATTERNS = {
  webfetch: ["WebFetch", "web_fetch"],
  websearch: ["WebSearch", "web_search", "google_web_search"],
  task: ["Agent", "Task", "spawn_agent", "invoke_agent", "subagent"],
};
const ONLY_IN_OPENCODE = /^(?:doom_loop|plan_enter|plan_exit)$/;

export const opencode: Agent = {
  title: "OpenCode",
  userFolder,
  systemFolders: ["/etc/opencode", "/Library/Application Support/opencode"],
  differences: [
    "OpenCode allows what no rule matches. Here that asks, unless it only reads or edits the project.",
    "A relative path in the user's rules starts at the working folder, and not at the repository's root.",
  ],
  read,
};

function read(scope: Scope, list: RuleList): void {
  const configs = filesOf(scope).map(readJson);
  const chosen = configs.map((one) => one.get("default_agent").optionalText()).findLast(Boolean);
  // A session that starts with a plan goes on to build it.
  const mainAgent = chosen && chosen !== "plan" ? chosen : "build";
  const agents = configs.flatMap((config) => ["agent", "agents"].flatMap((key) => config.get(key).fields()));
  const entries = [configs, agents.filter(({ key }) => key === mainAgent)].flatMap((some) => merged(some, list));
  const fromProject = pathsFromProject(scope);
  for (const entry of entries)
    addEntry(list, /^(?:read|edit)$/i.test(entry.tool) ? { ...entry, pattern: fromProject(entry.pattern) } : entry);
  for (const origin of unreadSources(scope)) list.note("left-out", origin, "Rules in this place are not read.");
  for (const field of configs.flatMap((config) => repeatsIn(config.get("permission"))))
    list.note("left-out", field.origin(field.key), "It appears twice, and OpenCode reads only the last one.");
  for (const agent of agents.filter((one) => one.key !== mainAgent && hasRules(one)))
    list.note("left-out", agent.origin(`agent.${agent.key}`), "It is for one agent. Put it in an agent file of Pi's.");
}

const hasRules = (agent: Field): boolean => ["permission", "permissions", "tools"].some((key) => agent.get(key).exists);

const repeatsIn = (parent: Field): Field[] =>
  parent.isObject ? parent.fields().flatMap((field) => (field.isRepeated ? field : repeatsIn(field))) : [];

/** A tool or a pattern that a later file repeats keeps its place. A single action replaces the tool's patterns. */
function merged(configs: readonly Field[], list: RuleList): Entry[] {
  const all = [...configs.flatMap(switchesOf), ...configs.flatMap(permissionsOf)];
  const byTool = new Map<string, Map<string, Entry>>();
  for (const entry of all) {
    const entries = (entry.isSingle ? undefined : byTool.get(entry.tool)) ?? new Map();
    byTool.set(entry.tool, entries.set(entry.pattern, entry));
  }
  const kept = new Set([...byTool.values()].flatMap((entries) => [...entries.values()]));
  for (const { origin, action } of all.filter((entry) => !kept.has(entry)))
    list.note("left-out", origin, "A later setting replaces it.", action);
  return [...kept, ...configs.flatMap(listedIn)];
}

function permissionsOf(config: Field): Entry[] {
  const permission = config.get("permission");
  const ofTool = (field: Field, tool = field.key): Entry[] =>
    field.isObject
      ? field.fields().map((one) => entryOf(one, tool, one.key))
      : [{ ...entryOf(field, tool, "*"), isSingle: true }];
  return permission.exists && !permission.isObject
    ? ofTool(permission, "*")
    : permission.fields().flatMap((field) => ofTool(field));
}

function entryOf(field: Field, tool: string, pattern: string): Entry {
  const origin = field.origin(`${tool}: ${pattern}`);
  return { tool, pattern, action: field.oneOf(ACTIONS), origin };
}

/** The older setting `tools`. */
const switchesOf = (config: Field): Entry[] =>
  config
    .get("tools")
    .fields()
    .map((field) => ({
      tool: /^(?:write|patch|multiedit)$/i.test(field.key) ? "edit" : field.key,
      pattern: "*",
      action: field.isOn() ? "allow" : "deny",
      origin: field.origin(),
      isSingle: true,
    }));

/** The list of OpenCode 2. */
const listedIn = (config: Field): Entry[] =>
  config
    .get("permissions")
    .items()
    .map((item) => {
      const tool = item.get("action").text();
      const renamed = ownValue({ shell: "bash", subagent: "task" }, tool) ?? tool;
      return entryOf(item.get("effect"), renamed, item.get("resource").optionalText() ?? "*");
    });

function addEntry(list: RuleList, { tool: written, pattern, action, origin }: Entry): void {
  const rule = list.from(origin, action, { isDefault: true });
  const tool = Object.hasOwn(SURFACES, written.toLowerCase()) ? written.toLowerCase() : written;
  const key = new Pattern(tool, "");
  const builtIn = Object.keys(SURFACES).filter((name) => key.matchesCertainly([name]));
  if (/\{(?:env|file):/.test(pattern)) return void rule.leaveOut("Only ~ and $HOME are expanded here.");
  if (tool !== written && !rule.widen("OpenCode skips a tool's name in another letter case.")) return;
  for (const name of builtIn) addForTool(rule, name, pattern);
  if (!builtIn.includes(tool)) addForOtherTools(rule, tool, pattern);
}

function addForTool(rule: SourceRule, tool: string, pattern: string): void {
  const surfaces = SURFACES[tool] ?? [];
  if (isCatchAll(pattern)) rule.addWhole(surfaces);
  else if (tool === "bash") addCommand(rule, pattern);
  else if (tool === "read" || tool === "edit") addPath(rule, surfaces, pattern);
  else if (tool in WITH_PATTERNS) rule.add(surfaces, [pattern]);
  else rule.leaveOut("Its pattern is about what is searched for, and a rule here is about the folder.");
}

/** OpenCode matches the path from the project, while a pattern here also matches the path from the root. */
function addPath(rule: SourceRule, surfaces: readonly string[], pattern: string): void {
  const why = "OpenCode matches a file by its path from the project, so this pattern matches nothing there.";
  if (/^(?:~|\$HOME)?\/\*+$/.test(pattern)) rule.leaveOut(why);
  else if (/^(?:[/~]|\$HOME)/.test(pattern) && !rule.widen(why)) return;
  else rule.add(surfaces, [rule.allows && /^\*+[^*].*\*/.test(pattern) ? `./${pattern}` : pattern]);
}

/** The tools of an MCP server are called `server_tool`. */
function addForOtherTools(rule: SourceRule, tool: string, pattern: string): void {
  if (ONLY_IN_OPENCODE.test(tool)) rule.leaveOut("Only OpenCode has this.");
  else if (/^(?:write|patch|apply_patch|multiedit)$/.test(tool)) {
    if (rule.widen('OpenCode judges that tool by its "edit" rules alone.')) addForTool(rule, "edit", pattern);
  } else if (!isCatchAll(pattern)) rule.leaveOut("A rule here is about the whole of that tool.");
  else if (isCatchAll(tool)) rule.addWhole([FALLBACK, "mcp"]);
  else if (/[_*?]/.test(tool)) rule.add(["mcp"], [tool]);
  else for (const name of [tool, ...((!rule.allows && ownValue(OTHER_NAMES, tool)) || [])]) rule.addOtherTool(name);
}
