import type { ToolCall } from "../calls/tool-call.ts";
import type { Cause, Effect } from "../effects/effect.ts";
import type { Reason } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { explainReason } from "../messages/call-verdict.ts";
import { describeAccess, describeRule } from "../messages/parts.ts";
import { strictest } from "../policy/rule.ts";
import { clip } from "../text/display.ts";
import { shellQuote } from "../text/quoting.ts";
import type { Output } from "./output.ts";

const WIDTH = 200;
const LIFTED = { approval: " (approved)", yolo: " (yolo mode)", sandbox: " (sandbox)", rule: "", person: "" };

interface Branch {
  readonly effect: Effect;
  readonly reasons: readonly Reason[];
  readonly children: Branch[];
}

/** The verdict, and beneath it each effect with its rules. What a command runs and touches hangs from it. */
export function showEffects(out: Output, { name, input }: ToolCall, evaluation: Evaluation): void {
  const { verdict, confined, command, paths } = evaluation;
  out.line([verdict, confined ? "allow (confined)" : verdict], "  ", [
    "strong",
    clip(command ?? `${name} ${JSON.stringify(input)}`, WIDTH),
  ]);
  showBranches(out, branchesOf(evaluation), "", paths.home);
}

function showBranches(out: Output, branches: readonly Branch[], indent: string, home: string): void {
  for (const [index, { effect, reasons, children }] of branches.entries()) {
    const last = index === branches.length - 1;
    const inner = indent + (last ? "   " : "│  ");
    const verdict = strictest(reasons.map((reason) => reason.verdict));
    out.line(
      ["faint", indent + (last ? "└─ " : "├─ ")],
      [verdict, verdict.padEnd(7)],
      clip(labelOf(effect, home), WIDTH),
    );
    for (const note of notesOn(reasons, home))
      out.line(["faint", `${inner}${children.length ? "│" : " "}      ${note}`]);
    showBranches(out, children, inner, home);
  }
}

function labelOf(effect: Effect, home: string): string {
  switch (effect.kind) {
    case "run":
      return effect.words.map((word, index) => (index && /^$|\s/.test(word) ? shellQuote(word) : word)).join(" ");
    case "file":
      return describeAccess(effect, home);
    case "skill":
    case "tool":
      return `${effect.kind} ${effect.name}`;
    case "mcp":
      return `MCP ${effect.cause.text}`;
    case "over-limit":
      return `past the limit of ${effect.limit}`;
    default:
      return effect.cause.text;
  }
}

function notesOn(reasons: readonly Reason[], home: string): string[] {
  const notes = reasons.flatMap((reason) => {
    const { by, result } = reason;
    if (result.effect.kind === "over-limit") return [];
    const given = result.rule.reason && !result.rule.guard && `Reason: ${result.rule.reason}`;
    return [describeRule(result, home) + LIFTED[by], given || explainReason(reason)];
  });
  return reasons.length ? [...new Set(notes)].filter(Boolean) : ["no rule concerns it"];
}

function branchesOf({ effects, reasons }: Evaluation): Branch[] {
  const byEffect = new Map<Effect, Reason[]>(effects.map((effect) => [effect, []]));
  for (const reason of reasons) byEffect.get(reason.result.effect)?.push(reason);
  const tree = new Tree();
  for (const [effect, own] of byEffect)
    if (own.length || isWorthShowing(effect)) tree.add({ effect, reasons: own, children: [] });
  return tree.roots;
}

/** Hangs each effect from the command that has it. They come in the order of the text. */
class Tree {
  readonly roots: Branch[] = [];
  readonly #runs = new Map<Cause, Branch>();
  /** The commands whose text holds the last effect's, outermost first. */
  #around: Branch[] = [];

  add(branch: Branch): void {
    const { cause, kind } = branch.effect;
    const around = this.#around.filter(
      ({ effect }) => encloses(effect.cause, cause) && !(kind === "run" && isRepeat(effect.cause, cause)),
    );
    const outer = around.at(-1);
    const owner = kind === "run" ? undefined : this.#runs.get(cause);
    const parent = owner ?? (cause.indirect && this.#runs.get(cause.indirect.runner.cause)) ?? outer;
    (parent?.children ?? this.roots).push(branch);
    if (kind !== "run") return;
    this.#runs.set(cause, branch);
    // What a wrapper runs has the wrapper's span, and all of it hangs from the wrapper.
    this.#around = outer && encloses(cause, outer.effect.cause) ? around : [...around, branch];
  }
}

const isWorthShowing = (effect: Effect): boolean =>
  effect.kind === "file" && !effect.floorOnly && effect.by !== "workdir" && !effect.cause.indirect;

const encloses = ({ span: outer }: Cause, { span: inner }: Cause): boolean =>
  outer !== undefined && inner !== undefined && outer.start <= inner.start && inner.end <= outer.end;

/** A loop runs one command many times. */
const isRepeat = (one: Cause, other: Cause): boolean => one.text === other.text && encloses(other, one);
