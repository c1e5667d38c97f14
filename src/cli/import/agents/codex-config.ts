// What Codex's `config.toml` says about files, hosts and MCP tools.
import type { Action } from "../../../policy/rule.ts";
import type { RuleList } from "../rule-list.ts";
import type { Field } from "../syntax/field.ts";
import { isOutsideProject, patternsOfGlob } from "../syntax/globs.ts";
import { allowFolder, setEditMode, WRITING_TOOLS, YOLO_ADVICE } from "./agent.ts";

type Access = "read" | "write" | "deny";

interface PathEntry {
  readonly field: Field;
  readonly path: string;
  readonly access: Access;
}

const ACCESSES: Readonly<Record<string, Access>> = { read: "read", write: "write", deny: "deny", none: "deny" };
const PROJECT = /^:(?:workspace|project)_roots$/;
const MAX_PROFILES = 20;

/** A project's config may choose a profile that the user's defines. */
export function addCodexConfig(list: RuleList, config: Field, user: Field): void {
  const chosen = config.get("default_permissions");
  const mode = config.get("sandbox_mode");
  const { profiles, builtIn } = profilesOf(chosen, [config, user]);
  addMode(list, mode.exists ? mode : chosen, mode.optionalText() ?? builtIn);
  for (const item of config.get("sandbox_workspace_write", "writable_roots").items()) allowFolder(list, item, "edit");
  for (const profile of profiles) addProfile(list, profile);
  for (const profile of config.get("permissions").fields())
    if (!profiles.some(({ key }) => key === profile.key))
      list.note("left-out", profile.origin(`permissions.${profile.key}`), "default_permissions does not choose it.");
  for (const server of config.get("mcp_servers").fields()) addServer(list, server);
}

/** The chosen profile and those that it extends, the weakest first. */
function profilesOf(chosen: Field, configs: readonly Field[]): { profiles: Field[]; builtIn?: string } {
  const profiles: Field[] = [];
  let next = chosen;
  while (next.exists && !next.text().startsWith(":")) {
    const name = next.text();
    const profile = configs.map((config) => config.get("permissions", name)).find(({ exists }) => exists);
    if (!profile || profiles.length > MAX_PROFILES)
      return next.fail("names a profile that is missing or extends itself");
    profiles.unshift(profile);
    next = profile.get("extends");
  }
  return { profiles, builtIn: next.optionalText()?.slice(1) };
}

function addMode(list: RuleList, field: Field, mode = ""): void {
  if (mode.toLowerCase() === "danger-full-access") list.note("left-out", field.origin(), YOLO_ADVICE);
  if (mode.toLowerCase() === "read-only") setEditMode(list, field.origin(), "ask");
}

function addProfile(list: RuleList, profile: Field): void {
  for (const root of profile.get("workspace_roots").fields())
    if (root.isOn())
      list.note("left-out", root.origin(), "There is one project here. Allow other folders under external_directory.");
  const entries = profile.get("filesystem").fields().flatMap(entriesOf);
  // The longer path wins, and between equals a deny, and then a write.
  const rank = ({ access }: PathEntry): number => ["read", "write", "deny"].indexOf(access);
  entries.sort((one, other) => one.path.length - other.path.length || rank(one) - rank(other));
  for (const entry of entries) addPath(list, entry);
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
  const add = (action: Action, ...surfaces: string[]): void => {
    const rule = list.from(field.origin(), action);
    if (path.startsWith(":")) rule.leaveOut("No pattern here stands for these folders.");
    else rule.add(surfaces, patternsOfGlob(rule, path));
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
