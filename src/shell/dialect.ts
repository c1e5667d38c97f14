import type { SyntaxNode } from "unbash";
import type { Walk } from "./walk.ts";

/** Whether a builtin, or an option of one, fails in dash. */
export const onlyBashHas = (words: readonly string[]): boolean =>
  /^(?:pushd|popd|declare|typeset|let|mapfile|readarray|shopt|source|builtin)$/.test(words[0] ?? "") ||
  /^(?:printf -v|read -\w*[adnNstu]|(?:export|local|unset) -[^pv])/.test(words.slice(0, 2).join(" "));

/** Whether dash would take a command for other commands, or give it other words: `((a))` runs `a` there. */
export function readsOtherwiseInSh(walk: Walk, node: SyntaxNode): boolean {
  if (node.type === "ArithmeticCommand" || node.type === "TestCommand") return true;
  if (node.type !== "Command") return false;
  const outputs = node.redirects.some(({ operator, end }) => operator.startsWith("&>") && end < node.end);
  const appends = node.prefix.some((item) => item.type === "Assignment" && (item.append || item.index));
  return outputs || appends || /\$'[^']*\\'/.test(walk.textOf(node));
}
