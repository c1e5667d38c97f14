import type { SyntaxNode } from "unbash";
import { UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { BUILTINS } from "../builtins/index.ts";
import { recordEmbeddedSearch } from "../commands/embedded-search.ts";
import { runProgram } from "../commands/program.ts";
import { recordBuiltin } from "../commands/runs.ts";
import type { Command, Cursor, Interpreter } from "../cursor.ts";
import { isBashOnly, parsesDifferentlyInSh } from "../dialects/sh.ts";
import { isCommandAlike, printsAlike } from "../dialects/zsh-builtins.ts";
import { isNodeAlike } from "../dialects/zsh-syntax.ts";
import { stepsForMap } from "../limits.ts";
import { parseCode, stepsToParse } from "../parsing.ts";
import { mergeShells, withStatus } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import { expandArithmetic } from "../words/arithmetic.ts";
import { Expander } from "../words/expander.ts";
import { runTestCommand } from "./conditions.ts";
import {
  runAndOr,
  runCase,
  runIf,
  runInBackground,
  runList,
  runPipeline,
  runScript,
  runSubshell,
} from "./control-flow.ts";
import { callFunction, defineFunction } from "./functions.ts";
import { runArithmeticFor, runFor, runWhile } from "./loops.ts";
import { runRedirected } from "./redirections.ts";
import { runSimpleCommand } from "./simple-command.ts";

const STARTS_WITH_KEYWORD = new Set(["If", "Case", "For", "ArithmeticFor", "Select", "While"]);

/** A compound command needs no allow, but its keyword is recorded so that a rule such as `for *` can match. */
function recordKeyword(cursor: Cursor, node: SyntaxNode): void {
  const [keyword = ""] = /^\w+/.exec(cursor.source.slice(node.pos, node.pos + 8)) ?? [];
  recordBuiltin(cursor, { words: [keyword], cause: cursor.cause(node, keyword) });
}

function compareNode(cursor: Cursor, node: SyntaxNode, shell: Shell): void {
  if (shell.mayBe("sh") && parsesDifferentlyInSh(cursor, node))
    cursor.recordDifference(cursor.cause(node), "a shell other than bash would read it differently");
  else if (shell.mayBe("zsh") && !isNodeAlike(cursor, node)) cursor.recordDifference(cursor.cause(node));
}

/** Dash has no `[[`, so the test fails there whatever it says. */
const orFailedInSh = (shell: Shell, shells: Shell[]): Shell[] =>
  shell.mayBe("sh") && shell.status === "ok" ? withStatus(shell, undefined) : shells;

/** Zsh fails to unset a function that does not exist. */
const mayFailOutsideBash = (shell: Shell, words: readonly string[]): boolean =>
  (shell.mayBe("sh") && isBashOnly(words)) || (shell.mayBe("zsh") && words[0] === "unset" && words[1] === "-f");

function compareCommand(cursor: Cursor, shell: Shell, command: Command): void {
  if (!isCommandAlike(cursor, shell, command)) cursor.recordDifference(command.cause);
  if (shell.stdout === undefined || printsAlike(command.words)) return;
  // Text in a pipe or a file matters only if something acts on it, but a substitution's becomes a part of a word.
  if (cursor.nesting === "command_substitution") cursor.recordDifference(command.cause);
  else shell.print(`${UNKNOWN_TEXT}\n`);
}

function runNode(cursor: Cursor, node: SyntaxNode, shell: Shell): Shell[] {
  cursor.budget.spend();
  if (shell.dialect !== "bash") compareNode(cursor, node, shell);
  if (STARTS_WITH_KEYWORD.has(node.type)) recordKeyword(cursor, node);
  switch (node.type) {
    case "Command":
      return runSimpleCommand(cursor, node, shell);
    case "Script":
      return runScript(cursor, node, shell);
    case "CompoundList":
      return runList(cursor, node.commands, shell);
    case "Statement":
      return node.background ? runInBackground(cursor, node.command, shell) : runNode(cursor, node.command, shell);
    case "AndOr":
      return runAndOr(cursor, node, shell);
    case "Pipeline":
      return runPipeline(cursor, node, shell);
    case "Redirected":
      return runRedirected(cursor, shell, node.redirects, "", (inner) => runNode(cursor, node.command, inner));
    case "Subshell":
      return runSubshell(cursor.deeper({ nesting: "subshell" }), node.body, shell);
    case "Coproc":
      runSubshell(cursor.deeper(), node.body, shell.clone({ stdin: { text: UNKNOWN_TEXT } }));
      return [shell];
    case "BraceGroup":
      return runNode(cursor.deeper(), node.body, shell);
    case "If":
      return runIf(cursor.deeper(), node, shell);
    case "Case":
      return runCase(cursor.deeper(), node, shell);
    case "For":
    case "Select":
      return runFor(cursor.deeper(), node, shell);
    case "ArithmeticFor":
      return runArithmeticFor(cursor.deeper(), node, shell);
    case "While":
      return runWhile(cursor.deeper(), node, shell);
    case "Function":
      return defineFunction(cursor, node, shell);
    case "TestCommand":
      return orFailedInSh(shell, runTestCommand(cursor, node, shell));
    case "ArithmeticCommand":
      expandArithmetic(cursor, shell, node.body, cursor.cause(node));
      return withStatus(shell, undefined);
    default:
      cursor.recordUnparsed(cursor.cause(node), `its syntax (${node.type}) is not understood`);
      return [shell];
  }
}

export const interpreter: Interpreter = {
  run(cursor, node, shells) {
    const after = shells.flatMap((shell) => runNode(cursor, node, shell));
    if (after.length > 1)
      for (const { variables } of after) cursor.budget.spend(stepsForMap(variables) * (after.length >> 1));
    return mergeShells(after);
  },

  runCommand(cursor, shell, command) {
    const name = command.words[0] ?? "";
    if (shell.mayBe("zsh")) compareCommand(cursor, shell, command);
    const fn = command.lookup === "functions" ? shell.functions.get(name) : undefined;
    if (fn) return callFunction(cursor, shell, fn, command);
    const builtin = command.lookup === "programs" ? undefined : BUILTINS.get(name);
    if (shell.embeddedSearch && command.lookup === "functions") recordEmbeddedSearch(cursor, shell, command);
    if (!builtin) return runProgram(cursor, shell, command);
    const failed = mayFailOutsideBash(shell, command.words) ? [shell.clone({ status: "failed" })] : [];
    return builtin(cursor, shell, command).concat(failed);
  },

  expandText(cursor, shell, text, arithmetic) {
    if (!/[$`\\]/.test(text)) return text;
    // The text is parsed as a here-document. Its delimiter is NUL, which no text that bash is given can hold.
    const source = `<<\0\n${text} \n\0`;
    cursor.budget.spend(stepsToParse(text));
    const tree = parseCode(source);
    const inner = cursor.inSource(source, cursor.cause({ pos: 0, end: cursor.source.length }));
    const command = tree.commands[0]?.command;
    const document = command?.type === "Command" ? command.redirects[0] : undefined;
    if (document?.type === "HereDoc" && !tree.errors?.length)
      return new Expander(inner, shell, { arithmetic }).hereDocument(document).slice(0, -2);
    inner.recordUnparsed(inner.cause(tree, text), "it does not parse");
    return UNKNOWN_TEXT;
  },
};
