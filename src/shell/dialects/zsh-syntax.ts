import type { Command, HereDoc, Pipeline, Redirection, SyntaxNode } from "unbash";
import { BUILTINS } from "../builtins/index.ts";
import type { Cursor } from "../cursor.ts";
import type { Shell } from "../state/shell.ts";
import { isZshCommand } from "./zsh-builtins.ts";

/** Zsh calls functions with these names by itself. */
const HOOKS = /^(?:chpwd|precmd|preexec|periodic|command_not_found_handler|zsh\w+|TRAP\w+)$/;

const isOrdinaryFunction = (name: string): boolean =>
  /^[A-Za-z_][\w-]*$/.test(name) && !HOOKS.test(name) && !isZshCommand(name);

/** Whether zsh parses and runs a node as bash does. Its words, and the nodes inside it, are tested by themselves. */
export function isNodeAlike(cursor: Cursor, node: SyntaxNode): boolean {
  switch (node.type) {
    case "Command":
      return isCommandAlike(cursor, node) && areRedirectionsAlike(cursor, node.redirects);
    case "Redirected":
      return areRedirectionsAlike(cursor, node.redirects);
    case "Statement":
      return !node.background || cursor.source[node.end] !== "!";
    case "Pipeline":
      return isPipelineAlike(node);
    case "Function":
      return node.body.type !== "Redirected" && isOrdinaryFunction(node.name.text);
    case "Case":
      return node.items.every(({ terminator }) => terminator !== ";;&");
    case "For":
      return /^[A-Za-z_]\w*$/.test(node.name.text);
    default:
      return /^(?:Script|CompoundList|AndOr|Subshell|BraceGroup|If|While|Arithmetic\w+|TestCommand)$/.test(node.type);
  }
}

function isCommandAlike({ source }: Cursor, { name, prefix, suffix, pos, end }: Command): boolean {
  const assignments = [...prefix, ...suffix].filter((item) => item.type === "Assignment");
  if (assignments.some(({ index, value }) => index || value.type === "ArrayValue")) return false;
  // Zsh needs no blank after `{` or `>!`, and has more forms of assignment, such as `1=x`.
  if (name) return !/^(?:[{!%]|[^'"$`/]*=)/.test(name.text);
  // Redirections without a command run `cat` or a pager, except in `$(<file)`.
  return assignments.length > 0 || (prefix.length === 1 && /^\$\(<[^<>&].*\)$/s.test(source.slice(pos - 2, end + 1)));
}

function descriptorsOf({ descriptor, operator }: Redirection): number[] {
  if (descriptor) return [descriptor.type === "FileDescriptor" ? descriptor.value : Number.NaN];
  if (operator.startsWith("&")) return [1, 2];
  return [operator.startsWith("<") ? 0 : 1];
}

/** If a descriptor is redirected twice, zsh uses both files and bash the last. */
function areRedirectionsAlike(cursor: Cursor, redirections: readonly Redirection[]): boolean {
  const descriptors = redirections.flatMap(descriptorsOf);
  const outputs = descriptors.filter((one) => one !== 2);
  return (
    descriptors.every((one) => one < 10) &&
    new Set(outputs).size === outputs.length &&
    redirections.every((one) => isRedirectionAlike(cursor, one))
  );
}

function isRedirectionAlike({ source }: Cursor, node: Redirection): boolean {
  if (node.type === "HereDoc") return endsAlike(source, node);
  const target = node.target?.text ?? "";
  if (node.operator.endsWith("&")) return /^[\d-]$/.test(target);
  // `<1-9>` is a glob.
  return !target.startsWith("!") && !(/^\d*-\d*$/.test(target) && source[node.end] === ">");
}

function endsAlike(source: string, { delimiter, closing, body }: HereDoc): boolean {
  if (!delimiter || !closing || !/^(?:\\?[\w.-]+|'[\w .-]+'|"[\w .-]+")$/.test(delimiter.text)) return false;
  const isWholeLine = source.slice(closing.pos, closing.end + 1).trim() === delimiter.value;
  return isWholeLine && !body.text.split("\n").some((line) => line.trim() === delimiter.value);
}

/** In zsh a pipe counts as a redirection too, so a stage that has another one uses both. */
function isPipelineAlike({ commands, prefixes }: Pipeline): boolean {
  const isRedirectedTwice = commands.some((stage, index) => {
    const descriptors = "redirects" in stage ? stage.redirects.flatMap(descriptorsOf) : [];
    return (index > 0 && descriptors.includes(0)) || (index < commands.length - 1 && descriptors.includes(1));
  });
  return !isRedirectedTwice && prefixes.every((one) => one.type !== "Time" || !(one.posix ?? one.endOfOptions));
}

/** Zsh runs the last stage of a pipeline in the shell itself. That makes no difference to most programs. */
export function mayChangeShell(cursor: Cursor, shell: Shell, stage: SyntaxNode): boolean {
  if (stage.type !== "Command") return true;
  const name = stage.name?.text ?? "";
  const isProgram = /^[\w./-]+$/.test(name) && !BUILTINS.has(name) && !shell.functions.has(name);
  return !isProgram || cursor.textOf(stage).includes("$((");
}
