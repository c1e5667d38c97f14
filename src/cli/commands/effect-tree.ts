import type { ToolCall } from "../../calls/tool-call.ts";
import type { Cause, Effect } from "../../effects/effect.ts";
import type { Reason } from "../../engine/decide.ts";
import type { Evaluation } from "../../engine/evaluate.ts";
import { explainReason, verdictWithPlace } from "../../messages/call-verdict.ts";
import { describeAccess, describeConnection, describeRule } from "../../messages/parts.ts";
import { strictest } from "../../policy/rule.ts";
import { clip } from "../../text/display.ts";
import { shellQuote } from "../../text/quoting.ts";
import type { Output } from "../output.ts";

const WIDTH = 200;
const ALLOWED_BY = { approval: " (approved)", yolo: " (yolo mode)", sandbox: " (sandbox)", rule: "", person: "" };

interface TreeNode {
  readonly effect: Effect;
  readonly reasons: Reason[];
  readonly children: TreeNode[];
}

/** Prints the verdict, and each effect with its rules. What a command runs and touches is nested beneath it. */
export function showEffects(out: Output, { name, input }: ToolCall, evaluation: Evaluation): void {
  const { verdict, outside, command, paths } = evaluation;
  const title = clip(command ?? `${name} ${JSON.stringify(input)}`, WIDTH);
  out.line([verdict, verdictWithPlace(evaluation)], "  ", ["strong", title]);
  showNodes(out, buildTree(nodesOf(evaluation)), "", paths.home);
  if (outside) out.line(["faint", `It leaves the sandbox, because ${outside.why}.`]);
}

function showNodes(out: Output, nodes: readonly TreeNode[], indent: string, home: string): void {
  for (const [index, { effect, reasons, children }] of nodes.entries()) {
    const last = index === nodes.length - 1;
    const inner = indent + (last ? "   " : "│  ");
    const verdict = strictest(reasons.map((reason) => reason.verdict));
    const label = clip(labelOf(effect, home), WIDTH);
    out.line(["faint", indent + (last ? "└─ " : "├─ ")], [verdict, verdict.padEnd(7)], label);
    for (const note of notesOn(reasons, home))
      out.line(["faint", `${inner}${children.length ? "│" : " "}      ${note}`]);
    showNodes(out, children, inner, home);
  }
}

function labelOf(effect: Effect, home: string): string {
  switch (effect.kind) {
    case "run":
      return effect.words.map((word, index) => (index && /^$|\s/.test(word) ? shellQuote(word) : word)).join(" ");
    case "file":
      return describeAccess(effect, home);
    case "network":
      return describeConnection(effect);
    case "skill":
    case "tool":
      return `${effect.kind} ${effect.name}`;
    case "mcp":
      return `MCP ${effect.cause.text}`;
    case "over-limit":
      return `past the limit of ${effect.limit}`;
    case "pipe-or-redirect":
    case "unknown":
      return effect.cause.text;
  }
}

function notesOn(reasons: readonly Reason[], home: string): string[] {
  const notes = reasons.flatMap((reason) => {
    const { by, result } = reason;
    if (result.effect.kind === "over-limit") return [];
    const ruleReason = result.rule.reason && !result.rule.guard && `Reason: ${result.rule.reason}`;
    return [describeRule(result, home) + ALLOWED_BY[by], ruleReason || explainReason(reason)];
  });
  return reasons.length ? [...new Set(notes)].filter(Boolean) : ["no rule concerns it"];
}

function nodesOf({ effects, reasons }: Evaluation): TreeNode[] {
  const nodes = new Map<Effect, TreeNode>(effects.map((effect) => [effect, { effect, reasons: [], children: [] }]));
  for (const reason of reasons) nodes.get(reason.result.effect)?.reasons.push(reason);
  return [...nodes.values()].filter((node) => node.reasons.length || isWorthShowing(node.effect));
}

/** Puts each node beneath the command that causes it, and returns the roots. Nodes come in the order of the text. */
function buildTree(nodes: readonly TreeNode[]): TreeNode[] {
  const roots: TreeNode[] = [];
  const runs = new Map<Cause, TreeNode>();
  // The last command, and the commands whose text contains it, outermost first.
  let stack: TreeNode[] = [];
  for (const node of nodes) {
    const { cause, kind } = node.effect;
    const enclosing = stack.filter(
      ({ effect }) => encloses(effect.cause, cause) && !(kind === "run" && isRepeat(effect.cause, cause)),
    );
    const outer = enclosing.at(-1);
    const owner = kind === "run" ? undefined : runs.get(cause);
    const parent = owner ?? (cause.indirect && runs.get(cause.indirect.runner.cause)) ?? outer;
    (parent?.children ?? roots).push(node);
    if (kind !== "run") continue;
    runs.set(cause, node);
    // The commands that a wrapper runs share its span. They all go beneath the wrapper, and not beneath each other.
    stack = outer && encloses(cause, outer.effect.cause) ? enclosing : [...enclosing, node];
  }
  return roots;
}

const isWorthShowing = (effect: Effect): boolean =>
  effect.kind === "file" && !effect.floorOnly && effect.by !== "workdir" && !effect.cause.indirect;

const encloses = ({ span: outer }: Cause, { span: inner }: Cause): boolean =>
  outer !== undefined && inner !== undefined && outer.start <= inner.start && inner.end <= outer.end;

/** A loop runs the same command many times. Those runs are siblings, although they share a span. */
const isRepeat = (one: Cause, other: Cause): boolean => one.text === other.text && encloses(other, one);
