import { decisionsIn, type LoggedDecision } from "../../audit/logged-decisions.ts";
import { Logs } from "../../audit/logs.ts";
import { clip, fromHome, localTime } from "../../text/display.ts";
import { type Command, type ParsedArgs, UsageError } from "../command.ts";
import type { Output, Piece } from "../output.ts";
import { locationsOf } from "../policy-options.ts";
import { hostChoices } from "./hook.ts";

const DEFAULT_LIMIT = 50;
const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

export const log: Command = {
  summary: "Read the review log as a table",
  usage: ["[OPTIONS]"],
  details: `The log has every call that asked, was denied, or passed by an approval or
    yolo mode. A call that a rule allows is not in it. Filters add up.`,
  options: {
    result: { valueName: "RESULT", description: "allow, deny, or ask for the calls that asked" },
    since: { valueName: "WHEN", description: "A date, or an age such as 30m, 12h, 7d or 2w" },
    tool: { valueName: "NAME", description: "Calls of this tool" },
    agent: { valueName: "NAME", description: "Calls of this agent" },
    host: { valueName: "NAME", description: `Calls of pi, ${hostChoices()}` },
    grep: { valueName: "TEXT", description: "Commands, paths and names that hold this text" },
    limit: { valueName: "N", short: "n", description: `The latest N, or all; ${DEFAULT_LIMIT} by default` },
  },
  examples: ["", "--result deny --since 1d", "--tool bash --grep push --json"],

  run(args, { out }) {
    args.operandsUpTo(0);
    const filter = parseFilter(args);
    const limit = parseLimit(args.value("limit"));
    const { logs, home } = locationsOf(args);
    const ignoreWarning = (): void => {};
    const all = decisionsIn(new Logs(logs, () => ({}), ignoreWarning).readReviewLog());
    const matching = all.filter(filter);
    const shown = matching.slice(-limit);
    if (args.has("json")) out.json({ entries: shown.map(({ entry }) => entry), matching: matching.length });
    else if (shown.length) showTable(out, shown, matching.length);
    else out.line(`No decision in ${fromHome(logs, home)}${all.length ? " passes the filters" : " yet"}.`);
    return 0;
  },
};

function parseFilter(args: ParsedArgs): (decision: LoggedDecision) => boolean {
  const [result, since, text] = ["result", "since", "grep"].map((name) => args.value(name));
  if (result && !/^(?:allow|deny|ask)$/.test(result))
    throw new UsageError(`--result is allow, deny or ask, and not '${result}'.`);
  const start = since && parseSince(since);
  return (decision) =>
    (!result || (result === "ask" ? decision.asked : decision.result === result)) &&
    (!start || Date.parse(decision.time) >= start) &&
    (["tool", "agent", "host"] as const).every((name) => !args.has(name) || decision[name] === args.value(name)) &&
    (!text || decision.what.toLowerCase().includes(text.toLowerCase()));
}

function parseSince(when: string): number {
  const [, count, unit = ""] = /^(\d+)([mhdw])$/.exec(when) ?? [];
  if (count) return Date.now() - Number(count) * (MINUTES[unit] ?? 0) * 60_000;
  // The table is in local time, and a bare date would be read as UTC.
  const moment = /^\d{4}-\d\d-\d\d/.test(when) ? Date.parse(when.length > 10 ? when : `${when}T00:00`) : Number.NaN;
  if (Number.isNaN(moment) || new Date(when.slice(0, 10)).getUTCDate() !== Number(when.slice(8, 10)))
    throw new UsageError(`--since takes a date such as 2026-01-31 or an age such as 7d, and not '${when}'.`);
  return moment;
}

function parseLimit(text = String(DEFAULT_LIMIT)): number {
  if (!/^(?:[1-9]\d*|all)$/.test(text))
    throw new UsageError(`--limit takes a number above 0 or all, and not '${text}'.`);
  return Number(text) || Number.POSITIVE_INFINITY;
}

function showTable(out: Output, shown: readonly LoggedDecision[], matching: number): void {
  const rows = shown.map(({ time, result, outcome, agent, host, tool, what, pattern }): Piece[] => [
    localTime(time),
    [result, outcome],
    agent || host !== "pi" ? `${tool} (${agent ?? host})`.trim() : tool,
    clip(pattern ?? "", 30),
    clip(what, 120),
  ]);
  out.table([["TIME", "OUTCOME", "TOOL", "RULE", "CALL"].map((title) => ["strong", title]), ...rows]);
  if (matching > shown.length)
    out.line(["faint", `The latest ${shown.length} of ${matching}. --limit all shows the rest.`]);
}
