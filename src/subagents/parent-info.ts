import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { ownerOfRefusals } from "./refusal-file.ts";

/** The variable in which child processes inherit their parent's info. */
export const PARENT_VARIABLE = "PI_PERMISSION_PARENT";

const QUEUE_ADDRESS = v.object({
  socket: v.string(),
  sessionId: v.string(),
  /** The parent's authorizers see the asks of subagents. Those of an earlier release do not. */
  consults: v.optional(v.boolean()),
});

/** Where to find a session's rules. A child reads the files itself, so the denies hold after the parent has ended. */
const RULE_LOCATION = v.object({
  cwd: v.string(),
  home: v.string(),
  agentDir: v.string(),
  agent: v.optional(v.string()),
  trusted: v.boolean(),
  /** What `--permit` names, with a digest of its files as the run began. */
  runPolicy: v.optional(v.object({ file: v.string(), digest: v.string() })),
});

/** A parent and its child may run different releases, so the names of these fields must not change. */
const PARENT_INFO = v.object({
  version: v.literal(1),
  pid: v.number(),
  /** The prompt queue that answers for subagents. It is absent if nobody can be asked. */
  desk: v.optional(QUEUE_ADDRESS),
  /** If nobody can be asked: the file to which subagents add their refusals, for the list at the end of the run. */
  refusals: v.optional(v.string()),
  /** The agents of the latest tasks that the session handed out, by the digest of the task. */
  delegations: v.optional(v.record(v.string(), v.string())),
  /** The session's own rules, after those of its ancestors. */
  lineage: v.array(RULE_LOCATION),
});

export type QueueAddress = v.InferOutput<typeof QUEUE_ADDRESS>;
export type RuleLocation = v.InferOutput<typeof RULE_LOCATION>;

/** What a session tells its subagents. */
export type ParentInfo = v.InferOutput<typeof PARENT_INFO>;

/** Throws if it cannot be read, because it may lead to denies. */
export function parseParentInfo(text: string, source: string): ParentInfo {
  try {
    return v.parse(PARENT_INFO, JSON.parse(text));
  } catch {
    throw new Error(`${source} does not describe a parent session that this release knows`);
  }
}

/** The info of each running session, for subagents that are told only their parent's id. */
export class ParentStore {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  find(sessionId: string): ParentInfo | undefined {
    const file = this.#file(sessionId);
    return fs.existsSync(file) ? parseParentInfo(fs.readFileSync(file, "utf8"), file) : undefined;
  }

  put(sessionId: string, info: ParentInfo): void {
    const temporary = path.join(this.#folder, `${info.pid}.draft`);
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    try {
      fs.writeFileSync(temporary, JSON.stringify(info), { mode: 0o600 });
      fs.renameSync(temporary, this.#file(sessionId));
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  }

  remove(sessionId: string): void {
    fs.rmSync(this.#file(sessionId), { force: true });
  }

  /** Removes the files of processes that were killed. */
  removeStale(): void {
    for (const name of fs.existsSync(this.#folder) ? fs.readdirSync(this.#folder) : []) {
      const file = path.join(this.#folder, name);
      try {
        process.kill(ownerOfRefusals(file) ?? JSON.parse(fs.readFileSync(file, "utf8")).pid, 0);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ESRCH") fs.rmSync(file, { force: true });
      }
    }
  }

  #file(sessionId: string): string {
    return path.join(this.#folder, `${encodeURIComponent(sessionId)}.json`);
  }
}
