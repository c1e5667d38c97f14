import path from "node:path";
import { HOSTS, userFolderOf } from "../../../host-table.ts";
import type { Action } from "../../../policy/rule.ts";
import { ownValue } from "../../../util/json.ts";
import { putStrictestLast, type RuleList, type SourceRule } from "../rule-list.ts";
import { addCommandPrefix } from "../syntax/commands.ts";
import { readToml } from "../syntax/field.ts";
import { type Call, readStarlark, type Value } from "../syntax/starlark.ts";
import { syntaxError } from "../syntax/starlark-tokens.ts";
import { type Agent, filesIn, type Scope } from "./agent.ts";
import { addCodexConfig } from "./codex-config.ts";

const MAX_PREFIXES = 1000;
const DECISIONS: Readonly<Record<string, Action>> = { allow: "allow", prompt: "ask", forbidden: "deny", deny: "deny" };
const SHELL = /^(?:\S*[/\\])?(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?(?: |$)/;
const NOT_READ = "Only plain calls, variables and for loops are read. Write its rules by hand, above all its denies.";

/** The parameters of each function, in their order. */
const PARAMETERS: Readonly<Record<string, readonly string[]>> = {
  prefix_rule: ["pattern", "decision", "match", "not_match", "justification"],
  network_rule: ["host", "protocol", "decision", "justification"],
};

export const codex: Agent = {
  title: HOSTS.codex.title,
  userFolder: (home) => userFolderOf("codex", home),
  systemFolders: HOSTS.codex.systemFolders,
  differences: [
    "Codex runs other commands in its sandbox. Here they ask, unless they only read or edit the project.",
    "A list in a project's settings adds to the user's list here, and does not replace it.",
  ],
  read,
};

function read({ home, project }: Scope, list: RuleList): void {
  const userFolder = userFolderOf("codex", home);
  const folder = project === undefined ? userFolder : path.join(project, ".codex");
  if (project !== undefined && folder === userFolder) return;
  for (const file of filesIn(path.join(folder, "rules"), ".rules")) {
    const { calls, skipped } = readStarlark(file);
    for (const call of calls) addCall(list, call);
    for (const origin of skipped) list.note("left-out", origin, NOT_READ);
  }
  const user = readToml(path.join(userFolder, "config.toml"));
  addCodexConfig(list, project === undefined ? user : readToml(path.join(folder, "config.toml")), user);
  putStrictestLast(list, ["bash", "network"]);
}

function addCall(list: RuleList, { name, positional, named, origin }: Call): void {
  const fail = (problem: string): never => {
    throw syntaxError(origin.file, origin.line, problem);
  };
  if (name === "host_executable")
    return void list.note("left-out", origin, "An allow here covers a program by its name, or in /bin and /usr/bin.");
  const parameters = ownValue(PARAMETERS, name.toLowerCase());
  if (!parameters) return void list.note("left-out", origin, NOT_READ);
  // A misspelt `decision` would leave the default, which allows.
  const unknown = [...named.keys()].find((key) => !parameters.includes(key));
  if (unknown) fail(`${name} has no parameter '${unknown}'`);
  const argument = (key: string): Value | undefined => named.get(key) ?? positional[parameters.indexOf(key)];
  const text = (key: string, given = argument(key)): string | undefined =>
    typeof given === "object" ? fail(`'${key}' should be text`) : given;
  const action = ownValue(DECISIONS, (text("decision") ?? "allow").trim().toLowerCase());
  const details = { reason: action === "deny" ? text("justification") : undefined };
  const rule = list.from(origin, action ?? fail("'decision' should be allow, prompt or forbidden"), details);
  if (parameters.includes("host")) addHost(rule, text("host") ?? fail("'host' is missing"), text("protocol"));
  else addPrefixes(rule, choicesOf(argument("pattern")) ?? fail("'pattern' should be a list of words"));
}

/** The alternatives for each word of a command. */
function choicesOf(pattern: Value | undefined): string[][] | undefined {
  if (typeof pattern !== "object" || !pattern.length) return undefined;
  const choices = pattern.map((word) => (typeof word === "string" ? [word] : word));
  const isValid = choices.every((words) => words.length && words.every((word) => typeof word === "string"));
  return isValid ? (choices as string[][]) : undefined;
}

function addPrefixes(rule: SourceRule, choices: readonly string[][]): void {
  let prefixes: string[][] = [[]];
  for (const words of choices) {
    if (prefixes.length * words.length > MAX_PREFIXES) {
      if (!rule.widen(`It stands for more than ${MAX_PREFIXES} commands, so its last words are not matched.`)) return;
      break;
    }
    prefixes = prefixes.flatMap((start) => words.map((word) => [...start, word]));
  }
  for (const words of prefixes) addPrefix(rule, words);
}

function addPrefix(rule: SourceRule, words: readonly string[]): void {
  const prefix = words.join(" ");
  if (rule.allows && SHELL.test(prefix))
    rule.leaveOut("What a shell runs is judged here, and not the shell. Allow the commands inside.");
  else if (!words.some((word) => /\s|^$/.test(word)) || rule.widen("A word with a blank counts as two words here."))
    addCommandPrefix(rule, prefix);
}

function addHost(rule: SourceRule, host: string, protocol = ""): void {
  if (/[*?]/.test(host) && !rule.widen("Codex has no wildcard in a host.")) return;
  const port = ownValue({ https: 443, http: 80 }, protocol.toLowerCase());
  if (!rule.allows) rule.note("stricter", "It binds every port and protocol of the host.");
  rule.add(["network"], [rule.allows && port && !host.includes(":") ? `${host}:${port}` : host]);
}
