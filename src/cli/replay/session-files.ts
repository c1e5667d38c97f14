import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import type { ToolCall } from "../../calls/tool-call.ts";
import { asObject, type JsonObject, stringAt } from "../../util/json.ts";

export interface PastCall extends ToolCall {
  readonly agent: string | undefined;
}

/** The session files that the paths name. A folder stands for all `.jsonl` files beneath it. */
export function sessionFilesIn(paths: readonly string[]): SessionFile[] {
  const files = paths.flatMap((given) => {
    const stats = fs.statSync(given, { throwIfNoEntry: false });
    if (!stats) throw new Error(`The session ${given} does not exist.`);
    if (!stats.isDirectory() && !stats.isFile()) throw new Error(`The session ${given} is not a regular file.`);
    const names = stats.isFile()
      ? [""]
      : fs.readdirSync(given, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
    return names.sort().map((name) => [path.resolve(given, name), stats.isFile()] as const);
  });
  return [...new Map(files)].flatMap(([file, named]) => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? new SessionFile(file, stats.size, named) : [];
  });
}

/** One of Pi's sessions, read a line at a time. */
export class SessionFile {
  readonly path: string;
  readonly size: number;
  /** If the user named the file itself, it is an error for it not to be a session. */
  readonly namedByUser: boolean;
  bytesRead = 0;
  damagedLines = 0;
  /** Known once the first call has been read. It stays unset if the file is not a session. */
  cwd: string | undefined;
  #agent: string | undefined;

  constructor(file: string, size: number, namedByUser: boolean) {
    this.path = file;
    this.size = size;
    this.namedByUser = namedByUser;
  }

  /** A forked session starts with a copy of its parent. That copy is skipped if the parent is among `replayed`. */
  async *calls(replayed: ReadonlySet<string>): AsyncGenerator<PastCall> {
    const entries = this.#entries();
    const header: JsonObject = (await entries.next()).value ?? {};
    if (header.type !== "session") return entries.return(undefined).then(() => {});
    this.cwd = stringAt(header, "cwd") ?? "";
    const copiedBefore = (replayed.has(stringAt(header, "parentSession") ?? "") && stringAt(header, "timestamp")) || "";
    for await (const entry of entries) {
      this.#noteAgent(entry);
      if ((stringAt(entry, "timestamp") ?? copiedBefore) < copiedBefore) continue;
      for (const call of callsIn(asObject(entry.message))) yield { ...call, agent: this.#agent };
    }
  }

  async *#entries(): AsyncGenerator<JsonObject> {
    const input = fs.createReadStream(this.path);
    try {
      for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
        this.bytesRead = input.bytesRead;
        const entry = this.#parseLine(line.trim());
        if (entry) yield entry;
      }
    } finally {
      input.destroy();
    }
  }

  #parseLine(line: string): JsonObject | undefined {
    try {
      return line ? asObject(JSON.parse(line)) : undefined;
    } catch {
      this.damagedLines++;
      return undefined;
    }
  }

  #noteAgent({ customType, data }: JsonObject): void {
    const name = customType === "active_agent" ? asObject(data).name : undefined;
    if (name === null) this.#agent = undefined;
    else if (typeof name === "string" && name.trim()) this.#agent = name.trim();
  }
}

/** The calls that the model made, and the nested calls that a tool's script made. */
function callsIn({ role, content, nestedCalls }: JsonObject): ToolCall[] {
  const list = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map(asObject) : []);
  const made = role === "assistant" ? list(content).filter(({ type }) => type === "toolCall") : [];
  // Pi leaves out the arguments of a nested call if they are large.
  const nested = list(asObject(nestedCalls).calls).filter((call) => call.arguments);
  return [...made, ...nested].flatMap(({ name, arguments: input }) =>
    typeof name === "string" ? { name, input: asObject(input) } : [],
  );
}
