import { plural } from "../../text/display.ts";
import type { Output } from "../output.ts";
import { per100, type Summary } from "./tally.ts";

const MAX_DENIALS = 15;

export function showSummary(out: Output, summary: Summary, sessions: number): void {
  const { calls, allowed, asks, prompts, promptsPer100, denied } = summary;
  out.line(
    `${plural(calls, "call")} in ${plural(sessions, "session")}: ${allowed} allowed, ${asks} would ask, ${denied} denied.`,
  );
  out.line(
    ["strong", `${promptsPer100} prompts per 100 calls`],
    ` (${prompts}), if each is answered "for this session".`,
  );
  showDenials(out, summary);
  showSuggestions(out, summary);
  if (!summary.others.length) return;
  heading(out, "What asks most otherwise, and is yours to weigh");
  out.table(summary.others.map(({ what, prompts: count }) => [String(count).padStart(5), what]));
}

function showDenials(out: Output, { denials }: Summary): void {
  if (denials.length) heading(out, "Would be denied");
  for (const { what, rule, count } of denials.slice(0, MAX_DENIALS)) {
    out.line(String(count).padStart(5), "  ", ["deny", what]);
    out.line(["faint", `       ${rule}`]);
  }
  if (denials.length > MAX_DENIALS) out.line(`       and ${denials.length - MAX_DENIALS} more, which --json lists`);
}

function showSuggestions(out: Output, { suggestions, prompts, calls }: Summary): void {
  if (!suggestions.length) return;
  const left = suggestions.reduce((rest, didYouMean) => rest - didYouMean.prompts, prompts);
  heading(out, `Safe rules that would leave about ${per100(left, calls)} prompts per 100 calls`);
  out.table(
    suggestions.map(({ surface, pattern, prompts: count }) => [
      `-${count}`.padStart(5),
      ["allow", `"${surface}": { ${JSON.stringify(pattern)}: "allow" }`],
    ]),
  );
  out.line('       Put each after any "*" and before your own asks and denies, so that those still win.');
}

function heading(out: Output, text: string): void {
  out.line();
  out.line(["strong", `${text}:`]);
}
