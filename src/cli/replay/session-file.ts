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

  constructor(file: string, namedByUser: boolean) {
    this.path = file;
    this.size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    this.namedByUser = namedByUser;
  }

  /** Its calls, without those that have been seen. */
  async *calls(context: HistoryContext, seen: SeenCalls): AsyncGenerator<[Source, PastCall]> {
    let reader: ((record: JsonObject) => [Source, PastCall][]) | undefined;
    const callsIn = (record: JsonObject): [Source, PastCall][] => {
      this.records++;
      reader ??= this.#recognise(record, context);
      return reader?.(record).filter(([, call]) => !seen.isRepeat(call, this.path)) ?? [];
    };
    try {
      for await (const lines of jsonLines(this.path, (bytes) => (this.bytesRead = bytes)))
        for (const record of lines) for (const call of this.#unlessDamaged(record, callsIn)) yield call;
    } catch (error) {
      this.failure = error;
    }
    this.bytesRead = this.size;
  }

  #recognise(record: JsonObject, context: HistoryContext): ((record: JsonObject) => [Source, PastCall][]) | undefined {
    const isPi = this.records === 1 && record.type === "session";
    const source = isPi ? "pi" : HOST_NAMES.find((host) => HISTORIES[host].marksTranscript(record));
    this.hasBookkeeping ||= HOST_NAMES.some((host) => HISTORIES[host].isBookkeeping?.(record));
    if (!source) return undefined;
    this.source = source;
    const read = source === "pi" ? piReader(record, context.files) : HISTORIES[source].reader(this.path, context);
    return (one) => read(one).map((call) => [source, call]);
  }

  /** A line can be JSON and still be damaged, as when a URL in it is not one. */
  #unlessDamaged<Call>(record: JsonObject | undefined, read: (record: JsonObject) => Call[]): Call[] {
    try {
      if (record) return read(record);
    } catch {}
    this.damagedLines++;
    return [];
  }
}
