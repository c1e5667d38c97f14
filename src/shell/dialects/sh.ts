import type { SyntaxNode } from "unbash";
import type { Command, Cursor } from "../cursor.ts";
import type { Shell } from "../state/shell.ts";

/** Whether a builtin, or an option of one, fails in dash. */
export const isBashOnly = (words: readonly string[]): boolean =>
  /^(?:pushd|popd|declare|typeset|let|mapfile|readarray|shopt|source|builtin)$/.test(words[0] ?? "") ||
  /^(?:printf -v|read -\w*[adnNstu]|(?:export|local|unset) -[^pv])/.test(words.slice(0, 2).join(" "));

/** In dash, the assignments in front of these builtins outlast them. In zsh, those in front of `exec` do. */
export const mayKeepAssignments = ({ dialect }: Shell, { words: [name = ""] }: Command): boolean =>
  dialect !== "bash" &&
  /^(?:[:.]|break|continue|eval|exec|export|local|readonly|return|set|shift|times|trap|unset)$/.test(name);

/** Whether dash would read a command as other commands or other words. For example, `((a))` runs `a` there. */
export function parsesDifferentlyInSh(cursor: Cursor, node: SyntaxNode): boolean {
  if (node.type === "ArithmeticCommand") return !/^\s*(?:\w+\+\+|\+\+\w+)\s*$/.test(node.body);
  // Dash finds no command `[[`, and none such as `-f` after `||`. But it does act on these operators.
  if (node.type === "TestCommand") return /[\n<>;|&]/.test(cursor.textOf(node).replace(/ && | \|\| -[a-z] /g, ""));
  if (node.type !== "Command") return false;
  const splitsAtAmpersand = node.redirects.some(({ operator, end }) => operator.startsWith("&>") && end < node.end);
  const hasBashAssignment = node.prefix.some((item) => item.type === "Assignment" && (item.append || item.index));
  return splitsAtAmpersand || hasBashAssignment || /\$'[^']*\\'/.test(cursor.textOf(node));
}
