// One rule of Claude Code's, such as `Bash(git:*)` or `mcp__wiki`.

import { Pattern } from "../../../policy/patterns/pattern.ts";
import { ownValue } from "../../../util/json.ts";
import { FALLBACK, type SourceRule } from "../rule-list.ts";
import { addCommand } from "../syntax/commands.ts";
import { patternsOfGlob } from "../syntax/globs.ts";
import { allowPaths, READING_TOOLS, WRITING_TOOLS } from "./agent.ts";

type AddSpecifier = (rule: SourceRule, specifier: string, root: string) => void;

interface Tool {
  /** For a rule that names the tool alone. */
  readonly surfaces: readonly string[];
  readonly addSpecifier: AddSpecifier;
}

const RULE = /^([\w*.:-]+)\s*(?:\((.*)\))?$/s;
const WRITING: Tool = { surfaces: ["edit"], addSpecifier: unconsulted("edit") };

const TOOLS: Readonly<Record<string, Tool>> = {
  Bash: { surfaces: ["bash"], addSpecifier: (rule, text) => withCommand(rule, text, (one) => addCommand(rule, one)) },
  PowerShell: {
    surfaces: ["powershell"],
    addSpecifier: (rule, text) => withCommand(rule, text, (one) => rule.add(["powershell"], [one])),
  },
  Read: { surfaces: ["read"], addSpecifier: (...args) => addPath("read", ...args) },
  Edit: { surfaces: ["edit"], addSpecifier: (...args) => addPath("edit", ...args) },
  Write: { ...WRITING, surfaces: ["write"] },
  MultiEdit: WRITING,
  NotebookEdit: WRITING,
  Grep: { surfaces: ["grep"], addSpecifier: unconsulted("read") },
  Glob: { surfaces: ["find"], addSpecifier: unconsulted("read") },
  LS: { surfaces: ["ls"], addSpecifier: unconsulted("read") },
  Skill: { surfaces: ["skill"], addSpecifier: addSkill },
  WebFetch: { surfaces: ["WebFetch"], addSpecifier: addHost },
};

/** `root` is where a path that starts with one slash begins. */
export function addClaudeRule(rule: SourceRule, text: string, root: string): void {
  const [, written, inside = ""] = RULE.exec(text) ?? [];
  if (written === undefined)
    return void rule.leaveOut("It is neither Tool nor Tool(text), so Claude Code skips it too.");
  const name = Object.keys(TOOLS).find((one) => one.toLowerCase() === written.toLowerCase()) ?? written;
  const isMisspelt = name !== written || /^(?!mcp__)[Mm][Cc][Pp]__/.test(name);
  if (isMisspelt && !rule.widen("Claude Code skips a tool's name in another letter case.")) return;
  const specifier = inside.replace(/\\([()\\])/g, "$1").trim();
  const tool = ownValue(TOOLS, name);
  if (specifier && specifier !== "*") return void (tool?.addSpecifier ?? leaveOutSpecifier)(rule, specifier, root);
  if (/^mcp__/i.test(name)) addMcp(rule, name);
  else if (name.includes("*")) addToolGlob(rule, name);
  else addWholeTool(rule, name, tool);
}

function leaveOutSpecifier(rule: SourceRule): void {
  const advice = rule.allows ? "" : ` To restrict all of the tool, give its name the action "${rule.action}".`;
  rule.leaveOut(`A rule here is about the whole of that tool.${advice}`);
}

function addWholeTool(rule: SourceRule, name: string, tool: Tool | undefined): void {
  const isPartOfEdit = name === "MultiEdit" || name === "NotebookEdit";
  if (isPartOfEdit) return void rule.leaveOut('That tool is judged by the "edit" rules, which are about every edit.');
  if (tool) rule.addWhole(tool.surfaces);
  else rule.addOtherTool(name);
  if (name === "Read" && rule.allows) rule.addWhole(["external_directory_read"]);
  // Claude Code changes no file that it may not read.
  if ((name === "Read" && rule.action === "deny") || (name === "Edit" && !rule.allows)) rule.addWhole(WRITING_TOOLS);
  if (name !== "Edit" && name !== "Write") return;
  if (rule.allows) rule.note("stricter", "Outside the project, it still asks.");
  // An ask under `write` does not bind `touch`.
  if (rule.action === "ask") rule.addAsIs(["bash"], ["@edits"], true);
}

function addToolGlob(rule: SourceRule, glob: string): void {
  if (rule.allows)
    return void rule.leaveOut("Claude Code allows no tools by a wildcard, except those of one MCP server.");
  const matches = (name: string): boolean => new Pattern(glob, "").matchesCertainly([name]);
  for (const [name, { surfaces }] of Object.entries(TOOLS)) if (matches(name)) rule.addWhole(surfaces);
  rule.addWhole(glob === "*" ? [FALLBACK, "mcp", ...READING_TOOLS] : [glob]);
}

function addMcp(rule: SourceRule, name: string): void {
  const [, server = "", tool = "*"] = /^mcp__(.*?)(?:__(.+))?$/is.exec(name) ?? [];
  if (!server || (rule.allows && server.includes("*"))) rule.leaveOut("It names no one server.");
  else rule.add(["mcp"], [`${server}:${tool}`]);
}

/** A final `:*` makes the rest a prefix that is taken as it is. Elsewhere `*` is a wildcard, unless it is escaped. */
function withCommand(rule: SourceRule, specifier: string, add: (pattern: string) => void): void {
  const prefix = specifier.endsWith(":*") ? specifier.slice(0, -2).trimEnd() : undefined;
  const hasLiteral = prefix === undefined ? /\?|\\\*/.test(specifier) : /[*?]/.test(prefix);
  if (hasLiteral && !rule.widen("Its * or ? is a wildcard here, and cannot be escaped.")) return;
  add(prefix === undefined ? specifier.replaceAll("\\*", "*") : prefix && `${prefix} *`);
}

function addPath(access: "read" | "edit", rule: SourceRule, specifier: string, root: string): void {
  if (specifier.startsWith("!"))
    return void rule.leaveOut("An exception is not carried over, so the rule holds for it too.");
  if (/^\.\.\//.test(specifier) && !rule.widen("Claude Code matches nothing above the project by ../.")) return;
  const isRooted = /^\/(?!\/)/.test(specifier);
  if (isRooted && root !== ".")
    rule.note("remark", `One slash starts at ${root} in the user's settings. Two start at the root of the disk.`);
  const glob = isRooted ? root + specifier : specifier.replace(/^\/\//, "/");
  // An allow of `dir/**` or `./name` holds at the top of the project alone.
  const anyDepth = !isRooted && !(rule.allows && /\/./.test(specifier));
  const patterns = patternsOfGlob(rule, glob, { anyDepth });
  if (rule.allows) allowPaths(rule, patterns, access);
  else if (access === "edit") rule.add(["path_write"], patterns);
  else rule.add([rule.action === "deny" ? "path" : "path_read"], patterns);
}

function unconsulted(access: "read" | "edit"): AddSpecifier {
  return (rule, specifier, root) => {
    if (rule.widen("Claude Code ignores a path on this tool, and heeds only Read(…) and Edit(…)."))
      addPath(access, rule, specifier, root);
  };
}

function addSkill(rule: SourceRule, specifier: string): void {
  const [, name = "", rest = ""] = /^\/?(\S*?)((?::\*|\s.*)?)$/s.exec(specifier) ?? [];
  const isExact = /^(?:[ :]\*)?$/.test(rest) && !name.includes("?");
  if (isExact || rule.widen("A rule here is about a skill's name, and not its arguments."))
    rule.add(["skill"], rest === ":*" ? [name, `${name}:*`] : [name]);
}

function addHost(rule: SourceRule, specifier: string): void {
  const [, host] = /^domain:\s*(\S+)$/i.exec(specifier) ?? [];
  if (!host) return void rule.leaveOut("It does not name a host with domain:, so Claude Code skips it too.");
  rule.add(["network"], [host]);
  if (!rule.allows) rule.note("stricter", "It binds commands that name the host too.");
}
