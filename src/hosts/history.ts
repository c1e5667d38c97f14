import type { JsonObject } from "../util/json.ts";

/** What a host would have sent to the hook. */
export interface PastPayload {
  readonly tool: string;
  readonly input: JsonObject;
  /** Where it ran, if that may not be the project. It can be relative to the project. */
  readonly cwd?: string;
  /** The other fields that the adapter reads. */
  readonly fields?: JsonObject;
  /** What the host sends next for the same call, if the hook lets this through. */
  readonly followedBy?: PastPayload;
}

/** A call in a transcript. */
export interface RecordedCall extends PastPayload {
  /** Every record of the call has the same one, also in a transcript that was copied from this one. */
  readonly id?: string;
  /** Unset if the transcript does not tell. */
  readonly project: string | undefined;
}

/** What the readers of one replay share. */
export interface HistoryContext {
  readonly home: string;
  /** The paths of all the files that are replayed. */
  readonly files: ReadonlySet<string>;
  /** The projects of the sessions that have been read, by the id of the session. */
  readonly projects: Map<string, string>;
}

/** Where one host keeps its transcripts, and how to read them. Nothing about the shape of a record is certain. */
export interface History {
  /** Set if the host's hook cannot ask, so that every ask is refused. */
  readonly refusesAsks?: boolean;
  /** The folders beneath which the transcripts are. They need not exist. */
  folders(userFolder: string): string[];
  /** Whether the record shows that its file is a transcript of this host. */
  marksTranscript(record: JsonObject): boolean;
  /** Whether it is one that the host also keeps in other files, such as its list of prompts. */
  isBookkeeping?(record: JsonObject): boolean;
  /** The function is given each record of the file in turn, from the first that marks it as a transcript. */
  reader(file: string, context: HistoryContext): (record: JsonObject) => RecordedCall[];
}
