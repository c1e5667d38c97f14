import { decisionsIn, type Logged } from "../audit/logged-decisions.ts";
import { Logs } from "../audit/logs.ts";
import { clip, fromHome, localTime } from "../text/display.ts";
import { type Command, type Given, UsageError } from "./command.ts";
import type { Output, Piece } from "./output.ts";
import { locationsOf } from "./policy-options.ts";

const DEFAULT_LIMIT = 50;
const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

export const log: Command = {
  summary: "Read the review log as a table",
  forms: ["[OPTIONS]"],
  details: `The log has every call that asked, was denied, or passed by an approval or
    yolo mode. A call that a rule allows is not in it. Filters add up.`,
  options: {
    result: { takes: "RESULT", does: "allow, deny, or ask for the calls that asked" },
    since: { takes: "WHEN", does: "A date, or an age such as 30m, 12h, 7d or 2w" },
    tool: { takes: "NAME", does: "Calls of this tool" },
    agent: { takes: "NAME", does: "Calls of this agent" },
    host: { takes: "NAME", does: "Calls of pi, claude, codex or gemini" },
    grep: { takes: "TEXT", does: "Commands, paths and names that hold this text" },
    limit: { takes: "N", short: "n", does: `The latest N, or all; ${DEFAULT_LIMIT} by default` },
  },
  examples: ["", "--result deny --since 1d", "--tool bash --grep push --json"],

  run(given, { out }) {
    given.atMost(0);
    const [filters, limit] = [filtersOf(given), limitOf(given.value("limit"))];
    const { logs, home } = locationsOf(given);
    const all = decisionsIn(
      new Logs(
        logs,
        () => ({}),
        () => {},
      ).readReviewLog(),
    );
    const matching = all.filter((decision) => filters.every((passes) => passes(decision)));
    const shown = matching.slice(-limit);
    if (given.has("json")) out.json({ entries: shown.map(({ entry }) => entry), matching: matching.length });
    else if (shown.length) showTable(out, shown, matching.length);
    else out.line(`No decision in ${fromHome(logs, home)}${all.length ? " passes the filters" : " yet"}.`);
    return 0;
  },
};

function filtersOf(given: Given): ((decision: Logged) => boolean)[] {
  const [result, since, tool, agent, host, text] = ["result", "since", "tool", "agent", "host", "grep"].map((name) =>
    given.value(name),
  );
  if (result && !/^(?:allow|deny|ask)$/.test(result))
    throw new UsageError(`--result is allow, deny or ask, and not '${result}'.`);
  const start = since && momentOf(since);
  return [
    (one) => !result || (result === "ask" ? one.asked : one.result === result),
    (one) => !start || Date.parse(one.time) >= start,
    (one) => !tool || one.tool === tool,
    (one) => !agent || one.agent === agent,
    (one) => !host || one.host === host,
    (one) => !text || one.what.toLowerCase().includes(text.toLowerCase()),
  ];
}

function momentOf(when: string): number {
  const [, count, unit = ""] = /^(\d+)([mhdw])$/.exec(when) ?? [];
  if (count) return Date.now() - Number(count) * (MINUTES[unit] ?? 0) * 60_000;
  // The table is in local time, and a bare date would be read as UTC.
  const moment = /^\d{4}-\d\d-\d\d/.test(when) ? Date.parse(when.length > 10 ? when : `${when}T00:00`) : Number.NaN;
  if (Number.isNaN(moment) || new Date(when.slice(0, 10)).getUTCDate() !== Number(when.slice(8, 10)))
    throw new UsageError(`--since takes a date such as 2026-01-31 or an age such as 7d, and not '${when}'.`);
  return moment;
}

function limitOf(text = String(DEFAULT_LIMIT)): number {
  if (!/^(?:[1-9]\d*|all)$/.test(text))
    throw new UsageError(`--limit takes a number above 0 or all, and not '${text}'.`);
  return Number(text) || Number.POSITIVE_INFINITY;
}

function showTable(out: Output, shown: readonly Logged[], matching: number): void {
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
