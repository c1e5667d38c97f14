import fs from "node:fs";
import path from "node:path";
import { type Locations, locationsIn } from "../../config/locations.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { askingResults } from "../../engine/decide.ts";
import { evaluate } from "../../engine/evaluate.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { plural } from "../../text/display.ts";
import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import { sessionsFolder } from "../../workspace/pi-settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Command, ParsedArgs } from "../command.ts";
import { locationsOf, POLICY_OPTIONS, TRUST_OPTIONS, trustOf, warn } from "../policy-options.ts";
import { progressReporter, showSummary } from "./report.ts";
import { type PastCall, type SessionFile, sessionFilesIn } from "./session-files.ts";
import { Statistics } from "./statistics.ts";

export const replay: Command = {
  summary: "Judge the calls of past Pi sessions, and suggest rules",
  usage: ["[OPTIONS] [SESSION…]"],
  details: `SESSION is a session file or a folder of them; by default, all of Pi's. Each is
    judged in its own project, as the files are today. Nothing is run or saved.
    With --config it shows what a proposed policy would have done.`,
  options: {
    ...POLICY_OPTIONS,
    cwd: { valueName: "DIR", description: "Judge every session in this project" },
    ...TRUST_OPTIONS,
  },
  examples: ["", "--config proposed.jsonc", "--json ~/.pi/agent/sessions/--home-me-app--"],

  async run(args, { out, err }) {
    const real = locationsOf(args);
    const defaultFolder = sessionsFolder(real.agentDir, real.cwd);
    const files = sessionFilesIn(args.operands.length ? args.operands : [defaultFolder].filter(fs.existsSync));
    const stats = new Statistics();
    const showProgress = progressReporter(err, files, stats);
    const workspaceFor = workspaceOpener(args, real);
    if (args.has("config")) requireValidConfig(workspaceFor(), undefined);
    const paths = new Set(files.map((file) => file.path));
    try {
      for (const file of files) {
        let replayCall: ReturnType<typeof startReplay> | undefined;
        for await (const call of file.calls(paths)) {
          replayCall ??= startReplay(workspaceFor(file.cwd), stats);
          await replayCall({ ...call, agent: args.value("agent") ?? call.agent });
          showProgress();
        }
        finishFile(file, stats);
        showProgress();
      }
    } finally {
      err.progress();
    }
    warn(err, stats.warnings);
    if (args.has("json")) out.json({ ...stats.summary, warnings: [...stats.warnings] });
    else if (stats.sessions) showSummary(out, stats.summary);
    else out.line(`There are no sessions in ${args.operands.join(", ") || defaultFolder}.`);
    return 0;
  },
};

/** The sessions of one project come one after another, so only the latest workspace is cached. */
function workspaceOpener(args: ParsedArgs, real: Locations): (sessionCwd?: string) => Workspace {
  let latest: Workspace | undefined;
  return (sessionCwd = "") => {
    const cwd = args.has("cwd") || !path.isAbsolute(sessionCwd) ? real.cwd : sessionCwd;
    if (latest?.locations.cwd !== cwd)
      latest = openWorkspace(locationsIn({ ...real, cwd }, { globalConfig: real.globalConfig }), trustOf(args));
    return latest;
  };
}

/** Returns a function that evaluates the next call of one session. Every prompt is answered "for this session". */
function startReplay(workspace: Workspace, stats: Statistics): (call: PastCall) => Promise<void> {
  const note = (message: string): void => void stats.warnings.add(message);
  const approvals = workspace.approvals(note);
  // No answer is added to this store, so it holds only what was saved with "always".
  const saved = workspace.approvals(note);
  const sandbox = new Sandbox(workspace.locations.sandbox, note);
  const agents = new Set<string | undefined>();
  return async (call) => {
    const { agent } = call;
    if (!agents.has(agent)) for (const warning of requireValidConfig(workspace, agent)) note(warning);
    agents.add(agent);
    const context = new EvaluationContext(workspace, approvals, { agent, sandbox });
    const evaluation = evaluate({ call }, context);
    const { verdict, reasons, grants } = evaluation;
    const approved = reasons.filter(({ by }) => by === "approval");
    const usesSessionApproval = approved.some(({ result }) => !grants.findCovering(result, saved.grantSets()));
    stats.countCall(evaluation, usesSessionApproval && verdict === "allow");
    if (verdict !== "ask") return;
    stats.countPrompt(evaluation, context);
    const asking = askingResults(evaluation);
    if (!asking.some(({ rule }) => rule.guard === "own-files"))
      await approvals.remember(grants.approvalOf(asking, "usual"), "session");
  };
}

function finishFile(file: SessionFile, stats: Statistics): void {
  file.bytesRead = file.size;
  if (file.cwd === undefined) {
    const message = `${file.path} is not a Pi session: it does not start with a session's header.`;
    if (file.namedByUser) throw new Error(message);
    stats.warnings.add(message);
    return;
  }
  stats.sessions++;
  const { damagedLines } = file;
  if (damagedLines) stats.warnings.add(`${file.path} has ${plural(damagedLines, "line")} that cannot be read.`);
}
