import type { TestCommand, TestExpression } from "unbash";
import type { Cause } from "../effects/effect.ts";
import { withStatus } from "./alternatives.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";
import { reckon, reckonSubscript } from "./words/arithmetic.ts";
import { Expander } from "./words/expander.ts";

/** `[[ … ]]` runs nothing, except in its words and where it takes them for arithmetic or for a variable's name. */
export function testCommand(walk: Walk, node: TestCommand, shell: Shell): Shell[] {
  visit(walk, shell, node.expression, walk.cause(node));
  return withStatus(shell, undefined);
}

function visit(walk: Walk, shell: Shell, test: TestExpression, cause: Cause): void {
  switch (test.type) {
    case "TestUnary": {
      const operand = new Expander(walk, shell).text(test.operand);
      if (test.operator === "-v") reckonSubscript(walk, shell, operand, cause);
      return;
    }
    case "TestBinary": {
      const arithmetic = /^-(?:eq|ne|[lg][te])$/.test(test.operator);
      const expander = new Expander(walk, shell, { arithmetic });
      const operands = [expander.text(test.left), expander.text(test.right)];
      if (arithmetic) for (const operand of operands) reckon(walk, shell, operand, cause);
      return;
    }
    case "TestLogical":
      for (const operand of test.operands) visit(walk, shell, operand, cause);
      return;
    default:
      visit(walk.deeper(), shell, test.type === "TestNot" ? test.operand : test.expression, cause);
  }
}
