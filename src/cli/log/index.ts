import path from "node:path";
import { decisionsIn, type LoggedDecision, latest } from "../../audit/logged-decisions.ts";
import { clip, fromHome, localTime } from "../../text/display.ts";
import { type Command, UsageError } from "../command.ts";
import type { Output, Piece } from "../output.ts";
import { locationsOf } from "../policy-options.ts";
import { FILTER_OPTIONS, parseFilter } from "./filter.ts";
import { showSummary, summarise } from "./summary.ts";

const DEFAULT_LIMIT = 50;
const DEFAULT_IN_SUMMARY = 10;
/** A longer table is printed in parts of this many rows, each aligned by itself. */
const MAX_ROWS = 1000;
/** The start of an id is the time, so it is the end that tells sessions apart. */
const ID_LENGTH = 8;

export const log: Command = {
  summary: "Read the review log as a table, or sum up what asks most",
  usage: ["[OPTIONS]"],
  details: `The log has every call that asked, was denied, or passed by an approval or
    yolo mode. A call that a rule allows is in it only with "logAllowed": true.
    Filters add up.`,
  options: {
    ...FILTER_OPTIONS,
    summary: { description: "What asks most, and the rule that would stop it" },
    limit: { valueName: "N", short: "n", description: `The latest N, or all; ${DEFAULT_LIMIT} by default` },
  },
  examples: ["", "--project . --result deny --since 1d", "--summary --since 2w", "--tool bash --grep push --json"],

  run(args, { out }) {
    args.operandsUpTo(0);
    const filter = parseFilter(args);
    const limit = parseLimit(args.value("limit") ?? String(args.has("summary") ? DEFAULT_IN_SUMMARY : DEFAULT_LIMIT));
    const { logs, home } = locationsOf(args);
    const counts = { all: 0, matching: 0 };
    function* matching(): Generator<LoggedDecision> {
      for (const decision of decisionsIn(logs)) {
        counts.all++;
        if (!filter(decision)) continue;
        counts.matching++;
        yield decision;
      }
    }
    if (args.has("summary")) {
      const summary = summarise(matching(), limit);
      if (args.has("json")) out.json(summary);
      else showSummary(out, summary, home);
      return 0;
    }
    const shown = Number.isFinite(limit) ? latest(matching(), limit) : matching();
    if (args.has("json")) {
      out.jsonWithList(
        "entries",
        shown,
        ({ entry }) => entry,
        () => ({ matching: counts.matching }),
      );
      return 0;
    }
    showTable(out, shown);
    if (counts.matching > limit)
      out.line(["faint", `The latest ${limit} of ${counts.matching}. --limit all shows the rest.`]);
    if (!counts.matching)
      out.line(`No decision in ${fromHome(logs, home)}${counts.all ? " passes the filters" : " yet"}.`);
    return 0;
  },
};

function parseLimit(text: string): number {
  if (!/^(?:[1-9]\d*|all)$/.test(text))
    throw new UsageError(`--limit takes a number above 0 or all, and not '${text}'.`);
  return Number(text) || Number.POSITIVE_INFINITY;
}

function showTable(out: Output, shown: Iterable<LoggedDecision>): void {
  const titles = ["TIME", "PROJECT", "SESSION", "OUTCOME", "TOOL", "RULE", "CALL"];
  const rows = [titles.map((title): Piece => ["strong", title])];
  let isEmpty = true;
  for (const decision of shown) {
    isEmpty = false;
    if (rows.push(rowOf(decision)) < MAX_ROWS) continue;
    out.table(rows.splice(0));
    out.flush();
  }
  if (!isEmpty) out.table(rows);
}

const rowOf = ({
  time,
  project,
  session,
  result,
  outcome,
  agent,
  host,
  tool,
  what,
  pattern,
}: LoggedDecision): Piece[] => [
  localTime(time),
  clip(path.basename(project ?? ""), 20),
  session?.slice(-ID_LENGTH) ?? "",
  [result, outcome],
  agent || host !== "pi" ? `${tool} (${agent ?? host})`.trim() : tool,
  clip(pattern ?? "", 30),
  clip(what, 120),
];
