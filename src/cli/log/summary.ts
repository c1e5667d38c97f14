import * as v from "valibot";
import type { LoggedDecision } from "../../audit/logged-decisions.ts";
import { type AllowRule, writeRules } from "../../messages/suggested-rules.ts";
import { clip, fromHome, plural } from "../../text/display.ts";
import { MASK } from "../../text/masking.ts";
import type { Output } from "../output.ts";

/** Once there are twice as many kinds of ask, the rarer half is forgotten, so that memory does not grow with the log. */
const MAX_KINDS = 5000;
const WIDTH = 120;

const RULE = v.optional(v.object({ surface: v.string(), pattern: v.optional(v.string()) }));
const ASKS = v.array(
  v.object({
    surface: v.string(),
    value: v.string(),
    exactRule: RULE,
    widerRule: RULE,
    lockedBy: v.optional(v.string()),
  }),
);
type Ask = v.InferOutput<typeof ASKS>[number];

/** Asks that one rule would stop. These are the fields of `--json`. */
interface Kind {
  count: number;
  readonly surface: string;
  /** The first command, path or name that asked. */
  readonly example: string;
  /** The narrowest rule that covers them all. */
  rule: AllowRule | null;
  readonly lockedBy: string | null;
}

interface Summary {
  readonly decisions: number;
  readonly allowed: number;
  readonly asked: number;
  readonly denied: number;
  readonly asksMost: readonly Kind[];
}

export function summarise(decisions: Iterable<LoggedDecision>, limit: number): Summary {
  const counts = { decisions: 0, allowed: 0, asked: 0, denied: 0 };
  let kinds = new Map<string, Kind>();
  const mostFrequent = (count: number): [string, Kind][] =>
    [...kinds].sort(([, one], [, other]) => other.count - one.count).slice(0, count);
  for (const decision of decisions) {
    counts.decisions++;
    if (decision.asked) {
      counts.asked++;
      countAsks(asksOf(decision), kinds);
    } else if (decision.result !== "ask") counts[decision.result === "allow" ? "allowed" : "denied"]++;
    if (kinds.size > 2 * MAX_KINDS) kinds = new Map(mostFrequent(MAX_KINDS));
  }
  return { ...counts, asksMost: mostFrequent(limit).map(([, kind]) => kind) };
}

/** A line of an early release does not say which part of its call asked. */
function asksOf({ entry, tool, what }: LoggedDecision): Ask[] {
  const { success, output } = v.safeParse(ASKS, entry.asks);
  return success ? output : [{ surface: tool, value: what }];
}

/** A pattern that the log has masked or cut would match nothing. */
const ifWhole = (rule: AllowRule | undefined): AllowRule | undefined =>
  rule?.pattern?.includes(MASK) || rule?.pattern?.endsWith("…") ? undefined : rule;

/** A call counts once for each kind, however many of its parts are of that kind. */
function countAsks(asks: readonly Ask[], kinds: Map<string, Kind>): void {
  const counted = new Set<Kind>();
  for (const { surface, value, exactRule, widerRule, lockedBy = null } of asks) {
    const [exact, wider] = [ifWhole(exactRule), ifWhole(widerRule)];
    const key = JSON.stringify(wider ?? exact ?? [surface, value, lockedBy]);
    const kind = kinds.get(key) ?? { count: 0, surface, example: value, rule: exact ?? wider ?? null, lockedBy };
    if (wider && kind.rule?.pattern !== exact?.pattern) kind.rule = wider;
    kinds.set(key, kind);
    counted.add(kind);
  }
  for (const kind of counted) kind.count++;
}

export function showSummary(out: Output, { decisions, allowed, asked, denied, asksMost }: Summary, home: string): void {
  out.line(`${plural(decisions, "decision")}: ${allowed} allowed unasked, ${asked} asked, ${denied} denied.`);
  if (!asksMost.length) return;
  out.heading("What asks most, and the rule that would stop it");
  for (const { count, surface, example, rule, lockedBy } of asksMost) {
    out.line(String(count).padStart(5), "  ", clip(surface === "bash" ? example : `${surface} ${example}`, WIDTH));
    const none = lockedBy ? `None, because ${fromHome(lockedBy, home)} locks it.` : "None is known.";
    out.line("       ", rule ? ["allow", writeRules([rule]).join()] : ["faint", none]);
  }
  out.paragraph("\nAfter you add one, pi-permit lint tells you whether it allows more than you meant.");
}
