import { decisionsIn, type LoggedDecision, latest } from "../../audit/logged-decisions.ts";
import { clip, fromHome, localTime, oneLine } from "../../text/display.ts";
import type { Subcommand } from "./controls.ts";

const DEFAULT_COUNT = 15;

export const log: Subcommand = ({ locations, newContext }, rest) => {
  if (rest && !/^[1-9]\d*$/.test(rest)) throw new Error("Usage: /permission-system log [N]");
  const off = newContext().config.settings.permissionReviewLog === false ? ["The review log is switched off."] : [];
  const lines = latest(decisionsIn(locations.logs), Number(rest) || DEFAULT_COUNT).map(lineOf);
  const heading = `${lines.length ? "The latest decisions" : "There are no decisions"} in ${fromHome(locations.logs, locations.home)}`;
  return [...off, heading, ...lines].join("\n");
};

function lineOf({ time, outcome, tool, what, agent }: LoggedDecision): string {
  const call = [tool === "bash" ? "" : tool, what].filter(Boolean).join(" ");
  const who = agent ? `[${agent}] ` : "";
  return oneLine(`${localTime(time).slice(5)}  ${outcome.padEnd(20)} ${who}${clip(oneLine(call), 100)}`);
}
