import { isPrefixWithColon } from "../../config/misshapen-rules.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { hostPatternOf } from "../../policy/patterns/host-pattern.ts";
import { restricts } from "../../policy/rule.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { programNamed } from "../../programs/index.ts";
import { type Finding, findingAt, isClass, isUserRule, quoteRule, type UserRule } from "./finding.ts";
import { type Advice, checkForeignPattern, checkRootedPath } from "./other-agents.ts";
import { type ProbeRunner, sampleOf } from "./probe-runner.ts";

const BRACES: Advice = ["braces are text here, and not a list", "Write a rule for each item."];
const USUAL_FOLDER = /[^*]\/$|(?:^|[/*])(?:\.(?:git|ssh|aws|azure|gnupg|kube|config|cache)|node_modules)$/;
const USUAL_FILE = /\.[^/]*$|file$|\/[A-Z]+$|^\/(?:etc|dev|proc)\/|\/s?bin\/[^/]+$/;

/** Finds the patterns that are written in a syntax which the gate does not have. */
export function findUnmatchable(section: Section, runner: ProbeRunner, paths: PathContext): Finding[] {
  const surface = section.key.text;
  const patterns = SURFACES.get(surface)?.patterns;
  return section.rules.filter(isUserRule).flatMap((rule) => {
    let advice = checkAnyPattern(rule.pattern.text) ?? checkForeignPattern(rule.pattern.text, surface, patterns);
    if (patterns === "command") advice ??= checkOperators(rule, section, runner) ?? checkCommand(rule.pattern.text);
    if (patterns === "path") advice ??= checkPath(rule, surface) ?? checkRootedPath(rule.pattern.text, paths);
    if (patterns === "host") advice ??= checkHost(rule);
    if (!advice) return [];
    const [why, fix] = advice;
    const message =
      patterns === "command" && restricts(rule) && isPrefixWithColon(rule.pattern.text)
        ? `${quoteRule(rule)} is in Claude Code's form. It restricts, but no other rule can make an exception to it.`
        : `${quoteRule(rule)} does not match what it is written for: ${why}.`;
    return findingAt(rule, surface, { kind: "never-matches", message, fix });
  });
}

function checkAnyPattern(text: string): Advice {
  // A blank at the end was probably meant to be followed by arguments.
  const trimmed = /[^*\s]\s+$/.test(text) ? `${text.trim()} *` : text.trim() || "*";
  if (/^\s|^$|[^\\]\s$/.test(text))
    return ["a blank at its start or end, or no text at all, counts", `Write ${JSON.stringify(trimmed)}.`];
  if (/^\^.*(?:\.[*+]|\$)/.test(text))
    return ["it is not a regular expression: only * and ? are wildcards", "Write it with * and ?."];
  return undefined;
}

function checkOperators(rule: UserRule, { rules }: Section, runner: ProbeRunner): Advice {
  const unquoted = rule.pattern.text.replace(/\\.|"[^"]*"|'[^']*'/g, "_");
  if (spansCommands(unquoted) && !takesCode(rule, runner))
    return ["each command of a line is judged by itself", "Write a rule for each command."];
  if (restricts(rule) || !unquoted.includes(" | ")) return undefined;
  // An allow for a whole pipeline makes sense only as an exception to a rule that may restrict pipelines.
  if (rules.filter(restricts).some(({ pattern }) => pattern?.text.includes("|") || pattern?.commandClass))
    return undefined;
  return ["an allow is for one command of a pipeline", "Write a rule for each command."];
}

/** Whether `;`, `&&` or `||` joins commands in the text. In `*; drop table*` the semicolon belongs to SQL. */
function spansCommands(text: string): boolean {
  const [, next] = /; *([\w-]+|\*$)/.exec(text) ?? [];
  return /&&|\|\|/.test(text) || (next !== undefined && (!text.startsWith("*") || Boolean(programNamed(next).names)));
}

/** Whether the program takes code as an argument. In `ssh host * && *` the operator may be part of that argument. */
function takesCode({ pattern }: UserRule, runner: ProbeRunner): boolean {
  const [first] = runner.runsOf(sampleOf(pattern));
  return !first || first.opaque || /^(?:\w*sh|eval|watch|su)$/.test(first.words[0] ?? "");
}

function checkCommand(text: string): Advice {
  if (/^[<>|]+$/.test(text))
    return ["a pattern matches a whole redirection or pipeline, and not its operator", `Write "*${text}*".`];
  if (/^\w+=[^\s"']* +[a-z*]/i.test(text) && !text.includes("*="))
    return [
      "assignments in front of a command are not matched",
      "Remove it, or leave out the assignment if the rule is to hold whatever the variable is.",
    ];
  return /^[\w -]+ \{[\w-]+(?:,[\w-]+)+\}(?: \*)?$/.test(text) ? BRACES : undefined;
}

function checkPath({ pattern: { text, pathClass } }: UserRule, surface: string): Advice {
  if (/\{[^{}]*,[^{}]*\}/.test(text)) return BRACES;
  if (/^\$(?!HOME\b|\{HOME\})[{A-Z]/.test(text)) return ["no variable but $HOME is expanded", "Write the path out."];
  if (pathClass === "runs-later" && /(?:^|_)read$|^(?:grep|find|ls)$/.test(surface))
    return ["that class concerns writes only", 'Move it under "path".'];
  return undefined;
}

function checkHost(rule: UserRule): Advice {
  const { text } = rule.pattern;
  const { host, port, hasPath } = hostPatternOf(text);
  if (/[{,\s]/.test(text)) return ["a pattern is one host, and not a list", "Write a rule for each host."];
  if (port !== undefined && !/^[\d*?]+$/.test(port))
    return ["its port is not a number", `Write "${host}:443" or "${host}".`];
  const effect = restricts(rule) ? "it restricts the whole host" : "it allows nothing";
  return hasPath
    ? [`a pattern is a host without a path, so ${effect}`, `Write "${host}${port ? `:${port}` : ""}".`]
    : undefined;
}

/** Finds the rules that name a folder without `/*`, and so match nothing in it. */
export function findFoldersWithoutStar({ key, rules }: Section, paths: PathContext): Finding[] {
  const surface = key.text;
  // The tools grep, find and ls are given the folder itself.
  if (SURFACES.get(surface)?.patterns !== "path" || /^(?:grep|find|ls)$/.test(surface)) return [];
  const withStar = new Set(rules.flatMap(({ pattern }) => /^(.*?)\/?\*{1,2}$/s.exec(pattern?.text ?? "")?.[1] ?? []));
  return rules.filter(isUserRule).flatMap((rule) => {
    const folder = rule.pattern.text.replace(/\/+$/, "");
    const coversContents = withStar.has(folder) || (restricts(rule) && folder !== rule.pattern.text);
    const isFolder = isClass(rule.pattern) || coversContents ? "no" : namesFolder(rule, surface, paths);
    if (isFolder === "no") return [];
    const message = `${quoteRule(rule)} does not match anything beneath that path.`;
    const start = isFolder === "yes" ? "For the files in the folder" : "If it is a folder";
    const fix = `${start}, add ${JSON.stringify(`${folder}/*`)}: "${rule.action}" beside it.`;
    return findingAt(rule, surface, { kind: "folder-without-star", message, fix });
  });
}

function namesFolder(
  { pattern, action, folder }: UserRule,
  surface: string,
  paths: PathContext,
): "yes" | "likely" | "no" {
  const { text, hasWildcard, fixedStart } = pattern;
  const found = !hasWildcard && text ? paths.fileOrFolder(paths.absolute(fixedStart, folder)) : undefined;
  if (found) return found === "folder" ? "yes" : "no";
  if (USUAL_FOLDER.test(text)) return "yes";
  const allowsOutside = surface.startsWith("external_directory") && action === "allow";
  return allowsOutside && text && !hasWildcard && !USUAL_FILE.test(text) ? "likely" : "no";
}
