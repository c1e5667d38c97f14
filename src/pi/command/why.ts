import type { Judgement } from "../../engine/context.ts";
import { partsOf } from "../../messages/parts.ts";
import type { Part } from "../../messages/question.ts";
import type { Reason } from "../../engine/decide.ts";
import { clipped, oneLine } from "../../text/display.ts";
import type { Subcommand } from "./controls.ts";

const MAX_PARTS = 20;
const MAX_MESSAGE = 1000;

const GROUPS: readonly [string, (reason: Reason) => boolean][] = [
  ["deny", ({ verdict }) => verdict === "deny"],
  ["ask", ({ verdict }) => verdict === "ask"],
  ["approved", ({ by }) => by === "approval"],
  ["yolo", ({ by }) => by === "yolo"],
  ["confined", ({ by }) => by === "sandbox"],
  // An allow on `path` only passes a call on.
  ["allow", ({ verdict, by, ruling }) => verdict === "allow" && by === "rule" && ruling.surface !== "path"],
];

export const why: Subcommand = ({ gate, judge }, typed) => {
  if (typed) {
    const command = /^(["'])([^"']*)\1$/.exec(typed)?.[2] ?? typed;
    const judgement = judge().toolCall({ name: "bash", input: { command } });
    return [
      `${judgement.verdict}${judgement.confined ? " (confined)" : ""}: $ ${oneLine(command)}`,
      ...capped(linesOf(judgement)),
    ].join("\n");
  }
  if (!gate.lastRefusal) return "Nothing has been refused since this session was loaded.";
  const { message, judgement, question } = gate.lastRefusal;
  const lines = judgement ? linesOf(judgement) : (question?.parts.map((part) => lineOf("ask", part)) ?? []);
  return [clipped(message, MAX_MESSAGE), ...capped(lines)].join("\n");
};

const linesOf = (judgement: Judgement): string[] =>
  GROUPS.flatMap(([name, holds]) =>
    partsOf(judgement.reasons.filter(holds), judgement).map((part) => lineOf(name, part)),
  );

const lineOf = (verdict: string, { what, why: reason, rule }: Part): string =>
  `${verdict.padEnd(9)}${oneLine(`${what}  ${reason}`).trim()}\n         ${oneLine(rule)}`;

const capped = (lines: readonly string[]): readonly string[] =>
  lines.length > MAX_PARTS ? [...lines.slice(0, MAX_PARTS), `and ${lines.length - MAX_PARTS} more`] : lines;
