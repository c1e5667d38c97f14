import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";

/** The variable in which child processes inherit the card of their parent. */
export const PARENT_VARIABLE = "PI_PERMISSION_PARENT";

const DESK = v.object({ socket: v.string(), sessionId: v.string() });

/** Where to find a session's rules. They are read from its files, so that its denies outlive it. */
const RULES = v.object({
  cwd: v.string(),
  home: v.string(),
  agentDir: v.string(),
  agent: v.optional(v.string()),
  trusted: v.boolean(),
});

const CARD = v.object({
  version: v.literal(1),
  pid: v.number(),
  /** Absent where nobody can be asked. */
  desk: v.optional(DESK),
  /** The agents of the latest tasks that the session handed out, by the digest of the task. */
  delegations: v.optional(v.record(v.string(), v.string())),
  /** The session's own rules, after those of its ancestors. */
  lineage: v.array(RULES),
});

export type QueueAddress = v.InferOutput<typeof DESK>;
export type Rules = v.InferOutput<typeof RULES>;

/** What a session tells its subagents. */
export type ParentInfo = v.InferOutput<typeof CARD>;

/** Throws for a card that cannot be read, because it may hold denies. */
export function parseParentInfo(text: string, source: string): ParentInfo {
  try {
    return v.parse(CARD, JSON.parse(text));
  } catch {
    throw new Error(`${source} does not describe a parent session that this release knows`);
  }
}

/** The cards of running sessions, for subagents that are told only their parent's id. */
export class ParentStore {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  find(sessionId: string): ParentInfo | undefined {
    const file = this.#file(sessionId);
    return fs.existsSync(file) ? parseParentInfo(fs.readFileSync(file, "utf8"), file) : undefined;
  }

  put(sessionId: string, card: ParentInfo): void {
    const draft = path.join(this.#folder, `${card.pid}.draft`);
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, JSON.stringify(card), { mode: 0o600 });
    fs.renameSync(draft, this.#file(sessionId));
  }

  remove(sessionId: string): void {
    fs.rmSync(this.#file(sessionId), { force: true });
  }

  /** Removes the cards of processes that were killed. */
  sweep(): void {
    for (const name of fs.existsSync(this.#folder) ? fs.readdirSync(this.#folder) : []) {
      const file = path.join(this.#folder, name);
      try {
        process.kill(JSON.parse(fs.readFileSync(file, "utf8")).pid, 0);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ESRCH") fs.rmSync(file, { force: true });
      }
    }
  }

  #file(sessionId: string): string {
    return path.join(this.#folder, `${encodeURIComponent(sessionId)}.json`);
  }
}
