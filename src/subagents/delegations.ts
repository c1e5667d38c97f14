import { digestOf } from "../text/digest.ts";
import { asObject, type JsonObject, stringAt } from "../util/json.ts";
import type { ParentInfo } from "./parent-info.ts";

const MAX_TASKS = 32;
const MAX_NAME = 100;

const keyOf = (task: string): string => digestOf(task).slice(0, 16);

/** Pi's example extension does not tell a child which agent it is, but the parent has seen the call that starts it. */
export class Delegations {
  #latest: [string, string][] = [];

  get byDigest(): Record<string, string> {
    return Object.fromEntries(this.#latest);
  }

  note(input: JsonObject): void {
    if (!input.agent && !input.tasks && !input.chain) return;
    const pairs = [input, input.tasks, input.chain].flat().flatMap((item): [string, string][] => {
      const [agent, task] = [stringAt(asObject(item), "agent"), stringAt(asObject(item), "task")];
      return agent && agent.length <= MAX_NAME && task !== undefined ? [[keyOf(task), agent]] : [];
    });
    // If several agents get the same task, the task does not identify the agent.
    const clashes = (digest: string, agent: string): boolean =>
      pairs.some(([other, name]) => other === digest && name !== agent);
    const entries = pairs
      .slice(0, MAX_TASKS)
      .map(([digest, agent]): [string, string] => [digest, clashes(digest, agent) ? "" : agent]);
    this.#latest = [...this.#latest, ...entries].slice(-MAX_TASKS);
  }
}

/** The agent that this process was started as. */
export function launchedAgent(parent: ParentInfo | undefined): string | undefined {
  const { argv, env } = process;
  const delegated = parent?.delegations?.[keyOf(argv.at(-1)?.replace(/^Task: /, "") ?? "")];
  const prompt = argv[argv.indexOf("--append-system-prompt") + 1] ?? "";
  const [, inFileName] = /[/\\]pi-subagent-\w+[/\\]prompt-([\w.-]+)\.md$/.exec(prompt) ?? [];
  // The file's name is this child's own, but has `_` for some characters.
  const agrees = inFileName === undefined || delegated?.replace(/[^\w.-]+/g, "_") === inFileName;
  return (
    (agrees && delegated) ||
    inFileName ||
    env.PI_SUBAGENT_CHILD_AGENT?.trim() ||
    env.PI_SUBAGENT_NAME?.trim() ||
    undefined
  );
}
