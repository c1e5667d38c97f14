// What Codex's `config.toml` says about files, hosts and MCP tools.
import type { Action } from "../../../policy/rule.ts";
import type { RuleList } from "../rule-list.ts";
import type { Field } from "../syntax/field.ts";
import { isOutsideProject, patternsOfGlob } from "../syntax/globs.ts";
import { allowFolder, setEditMode, WRITING_TOOLS, YOLO_ADVICE } from "./agent.ts";

type Access = "read" | "write" | "deny";
type Mode = "read" | "write" | "all";

interface PathEntry {
  readonly field: Field;
  readonly path: string;
  readonly access: Access;
}

const ACCESSES: Readonly<Record<string, Access>> = { read: "read", write: "write", deny: "deny", none: "deny" };
const PROJECT = /^:(?:workspace|project)_roots$/;
const MODES: Readonly<Record<string, Mode>> = {
  "read-only": "read",
  "workspace-write": "write",
  "danger-full-access": "all",
};
const BUILT_IN: typeof MODES = { ":read-only": "read", ":workspace": "write", ":danger-full-access": "all" };

/** A project's config may choose a profile that the user's defines, or add to the one that the user's chooses. */
export function addCodexConfig(list: RuleList, config: Field, user: Field): void {
  const own = config.get("default_permissions");
  const { names, builtIn } = chainOf(own.exists ? own : user.get("default_permissions"), [config, user]);
  const sources = own.exists && config !== user ? [user, config] : [config];
  const profiles = names.flatMap((name) => sources.map((one) => one.get("permissions", name)));
  const entries = profiles.flatMap((profile) => profile.get("filesystem").fields().flatMap(entriesOf));
  const writesProject = entries.some(({ path, access }) => access === "write" && /^[./]$/.test(path));
  const mode = config.get("sandbox_mode");
  if (mode.exists) addMode(list, mode, mode.oneOf(MODES));
  // A profile that builds on none of Codex's own writes only where it says.
  else if (own.exists) addMode(list, own, builtIn?.oneOf(BUILT_IN) ?? (writesProject ? "write" : "read"));
  for (const item of config.get("sandbox_workspace_write", "writable_roots").items()) allowFolder(list, item, "edit");
  addPaths(list, entries);
  for (const profile of profiles) addProfile(list, profile);
  for (const profile of config.get("permissions").fields())
    if (!names.includes(profile.key))
      list.note("left-out", profile.origin(`permissions.${profile.key}`), "default_permissions does not choose it.");
  for (const server of config.get("mcp_servers").fields()) addServer(list, server);
}

/** The chosen profile and those that it extends, the weakest first, and the one of Codex's own that they build on. */
function chainOf(chosen: Field, configs: readonly Field[]): { names: string[]; builtIn?: Field } {
  const names: string[] = [];
  let next: Field | undefined = chosen;
  while (next?.exists && !next.text().startsWith(":")) {
    const name: string = next.text();
    const tables = configs.map((config) => config.get("permissions", name)).filter(({ exists }) => exists);
    if (!tables.length || names.includes(name)) next.fail("names a profile that is missing or extends itself");
    names.unshift(name);
    next = tables.map((table) => table.get("extends")).find(({ exists }) => exists);
  }
  return { names, builtIn: next?.exists ? next : undefined };
}

function addMode(list: RuleList, field: Field, mode: Mode): void {
  if (mode === "all") list.note("left-out", field.origin(), YOLO_ADVICE);
  if (mode === "read") setEditMode(list, field.origin(), "ask");
}

/** The longer path wins, and between equals a deny, and then a write. */
function addPaths(list: RuleList, entries: readonly PathEntry[]): void {
  const rank = ({ access }: PathEntry): number => ["read", "write", "deny"].indexOf(access);
  for (const entry of entries.toSorted((one, other) => one.path.length - other.path.length || rank(one) - rank(other)))
    addPath(list, entry);
}

function addProfile(list: RuleList, profile: Field): void {
  for (const root of profile.get("workspace_roots").fields())
    if (root.isOn())
      list.note("left-out", root.origin(), "There is one project here. Allow other folders under external_directory.");
  for (const domain of profile.get("network", "domains").fields()) {
    const rule = list.from(domain.origin(), domain.oneOf<Action>({ allow: "allow", deny: "deny" }));
    const [, apex] = /^\*\*\.(.+)/.exec(domain.key) ?? [];
    rule.add(["network"], apex ? [apex, `*.${apex}`] : [domain.key]);
  }
}

function entriesOf(field: Field): PathEntry[] {
  if (field.key === "glob_scan_max_depth") return [];
  const root = field.key
    .replace(PROJECT, ".")
    .replace(/^:root$/, "/")
    .replace(/^:slash_tmp$/, "/tmp");
  if (!field.isObject) return [{ field, path: root, access: field.oneOf(ACCESSES) }];
  const beneath = ({ key }: Field): string => (key === "." ? root : `${root}/${key}`);
  return field.fields().map((inner) => ({ field: inner, path: beneath(inner), access: inner.oneOf(ACCESSES) }));
}

function addPath(list: RuleList, { field, path, access }: PathEntry): void {
  if (path.startsWith(":")) return void list.note("left-out", field.origin(), "No pattern here stands for that.");
  const add = (action: Action, ...surfaces: string[]): void => {
    const rule = list.from(field.origin(), action);
    rule.add(surfaces, patternsOfGlob(rule, path));
  };
  const isOutside = isOutsideProject(path);
  // A deny of a folder around the project, such as `~`, is not meant for the project.
  if (access === "deny" && /^[/~]\/?$/.test(path)) add("deny", "external_directory_read", "external_directory_write");
  else if (access === "deny") add("deny", "path");
  else {
    if (isOutside) add("allow", "external_directory_read");
    add(access === "write" ? "allow" : "deny", ...(isOutside ? ["external_directory_write"] : WRITING_TOOLS));
  }
}

function addServer(list: RuleList, server: Field): void {
  const add = (field: Field, action: Action, tool: string): void => {
    const rule = list.from(field.origin(), action);
    if (!/[*?]/.test(server.key + tool.replace(/^\*$/, "")) || rule.widen("Its * or ? is a wildcard here."))
      rule.add(["mcp"], [`${server.key}:${tool}`]);
  };
  const actionOf = (mode: Field): Action => (mode.optionalText()?.toLowerCase() === "approve" ? "allow" : "ask");
  if (server.get("enabled").isOn() === false) return void add(server.get("enabled"), "deny", "*");
  const usual = server.get("default_tools_approval_mode");
  const enabled = server.get("enabled_tools");
  if (enabled.exists) add(enabled, "deny", "*");
  else if (usual.exists) add(usual, actionOf(usual), "*");
  for (const tool of enabled.items()) add(tool, actionOf(usual), tool.text());
  for (const tool of server.get("tools").fields()) {
    const mode = tool.get("approval_mode");
    if (mode.exists && (!enabled.exists || enabled.texts().includes(tool.key))) add(mode, actionOf(mode), tool.key);
  }
  for (const tool of server.get("disabled_tools").items()) add(tool, "deny", tool.text());
}
