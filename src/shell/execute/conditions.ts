import type { TestBinaryExpression, TestCommand, TestExpression } from "unbash";
import type { Cause } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { Glob } from "../../text/glob.ts";
import type { Cursor } from "../cursor.ts";
import { withStatus } from "../state/alternatives.ts";
import type { Shell, Status } from "../state/shell.ts";
import { evalArithmetic, evalVariableName } from "../words/arithmetic.ts";
import { Expander } from "../words/expander.ts";

/** The result of a test, or `undefined` if it is only known at run time. */
type Truth = boolean | undefined;

const MAX_COMPARED_LENGTH = 4096;

const statusOf = (truth: Truth): Status => (truth === undefined ? undefined : truth ? "ok" : "failed");
const negate = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

/** Whether a text matches a pattern, as in `case` and `[[ … == … ]]`. */
export function matchesPattern({ analysis }: Cursor, shell: Shell, text: string, pattern: string): Truth {
  if (pattern === "*") return true;
  if (!analysis.valuesAreExact || !isKnown(text + pattern) || shell.mayHaveOption("nocasematch")) return undefined;
  if (text.length + pattern.length >= MAX_COMPARED_LENGTH || /[([]/.test(pattern)) return undefined;
  return new Glob(pattern).matches(text);
}

/** The status of `test`. It is only known where two known texts are compared with `=` or `!=`. */
export function comparisonStatus({ analysis }: Cursor, words: readonly string[]): Status {
  const negates = words.length === 4 && words[0] === "!";
  const [left, operator, right, extra] = words.slice(Number(negates));
  if (!analysis.valuesAreExact || !words.every(isKnown) || right === undefined || extra !== undefined) return undefined;
  if (operator !== "=" && operator !== "!=") return undefined;
  const holds = operator === "=" ? left === right : left !== right;
  return statusOf(negates ? !holds : holds);
}

/** `[[ … ]]` can only run commands through its words: by expanding them, or as arithmetic or a variable name. */
export function runTestCommand(cursor: Cursor, node: TestCommand, shell: Shell): Shell[] {
  return withStatus(shell, statusOf(truthOf(cursor, shell, node.expression, cursor.cause(node))));
}

function truthOf(cursor: Cursor, shell: Shell, test: TestExpression, cause: Cause): Truth {
  switch (test.type) {
    case "TestUnary": {
      const operand = new Expander(cursor, shell).text(test.operand);
      if (test.operator === "-v") evalVariableName(cursor, shell, operand, cause);
      // Zsh takes the number of a descriptor for arithmetic.
      if (test.operator === "-t" && shell.mayBe("zsh")) evalArithmetic(cursor, shell, operand, cause);
      return undefined;
    }
    case "TestBinary":
      return compare(cursor, shell, test, cause);
    case "TestLogical": {
      const decisive = test.operator === "||";
      const truths = test.operands.map((operand) => truthOf(cursor, shell, operand, cause));
      if (truths.includes(decisive)) return decisive;
      return truths.includes(undefined) ? undefined : !decisive;
    }
    case "TestNot": {
      const truth = truthOf(cursor.deeper(), shell, test.operand, cause);
      return test.negations.length % 2 ? negate(truth) : truth;
    }
    default:
      return truthOf(cursor.deeper(), shell, test.expression, cause);
  }
}

function compare(cursor: Cursor, shell: Shell, { operator, left, right }: TestBinaryExpression, cause: Cause): Truth {
  const arithmetic = /^-(?:eq|ne|[lg][te])$/.test(operator);
  const expander = new Expander(cursor, shell, { arithmetic });
  const text = expander.text(left);
  if (/^[=!]?=$/.test(operator)) {
    const truth = matchesPattern(cursor, shell, text, expander.pattern(right));
    return operator === "!=" ? negate(truth) : truth;
  }
  const other = expander.text(right, { regex: operator === "=~" });
  const overwrites = operator === "=~" && shell.mayBe("zsh") && ["MATCH", "match"].some((name) => shell.items(name));
  if (overwrites) cursor.recordDifference(cause);
  if (arithmetic) for (const operand of [text, other]) evalArithmetic(cursor, shell, operand, cause);
  return undefined;
}
