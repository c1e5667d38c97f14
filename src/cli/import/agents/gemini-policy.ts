// One `[[rule]]` of Gemini CLI's policy files.
import type { Action } from "../../../policy/rule.ts";
import type { RuleList, SourceRule } from "../rule-list.ts";
import { addCommand, addCommandPrefix } from "../syntax/commands.ts";
import type { Field } from "../syntax/field.ts";
import { approximate } from "../syntax/regex.ts";
import { addGeminiTool, surfaceOfTool } from "./gemini-tools.ts";

/** Rules are added from the lowest priority to the highest. */
export interface RankedRule {
  readonly priority: number;
  add(list: RuleList): void;
}

/** The priority of `tools.allowed`, which is the highest that an allow in a project's settings has. */
export const ALLOWED_PRIORITY = 300;

const DECISIONS: Readonly<Record<string, Action>> = { allow: "allow", ask_user: "ask", deny: "deny" };
const CONDITIONS = ["toolName", "mcpName", "commandPrefix", "commandRegex", "argsPattern"];
const OTHER_KEYS = /^(?:decision|priority|deny_?Message|modes|interactive|allow_?[RC]\w+|name|description)$/i;
/** The start of an expression for the JSON of a tool's arguments, up to the value of the one that we judge. */
const ARGUMENT = /^(?:\\x00|\.\*)?\\?"(command|file_path|dir_path|name)\\?"(?:\\s\*)?\\?:(?:\\s\*)?\\?"/;

export function readPolicyRule(table: Field, isLoaded: boolean): RankedRule {
  const action = table.get("decision").oneOf(DECISIONS);
  const { value: priority = 0 } = table.get("priority");
  if (typeof priority !== "number") return table.get("priority").fail("should be a number");
  const conditions = table.fields().filter(({ key }) => !OTHER_KEYS.test(key));
  const shown = conditions.filter(({ value }) => conditions.length === 1 || value !== "run_shell_command");
  const origin = table.origin(
    shown.map(({ key, value }) => `${key} = ${JSON.stringify(value)}`).join(", ") || "[[rule]]",
  );
  const reason = (table.get("denyMessage").optionalText() ?? table.get("deny_message").optionalText()) || undefined;
  return {
    priority,
    add(list) {
      const rule = list.from(origin, action, {
        reason: action === "deny" ? reason : undefined,
        isDefault: priority < ALLOWED_PRIORITY,
      });
      const why = whyNoCounterpart(table);
      if (why) return void rule.leaveOut(why);
      if (!isLoaded && !rule.widen("Gemini CLI does not load a project's policy files.")) return;
      const isComplete = table.get("priority").exists && table.get("toolName").exists;
      if (isComplete || rule.widen("Gemini CLI refuses a rule without toolName or priority."))
        addConditions(rule, table);
    },
  };
}

function whyNoCounterpart(table: Field): string | undefined {
  const modes = table.get("modes").texts();
  if (modes.length && !modes.some((mode) => mode.toLowerCase() === "default"))
    return "It does not apply in Gemini CLI's default mode.";
  if (table.get("interactive").isOn() === false) return "It applies only when nobody can be asked.";
  const isKnown = ({ key }: Field): boolean =>
    OTHER_KEYS.test(key) || CONDITIONS.some((one) => one.toLowerCase() === key.toLowerCase());
  const other = table.fields().find((field) => !isKnown(field));
  return other && `No rule here has a condition like ${other.key}.`;
}

function addConditions(rule: SourceRule, table: Field): void {
  const [ofCommand, ofArguments, server] = ["commandRegex", "argsPattern", "mcpName"].map((key) =>
    table
      .get(key)
      .optionalText()
      ?.replace(/^\.\*$/, ""),
  );
  const prefix = table.get("commandPrefix");
  const prefixes = prefix.value === "" ? [] : prefix.texts();
  const tools = table.get("toolName").exists ? table.get("toolName").texts() : ["*"];
  if (prefixes.length || ofCommand) return void addCommands(rule, tools, prefixes, ofCommand ?? "");
  for (const tool of tools)
    if (ofArguments) addArguments(rule, server ? undefined : tool, ofArguments);
    else addGeminiTool(rule, tool, server);
}

function addCommands(
  rule: SourceRule,
  tools: readonly string[],
  prefixes: readonly string[],
  expression: string,
): void {
  if (!tools.some((tool) => tool === "*" || surfaceOfTool(tool) === "bash"))
    rule.leaveOut("It is about the command of a tool that is not the shell.");
  else if (prefixes.length)
    for (const prefix of prefixes) addCommandPrefix(rule.shownAs(`commandPrefix = ${JSON.stringify(prefix)}`), prefix);
  else addExpression(rule, "bash", expression);
}

/** The expression is searched for in the JSON of all arguments. */
function addArguments(rule: SourceRule, tool: string | undefined, expression: string): void {
  const surfaces = tool === "*" ? ["bash", "path"] : [surfaceOfTool(tool ?? "") ?? []].flat();
  const [start = "", key] = ARGUMENT.exec(expression) ?? [];
  const fitting = surfaces.filter((surface) => !key || (key === "command") === (surface === "bash"));
  if (!fitting.length || (!key && /":/.test(expression.replaceAll("\\", ""))))
    return void rule.leaveOut("No rule here is about those arguments.");
  if (rule.allows && key !== "command") return void rule.leaveOut("An allow needs a plain command or path here.");
  for (const surface of fitting)
    addExpression(rule, surface, key ? expression.slice(start.length) : `.*(?:${expression})`);
}

function addExpression(rule: SourceRule, surface: string, expression: string): void {
  const { patterns, isExact } = approximate(expression);
  if (patterns.some((pattern) => pattern.replace(/[*? ]/g, "").length < 2))
    return void rule.leaveOut("No pattern with * and ? comes near its regular expression.");
  if (!isExact && !rule.widen("No pattern with * and ? is exactly like its regular expression.")) return;
  if (surface === "bash") for (const pattern of patterns) addCommand(rule, pattern);
  else rule.add([surface], patterns);
}
