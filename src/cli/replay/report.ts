import { plural } from "../../text/display.ts";
import type { Output, Piece } from "../output.ts";
import type { SessionFile } from "./session-file.ts";
import { titleOf } from "./sources.ts";
import { per100, type Statistics, type Summary } from "./statistics.ts";

const MAX_DENIALS = 15;
/** A terminal overwrites each progress line. A log keeps them all, so it gets fewer. */
const PROGRESS_MS = { terminal: 100, log: 2000 };

export function progressReporter(err: Output, files: readonly SessionFile[], stats: Statistics): () => void {
  const interval = err.isTerminal ? PROGRESS_MS.terminal : PROGRESS_MS.log;
  const total = (field: "size" | "bytesRead"): number => files.reduce((sum, file) => sum + file[field], 0);
  let shownAt = Date.now();
  return () => {
    if (Date.now() - shownAt < interval) return;
    shownAt = Date.now();
    const percent = Math.min(100, Math.floor((100 * total("bytesRead")) / (total("size") || 1)));
    const { sessions, calls } = stats.total;
    err.progress(`${percent}%  ${sessions} of ${plural(files.length, "session")}, ${plural(calls, "call")}`);
  };
}

export function showSummary(out: Output, summary: Summary): void {
  const { sessions, calls, allowed, asks, prompts, promptsPer100, denied, hosts, others } = summary;
  const verdicts = `${allowed} allowed, ${asks} would ask, ${denied} denied`;
  out.line(`${plural(calls, "call")} in ${plural(sessions, "session")}: ${verdicts}.`);
  const rate = `${promptsPer100} prompts per 100 calls`;
  const onlyPi = hosts.every(({ host }) => host === "pi");
  out.line(["strong", rate], ` (${prompts})`, onlyPi ? ', if each is answered "for this session".' : ".");
  showSkipped(out, summary);
  if (!onlyPi) showHosts(out, summary);
  showDenials(out, summary);
  showSuggestions(out, summary);
  if (others.length) out.heading("What asks most otherwise, and is yours to weigh");
  out.table(others.map(({ what, prompts: count }) => [String(count).padStart(5), what]));
}

function showSkipped(out: Output, { damagedLines, unreadableCalls }: Summary): void {
  const skipped = [
    damagedLines && plural(damagedLines, "damaged line"),
    unreadableCalls && plural(unreadableCalls, "unreadable call"),
  ].filter(Boolean);
  if (skipped.length) out.line(`Skipped ${skipped.join(" and ")}.`);
}

function showHosts(out: Output, { hosts, leftToHost }: Summary): void {
  const columns = ["sessions", "calls", "allowed", "asks", "prompts", "denied"] as const;
  const cell = (value: string | number): string => String(value).padStart(8);
  const rows = hosts.map((one) => [`  ${titleOf(one.host)}`, ...columns.map((column) => cell(one[column]))]);
  out.line();
  out.table([["", ...columns.map((column): Piece => ["faint", cell(column)])], ...rows]);
  out.line();
  if (hosts.some(({ host }) => host === "pi")) out.line('In Pi, each prompt counts as answered "for this session".');
  out.line("A hook remembers no answer, so there every ask counts as a prompt.");
  for (const { host, asks, canAsk } of hosts)
    if (asks && !canAsk) out.line(`${titleOf(host)} cannot ask, so its ${plural(asks, "ask")} would be refused.`);
  if (leftToHost) out.line(`Of the allowed calls, ${leftToHost} would be left to the agent's own rules.`);
}

function showDenials(out: Output, { denials }: Summary): void {
  if (denials.length) out.heading("Would be denied");
  for (const { what, rule, count } of denials.slice(0, MAX_DENIALS)) {
    out.line(String(count).padStart(5), "  ", ["deny", what]);
    out.line(["faint", `       ${rule}`]);
  }
  if (denials.length > MAX_DENIALS) out.line(`       and ${denials.length - MAX_DENIALS} more, which --json lists`);
}

function showSuggestions(out: Output, { suggestions, prompts, calls }: Summary): void {
  if (!suggestions.length) return;
  const left = suggestions.reduce((rest, suggestion) => rest - suggestion.prompts, prompts);
  out.heading(`Safe rules that would leave about ${per100(left, calls)} prompts per 100 calls`);
  const width = Math.max(5, ...suggestions.map((suggestion) => `-${suggestion.prompts}`.length));
  const rows = suggestions.map(({ surface, pattern, prompts: count }): Piece[] => [
    `-${count}`.padStart(width),
    ["allow", `"${surface}": { ${JSON.stringify(pattern)}: "allow" }`],
  ]);
  out.table(rows);
  out.line('       Put each after any "*" and before your own asks and denies, so that those still win.');
}
