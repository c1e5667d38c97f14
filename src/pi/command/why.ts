import type { Judgement } from "../../gate/judge.ts";
import { partsOf } from "../../gate/parts.ts";
import type { Reason } from "../../policy/decide.ts";
import { oneLine } from "../../text/display.ts";
import type { Subcommand } from "./controls.ts";

const MAX_PARTS = 20;

const GROUPS: readonly [string, (reason: Reason) => boolean][] = [
  ["deny", ({ verdict }) => verdict === "deny"],
  ["ask", ({ verdict }) => verdict === "ask"],
  ["approved", ({ by }) => by === "approval"],
  ["yolo", ({ by }) => by === "yolo"],
  // An allow on `path` only passes a call on.
  ["allow", ({ verdict, by, ruling }) => verdict === "allow" && by === "rule" && ruling.surface !== "path"],
];

export const why: Subcommand = ({ gate, judge }, command) => {
  if (command) {
    const judgement = judge().toolCall({ name: "bash", input: { command } });
    return [`${judgement.verdict}: ${oneLine(command)}`, ...linesOf(judgement)].join("\n");
  }
  const { message, judgement } = gate.lastRefusal ?? {
    message: "Nothing has been refused since this session was loaded.",
  };
  return [message, ...(judgement ? linesOf(judgement) : [])].join("\n");
};

function linesOf(judgement: Judgement): string[] {
  const parts = GROUPS.flatMap(([name, holds]) =>
    partsOf(judgement.reasons.filter(holds), judgement).map(
      ({ what, why: reason, rule }) =>
        `${name.padEnd(9)}${oneLine(`${what}  ${reason}`).trim()}\n         ${oneLine(rule)}`,
    ),
  );
  return [...parts.slice(0, MAX_PARTS), ...(parts.length > MAX_PARTS ? [`and ${parts.length - MAX_PARTS} more`] : [])];
}
