import { messageOf } from "../../text/display.ts";

/** How many warnings of each kind are shown, and what the others are called. */
const KINDS = {
  config: { limit: 20, others: "warnings about configs" },
  damaged: { limit: 5, others: "files with lines that cannot be read" },
  unreadable: { limit: 3, others: "files that cannot be read" },
  call: { limit: 3, others: "warnings about calls that cannot be judged" },
  foreign: { limit: 3, others: "files that are not sessions" },
  project: { limit: 3, others: "sessions that do not name their project" },
} as const;

type Kind = keyof typeof KINDS;

/** The warnings of a replay. A history has thousands of files, so only the first few of each kind are shown. */
export class Warnings {
  readonly #messages = new Map<Kind, Set<string>>();

  add(kind: Kind, message: string): void {
    this.#messages.set(kind, (this.#messages.get(kind) ?? new Set<string>()).add(message));
  }

  cannotRead(file: string, error: unknown): void {
    this.add("unreadable", `Cannot read ${file}: ${messageOf(error)}.`);
  }

  list(): string[] {
    return [...this.#messages].flatMap(([kind, messages]) => {
      const { limit, others } = KINDS[kind];
      if (messages.size <= limit + 1) return [...messages];
      return [...[...messages].slice(0, limit), `There are ${messages.size - limit} more ${others}.`];
    });
  }
}
