import assert from "node:assert/strict";
import path from "node:path";
import { Project } from "../../src/approvals/project.ts";
import { SavedApprovals } from "../../src/approvals/saved-approvals.ts";
import { ApprovalStore } from "../../src/approvals/store.ts";
import { Logs } from "../../src/audit/logs.ts";
import { Config } from "../../src/config/config.ts";
import { locationsIn } from "../../src/config/locations.ts";
import { runPolicyNamed } from "../../src/config/run-policy.ts";
import { snapshotProject } from "../../src/config/trust.ts";
import { UnreviewedFiles } from "../../src/config/unreviewed-files.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { Gate } from "../../src/gate/gate.ts";
import { UserPromptQueue } from "../../src/gate/prompt-queue.ts";
import { realDisk } from "../../src/paths/disk.ts";
import { POSIX } from "../../src/paths/notation.ts";
import { PathContext } from "../../src/paths/path-context.ts";
import { GLOBAL_CONFIG, makeHome } from "./folders.mjs";

/** The gate behind the smallest possible front end, on real files. */
export function openGate(
  config,
  files = {},
  { trusted = true, agent, skills = [], entries = [], variables = {}, folders = makeHome(), admin, permit } = {},
) {
  folders.write({ [GLOBAL_CONFIG]: config, ...files });
  const { cwd, home, agentDir } = folders;
  // Only in this process can the administrator's file be elsewhere. `own-etc.mjs` is for the real place.
  const adminConfig = path.join(home, "../etc/config.json");
  folders.write({ [adminConfig]: admin });
  const runPolicy = permit && runPolicyNamed(permit.includes(".") ? folders.resolve(permit) : permit);
  const locations = { ...locationsIn(folders, { runPolicy }), adminConfig };
  const store = new Config(locations, trusted ? snapshotProject(locations) : undefined);
  const provider = {
    machine: { cwd, home, agentFolder: agentDir, variables, notation: POSIX, disk: realDisk },
    locations,
    ancestors: () => [],
    unreviewed: () => new UnreviewedFiles(locations.sandbox).read(),
    effectiveConfig: (name) => store.forAgent(name),
    toolInfo: ({ shellTools, commandEffects }) => ({
      shellTools,
      declarations: commandEffects,
      mcpServers: () => [],
      mcpFacts: () => {},
      extractor: (name) => gate.extractors.get(name),
    }),
    hostFiles: ({ piInfrastructureReadPaths: patterns = [] }) => ({
      skills,
      infrastructure: [],
      patterns,
      private: [],
      own: locations.own,
      overflowFolder: "/tmp",
    }),
  };
  const [events, warnings] = [[], []];
  const logs = new Logs(
    locations.logs,
    () => store.forAgent(agent).settings,
    (message) => warnings.push(message),
  );
  const warn = (message) => warnings.push(message);
  const saved = new SavedApprovals(locations.approvals, new Project(new PathContext(provider.machine)), warn);
  const sessionStore = { read: () => entries, add: (change) => entries.push(change) };
  const approvals = new ApprovalStore(sessionStore, saved, warn, !runPolicy);
  const emit = (channel, payload) => events.push({ channel, ...payload });
  const gate = new Gate(provider, approvals, logs, emit);
  const queueOf = (askUser) =>
    new UserPromptQueue({ askUser, approvals, emit, settings: () => store.forAgent(agent).settings, stopAgent() {} });
  const caller = { agent };
  const callOf = (what, input) => (input ? { name: what, input } : { name: "bash", input: { command: what } });

  return {
    ...folders,
    gate,
    machine: provider.machine,
    locations,
    events,
    logWarnings: warnings,
    warnings: () => store.forAgent(agent).warnings,
    config: () => store.forAgent(agent),
    evaluate: (what, input, more) => evaluate({ call: callOf(what, input) }, gate.context({ ...caller, ...more })),
    /** Takes a command, or a tool and its input. */
    verdict: (what, input) => evaluate({ call: callOf(what, input) }, gate.context(caller)).verdict,
    review: (what, input, askUser) =>
      gate.review({ ...caller, id: "call-1", call: callOf(what, input) }, askUser && queueOf(askUser)),
    queueOf,
  };
}

/** Asserts the verdicts of commands, given as lists by verdict. `stop` is either ask or deny. */
export function assertVerdicts(gate, lists) {
  const expected = Object.entries(lists).flatMap(([verdict, commands]) =>
    commands.map((command) => [command, verdict]),
  );
  const actual = expected.map(([command, wanted]) => {
    const verdict = Array.isArray(command) ? gate.verdict(...command) : gate.verdict(command);
    return wanted === "stop" && verdict !== "allow" ? wanted : verdict;
  });
  const wrong = expected.flatMap(([command, wanted], index) =>
    actual[index] === wanted ? [] : [`${JSON.stringify(command)}: ${actual[index]}, not ${wanted}`],
  );
  assert.deepEqual(wrong, []);
}
