import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { ignoreErrors } from "../paths/disk.ts";

const RECORD = v.object({ version: v.literal(1), lines: v.array(v.string()) });

/** The id of the process that a refusal file belongs to. Any other file has none. */
export function ownerOfRefusals(file: string): number | undefined {
  const [, pid] = /^(\d+)-.*\.refusals$/.exec(path.basename(file)) ?? [];
  return pid === undefined ? undefined : Number(pid);
}

/** How the subagents of a run that nobody watches tell it of their refusals. It only exists once there is one. */
export class RefusalFile {
  readonly path: string;
  /** It belongs to this session, and not to an ancestor. */
  readonly isOwn: boolean;

  static createIn(folder: string): RefusalFile {
    return new RefusalFile(path.join(folder, `${process.pid}-${crypto.randomUUID()}.refusals`), true);
  }

  constructor(file: string, isOwn = false) {
    this.path = file;
    this.isOwn = isOwn;
  }

  get isOfThisProcess(): boolean {
    return ownerOfRefusals(this.path) === process.pid;
  }

  add(lines: readonly string[]): void {
    fs.mkdirSync(path.dirname(this.path), { recursive: true, mode: 0o700 });
    fs.appendFileSync(this.path, `${JSON.stringify({ version: 1, lines })}\n`, { mode: 0o600 });
  }

  /** Returns the refusals, and deletes the file. One that cannot be read still counts. */
  take(): string[][] {
    if (!fs.existsSync(this.path)) return [];
    const records = fs.readFileSync(this.path, "utf8").split("\n").filter(Boolean);
    fs.rmSync(this.path, { force: true });
    return records.map((text) => ignoreErrors(() => v.parse(RECORD, JSON.parse(text)).lines) ?? ["A subagent's call"]);
  }
}
