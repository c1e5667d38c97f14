import type { SyntaxNode } from "unbash";
import { UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { merged, withStatus } from "./alternatives.ts";
import { BUILTINS } from "./builtins/index.ts";
import { testCommand } from "./conditions.ts";
import { onlyBashHas, readsOtherwiseInSh } from "./dialect.ts";
import { andOr, conditional, pipeline, script, selection, sequence, subshell } from "./flow.ts";
import { callFunction, define } from "./functions.ts";
import { stepsFor } from "./limits.ts";
import { countingLoop, forLoop, whileLoop } from "./loops.ts";
import { parseCode, stepsToParse } from "./parsing.ts";
import { runProgram } from "./program.ts";
import { redirected } from "./redirections.ts";
import { recordBuiltin } from "./runs.ts";
import type { Shell } from "./shell.ts";
import { simpleCommand } from "./simple-command.ts";
import type { Interpreter, Walk } from "./walk.ts";
import { calculate } from "./words/arithmetic.ts";
import { Expander } from "./words/expander.ts";

const KEYWORDED = new Set(["If", "Case", "For", "ArithmeticFor", "Select", "While"]);

/** Compound commands need no allow, but a rule such as `for *` binds them. */
function recordKeyword(walk: Walk, node: SyntaxNode): void {
  const [keyword = ""] = /^\w+/.exec(walk.source.slice(node.pos, node.pos + 8)) ?? [];
  recordBuiltin(walk, { words: [keyword], cause: walk.cause(node, keyword) });
}

function step(walk: Walk, node: SyntaxNode, shell: Shell): Shell[] {
  walk.line.spend();
  if (shell.dialect === "sh" && readsOtherwiseInSh(walk, node)) {
    walk.unknown(walk.cause(node), "a shell other than bash would read it differently");
  }
  if (KEYWORDED.has(node.type)) recordKeyword(walk, node);
  switch (node.type) {
    case "Command":
      return simpleCommand(walk, node, shell);
    case "Script":
      return script(walk, node, shell);
    case "CompoundList":
      return sequence(walk, node.commands, shell);
    case "Statement":
      return node.background ? subshell(walk, node.command, shell) : step(walk, node.command, shell);
    case "AndOr":
      return andOr(walk, node, shell);
    case "Pipeline":
      return pipeline(walk, node, shell);
    case "Redirected":
      return redirected(walk, shell, node.redirects, "", (inner) => step(walk, node.command, inner));
    case "Subshell":
      return subshell(walk.deeper({ nesting: "subshell" }), node.body, shell);
    case "Coproc":
      subshell(walk.deeper(), node.body, shell.fork({ stdin: { text: UNKNOWN_TEXT } }));
      return [shell];
    case "BraceGroup":
      return step(walk.deeper(), node.body, shell);
    case "If":
      return conditional(walk.deeper(), node, shell);
    case "Case":
      return selection(walk.deeper(), node, shell);
    case "For":
    case "Select":
      return forLoop(walk.deeper(), node, shell);
    case "ArithmeticFor":
      return countingLoop(walk.deeper(), node, shell);
    case "While":
      return whileLoop(walk.deeper(), node, shell);
    case "Function":
      return define(walk, node, shell);
    case "TestCommand":
      return testCommand(walk, node, shell);
    case "ArithmeticCommand":
      calculate(walk, shell, node.body, walk.cause(node));
      return withStatus(shell, undefined);
    default:
      walk.unparsed(walk.cause(node), `its syntax (${node.type}) is not understood`);
      return [shell];
  }
}

export const interpreter: Interpreter = {
  run(walk, node, shells) {
    const after = shells.flatMap((shell) => step(walk, node, shell));
    if (after.length > 1) for (const { variables } of after) walk.line.spend(stepsFor(variables) * (after.length >> 1));
    return merged(after);
  },

  call(walk, shell, call) {
    const name = call.words[0] ?? "";
    const own = call.lookup === "functions" ? shell.functions.get(name) : undefined;
    if (own) return callFunction(walk, shell, own, call);
    const builtin = call.lookup === "programs" ? undefined : BUILTINS.get(name);
    if (!builtin) return runProgram(walk, shell, call);
    const lacking = shell.dialect === "sh" && onlyBashHas(call.words) ? [shell.fork({ status: "failed" })] : [];
    return builtin(walk, shell, call).concat(lacking);
  },

  expand(walk, shell, text, arithmetic) {
    if (!/[$`\\]/.test(text)) return text;
    // No text that bash is given holds a NUL, so none can end the document early.
    const source = `<<\0\n${text} \n\0`;
    walk.line.spend(stepsToParse(text));
    const tree = parseCode(source);
    const inner = walk.into(source, walk.cause({ pos: 0, end: walk.source.length }));
    const command = tree.commands[0]?.command;
    const document = command?.type === "Command" ? command.redirects[0] : undefined;
    if (document?.type === "HereDoc" && !tree.errors?.length) {
      return new Expander(inner, shell, { arithmetic }).document(document).slice(0, -2);
    }
    inner.unparsed(inner.cause(tree, text), "it does not parse");
    return UNKNOWN_TEXT;
  },
};
