import { textAt } from "../../calls/input.ts";
import type { Fields } from "../../gate/log-file.ts";
import { clipped, fromHome, oneLine } from "../../text/display.ts";
import type { Subcommand } from "./controls.ts";

const DEFAULT_COUNT = 15;

export const log: Subcommand = ({ logs, locations, home, judge }, rest) => {
  if (rest && !/^[1-9]\d*$/.test(rest)) throw new Error("Usage: /permission-system log [N]");
  const decisions = logs.reviewed().filter((entry) => textAt(entry, "resolution"));
  const off = judge().inForce.settings.permissionReviewLog === false ? ["The review log is switched off."] : [];
  const lines = decisions.slice(-(Number(rest) || DEFAULT_COUNT)).map(lineOf);
  const heading = `${lines.length ? "The latest decisions" : "There are no decisions"} in ${fromHome(locations.logs, home)}`;
  return [...off, heading, ...lines].join("\n");
};

function lineOf(entry: Fields): string {
  const field = (key: string): string | undefined => textAt(entry, key);
  const time = new Date(field("timestamp") ?? "").toLocaleString("sv").slice(5, 16);
  const what =
    field("command") ??
    [field("toolName") ?? "skill", field("target") ?? field("skillName") ?? field("path")].filter(Boolean).join(" ");
  const agent = field("agentName");
  return oneLine(
    `${time}  ${field("resolution")?.replace("confirmation_unavailable", "unanswered").replaceAll("_", " ").padEnd(20)} ${agent ? `[${agent}] ` : ""}${clipped(oneLine(what), 100)}`,
  );
}
