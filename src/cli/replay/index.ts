import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import type { Command } from "../command.ts";
import { locationsOf, POLICY_OPTIONS, TRUST_OPTIONS, trustOf, warn } from "../policy-options.ts";
import { findSessions, placesOf } from "./find-sessions.ts";
import { replayFiles } from "./replayer.ts";
import { progressReporter, showSummary } from "./report.ts";
import { Statistics } from "./statistics.ts";
import { Warnings } from "./warnings.ts";

export const replay: Command = {
  summary: "Judge the calls of past sessions, and suggest rules",
  usage: ["[OPTIONS] [SESSION…]"],
  details: `SESSION is a session file, a folder of them, or an agent: pi, claude, codex
    or gemini. By default, the history of all four is read. Each session is judged
    in its own project, as the files are today. Nothing is run or saved.
    With --config it shows what a proposed policy would have done.`,
  options: {
    ...POLICY_OPTIONS,
    cwd: { valueName: "DIR", description: "Judge every session in this project" },
    ...TRUST_OPTIONS,
  },
  examples: ["", "claude", "--config proposed.jsonc", "--json ~/.pi/agent/sessions/--home-me-app--"],

  async run(args, { out, err }) {
    const [locations, trusted, warnings] = [locationsOf(args), trustOf(args), new Warnings()];
    const files = findSessions(args.operands, locations, warnings);
    if (args.has("config")) requireValidConfig(openWorkspace(locations, trusted), undefined);
    const choices = { locations, inOneProject: args.has("cwd"), trusted, agent: args.value("agent"), warnings };
    const stats = new Statistics();
    try {
      await replayFiles(files, choices, stats, progressReporter(err, files, stats));
    } finally {
      err.progress();
    }
    warn(err, warnings.list());
    if (args.has("json")) out.json({ ...stats.summary, warnings: warnings.list() });
    else if (stats.total.sessions) showSummary(out, stats.summary);
    else out.line(`There are no sessions in ${placesOf(args.operands, locations).join(", ")}.`);
    return 0;
  },
};
