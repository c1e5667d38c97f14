import type { Reason } from "../../engine/decide.ts";
import { type Evaluation, evaluate } from "../../engine/evaluate.ts";
import { verdictWithPlace } from "../../messages/call-verdict.ts";
import { partsOf } from "../../messages/parts.ts";
import type { Part } from "../../messages/question.ts";
import { clip, oneLine } from "../../text/display.ts";
import type { Subcommand } from "./controls.ts";

const MAX_PARTS = 20;
const MAX_MESSAGE = 1000;

const GROUPS: readonly [string, (reason: Reason) => boolean][] = [
  ["deny", ({ verdict }) => verdict === "deny"],
  ["ask", ({ verdict }) => verdict === "ask"],
  ["approved", ({ by }) => by === "approval"],
  ["yolo", ({ by }) => by === "yolo"],
  ["confined", ({ by }) => by === "sandbox"],
  // An allow on `path` is left out, because it grants nothing by itself: the other surfaces still decide.
  ["allow", ({ verdict, by, result }) => verdict === "allow" && by === "rule" && result.surface !== "path"],
];

export const why: Subcommand = ({ gate, newContext }, typed) => {
  if (typed) {
    const command = /^(["'])([^"']*)\1$/.exec(typed)?.[2] ?? typed;
    const evaluation = evaluate({ call: { name: "bash", input: { command } } }, newContext());
    const heading = `${verdictWithPlace(evaluation)}: $ ${oneLine(command)}`;
    const { outside } = evaluation;
    return [
      heading,
      ...(outside ? [`It leaves the sandbox, because ${oneLine(outside.why)}.`] : []),
      ...truncate(linesOf(evaluation)),
    ].join("\n");
  }
  if (!gate.lastRefusal) return "Nothing has been refused since this session was loaded.";
  const { message, evaluation, question } = gate.lastRefusal;
  const lines = evaluation ? linesOf(evaluation) : (question?.parts.map((part) => lineOf("ask", part)) ?? []);
  return [clip(message, MAX_MESSAGE), ...truncate(lines)].join("\n");
};

const linesOf = (evaluation: Evaluation): string[] =>
  GROUPS.flatMap(([name, includes]) => {
    const results = evaluation.reasons.filter(includes).map(({ result }) => result);
    return partsOf(results, evaluation).map((part) => lineOf(name, part));
  });

const lineOf = (verdict: string, { what, why: reason, rule }: Part): string =>
  `${verdict.padEnd(9)}${oneLine(`${what}  ${reason}`).trim()}\n         ${oneLine(rule)}`;

const truncate = (lines: readonly string[]): readonly string[] =>
  lines.length > MAX_PARTS ? [...lines.slice(0, MAX_PARTS), `and ${lines.length - MAX_PARTS} more`] : lines;
