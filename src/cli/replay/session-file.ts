import fs from "node:fs";
import { HOST_NAMES } from "../../host-table.ts";
import type { HistoryContext } from "../../hosts/history.ts";
import { HISTORIES } from "../../hosts/index.ts";
import type { JsonObject } from "../../util/json.ts";
import { jsonLines } from "./json-lines.ts";
import { type PastCall, piReader } from "./pi-session.ts";
import type { SeenCalls } from "./seen-calls.ts";
import type { Source } from "./sources.ts";

/** A file that may be a session. Its records show which agent wrote it. */
export class SessionFile {
  readonly path: string;
  readonly size: number;
  /** If the user named the file itself, it is an error for it not to be a session. */
  readonly namedByUser: boolean;
  bytesRead = 0;
  records = 0;
  damagedLines = 0;
  /** It stays unset if the file is not a session. */
  source: Source | undefined;
  /** It has records that an agent keeps beside its sessions. */
  hasBookkeeping = false;
  /** Why it could not be read to its end. */
  failure: unknown;
  #reader: ((record: JsonObject) => PastCall[]) | undefined;

  constructor(file: string, namedByUser: boolean) {
    this.path = file;
    this.size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    this.namedByUser = namedByUser;
  }

  /** Its calls, without those that have been seen. */
  async *calls(context: HistoryContext, seen: SeenCalls): AsyncGenerator<[Source, PastCall]> {
    try {
      for await (const lines of jsonLines(this.path, (bytes) => (this.bytesRead = bytes)))
        for (const record of lines) for (const call of this.#callsIn(record, context, seen)) yield call;
    } catch (error) {
      this.failure = error;
    }
    this.bytesRead = this.size;
  }

  #callsIn(record: JsonObject | undefined, context: HistoryContext, seen: SeenCalls): [Source, PastCall][] {
    try {
      if (record) return this.#read(record, context).filter(([, call]) => !seen.isRepeat(call, this.path));
    } catch {
      // A line can be JSON and still be damaged, as when a URL in it is not one.
    }
    this.damagedLines++;
    return [];
  }

  #read(record: JsonObject, context: HistoryContext): [Source, PastCall][] {
    this.records++;
    this.source ??= this.#recognise(record);
    const { source } = this;
    if (!source) return [];
    this.#reader ??= source === "pi" ? piReader(record, context.files) : HISTORIES[source].reader(this.path, context);
    return this.#reader(record).map((call) => [source, call]);
  }

  #recognise(record: JsonObject): Source | undefined {
    if (this.records === 1 && record.type === "session") return "pi";
    this.hasBookkeeping ||= HOST_NAMES.some((host) => HISTORIES[host].isBookkeeping?.(record));
    return HOST_NAMES.find((host) => HISTORIES[host].marksTranscript(record));
  }
}
