import type { TestBinaryExpression, TestCommand, TestExpression } from "unbash";
import type { Cause } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import { Glob } from "../text/glob.ts";
import { withStatus } from "./alternatives.ts";
import type { Shell, Status } from "./shell.ts";
import type { Walk } from "./walk.ts";
import { reckon, reckonSubscript } from "./words/arithmetic.ts";
import { Expander } from "./words/expander.ts";

/** Nothing where only a run could tell. */
type Truth = boolean | undefined;

const MAX_COMPARED_LENGTH = 4096;

const statusOf = (truth: Truth): Status => (truth === undefined ? undefined : truth ? "ok" : "failed");
const negated = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

/** Whether a text matches a pattern, as in `case` and `[[ … == … ]]`. */
export function matchesPattern({ line }: Walk, shell: Shell, text: string, pattern: string): Truth {
  if (pattern === "*") return true;
  const plain = isKnown(text + pattern) && text.length + pattern.length < MAX_COMPARED_LENGTH && !/[([]/.test(pattern);
  const ignoresCase = shell.has("nocasematch") || shell.has("unknown");
  return line.valuesAreExact && plain && !ignoresCase ? new Glob(pattern).matches(text) : undefined;
}

/** The status of `test`, where it compares two known texts. */
export function comparison({ line }: Walk, words: readonly string[]): Status {
  const negates = words.length === 4 && words[0] === "!";
  const [left, operator, right, extra] = words.slice(Number(negates));
  if (!line.valuesAreExact || !words.every(isKnown) || right === undefined || extra !== undefined) return undefined;
  return operator === "=" || operator === "!="
    ? statusOf(((left === right) === (operator === "=")) !== negates)
    : undefined;
}

/** `[[ … ]]` runs nothing, except in its words and where it takes them for arithmetic or for a variable's name. */
export function testCommand(walk: Walk, node: TestCommand, shell: Shell): Shell[] {
  return withStatus(shell, statusOf(visit(walk, shell, node.expression, walk.cause(node))));
}

function visit(walk: Walk, shell: Shell, test: TestExpression, cause: Cause): Truth {
  switch (test.type) {
    case "TestUnary": {
      const operand = new Expander(walk, shell).text(test.operand);
      if (test.operator === "-v") reckonSubscript(walk, shell, operand, cause);
      return undefined;
    }
    case "TestBinary":
      return compare(walk, shell, test, cause);
    case "TestLogical": {
      const decisive = test.operator === "||";
      const truths = test.operands.map((operand) => visit(walk, shell, operand, cause));
      if (truths.includes(decisive)) return decisive;
      return truths.includes(undefined) ? undefined : !decisive;
    }
    case "TestNot": {
      const truth = visit(walk.deeper(), shell, test.operand, cause);
      return test.negations.length % 2 ? negated(truth) : truth;
    }
    default:
      return visit(walk.deeper(), shell, test.expression, cause);
  }
}

function compare(walk: Walk, shell: Shell, { operator, left, right }: TestBinaryExpression, cause: Cause): Truth {
  const arithmetic = /^-(?:eq|ne|[lg][te])$/.test(operator);
  const expander = new Expander(walk, shell, { arithmetic });
  const text = expander.text(left);
  if (/^[=!]?=$/.test(operator)) {
    const truth = matchesPattern(walk, shell, text, expander.pattern(right));
    return operator === "!=" ? negated(truth) : truth;
  }
  const other = expander.text(right);
  if (arithmetic) for (const operand of [text, other]) reckon(walk, shell, operand, cause);
  return undefined;
}
