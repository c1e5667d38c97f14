import fs from "node:fs";
import path from "node:path";
import { Locations } from "../../config/locations.ts";
import { plural } from "../../text/display.ts";
import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import { sessionsFolder } from "../../workspace/pi-settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Command, Given } from "../command.ts";
import type { Output } from "../output.ts";
import { locationsOf, POLICY_OPTIONS, TRUST_OPTIONS, trustOf, warn } from "../policy-options.ts";
import { Replayer } from "./replayer.ts";
import { showSummary } from "./report.ts";
import { type SessionFile, sessionFilesIn } from "./session-files.ts";
import { Tally } from "./tally.ts";

/** A log is not flooded with lines that a terminal would overwrite. */
const PROGRESS_MS = { terminal: 100, log: 2000 };

export const replay: Command = {
  summary: "Judge the calls of past Pi sessions, and suggest rules",
  forms: ["[OPTIONS] [SESSION…]"],
  details: `SESSION is a session file or a folder of them; by default, all of Pi's. Each is
    judged in its own project, as the files are today. Nothing is run or saved.
    With --config it shows what a proposed policy would have done.`,
  options: { ...POLICY_OPTIONS, cwd: { takes: "DIR", does: "Judge every session in this project" }, ...TRUST_OPTIONS },
  examples: ["", "--config proposed.jsonc", "--json ~/.pi/agent/sessions/--home-me-app--"],

  async run(given, { out, err }) {
    const real = locationsOf(given);
    const usual = sessionsFolder(real.agentDir, real.cwd);
    const files = sessionFilesIn(
      given.operands.length ? given.operands : [usual].filter((folder) => fs.existsSync(folder)),
    );
    const run = new Run(given, real, files, err);
    try {
      for (const file of files) await run.take(file);
    } finally {
      err.progress();
    }
    const { sessions, warnings, tally } = run;
    warn(err, warnings);
    if (given.has("json")) out.json({ sessions, ...tally.summary, warnings: [...warnings] });
    else if (sessions) showSummary(out, tally.summary, sessions);
    else out.line(`There are no sessions in ${given.operands.join(", ") || usual}.`);
    return 0;
  },
};

/** One pass over the sessions. */
class Run {
  readonly tally = new Tally();
  readonly warnings = new Set<string>();
  sessions = 0;
  readonly #given: Given;
  readonly #real: Locations;
  readonly #paths: ReadonlySet<string>;
  readonly #bytes: number;
  readonly #err: Output;
  readonly #pause: number;
  #last: Workspace | undefined;
  #bytesDone = 0;
  #shown = Date.now();

  constructor(given: Given, real: Locations, files: readonly SessionFile[], err: Output) {
    this.#given = given;
    this.#real = real;
    this.#paths = new Set(files.map((file) => file.path));
    this.#bytes = files.reduce((sum, { size }) => sum + size, 0);
    this.#err = err;
    this.#pause = err.isTerminal ? PROGRESS_MS.terminal : PROGRESS_MS.log;
    if (given.has("config")) requireValidConfig(this.#workspace(""), undefined);
  }

  async take(file: SessionFile): Promise<void> {
    let replayer: Replayer | undefined;
    const agents = new Set<string | undefined>();
    for await (const past of file.calls(this.#paths)) {
      const [workspace, agent] = [this.#workspace(file.cwd), this.#given.value("agent") ?? past.agent];
      if (!agents.has(agent)) for (const warning of requireValidConfig(workspace, agent)) this.warnings.add(warning);
      agents.add(agent);
      replayer ??= new Replayer(workspace, this.tally, (message) => this.warnings.add(message));
      await replayer.take({ ...past, agent });
      this.#showProgress(file.bytesRead);
    }
    this.#bytesDone += file.size;
    this.#finish(file);
  }

  #finish({ cwd, named, damagedLines, path: file }: SessionFile): void {
    const other = `${file} is not a Pi session: it does not start with a session's header.`;
    if (cwd === undefined && named) throw new Error(other);
    if (cwd === undefined) this.warnings.add(other);
    else this.sessions++;
    if (cwd !== undefined && damagedLines)
      this.warnings.add(`${file} has ${plural(damagedLines, "line")} that cannot be read.`);
    this.#showProgress(0);
  }

  /** The sessions of one project lie together, so only the last is kept. */
  #workspace(recorded = ""): Workspace {
    const real = this.#real;
    const cwd = this.#given.has("cwd") || !path.isAbsolute(recorded) ? real.cwd : recorded;
    if (this.#last?.locations.cwd !== cwd) {
      const locations = new Locations({ ...real, cwd }, { globalConfig: real.globalConfig });
      this.#last = openWorkspace(locations, trustOf(this.#given));
    }
    return this.#last;
  }

  #showProgress(bytesOfFile: number): void {
    if (Date.now() - this.#shown < this.#pause) return;
    this.#shown = Date.now();
    const share = Math.min(100, Math.floor((100 * (this.#bytesDone + bytesOfFile)) / (this.#bytes || 1)));
    this.#err.progress(
      `${share}%  ${this.sessions} of ${plural(this.#paths.size, "session")}, ${plural(this.tally.calls, "call")}`,
    );
  }
}
