import type { LineFacts } from "../../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { withoutMark } from "../../text/byte-order-mark.ts";
import { IgnoreRules } from "../../text/ignore-rules.ts";
import type { PathContext } from "../path-context.ts";

const MAX_IGNORE_BYTES = 256 * 1024;

/** The rules for each content that an ignore file may have during the call. */
export type Versions = readonly IgnoreRules[];

/** Combines the answers of the versions: an entry is ignored only if all of them ignore it. */
export function answerOf(versions: Versions, ask: (rules: IgnoreRules) => boolean | undefined): boolean | undefined {
  const answers = versions.map(ask);
  if (answers.includes(false)) return false;
  return answers.includes(undefined) ? undefined : true;
}

/** Reads each ignore file once, for all the walks of one call. */
export class IgnoreFiles {
  readonly #paths: PathContext;
  readonly #read = new Map<string, Versions>();

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  /** None if the file is missing. */
  read(file: string, reader: "git" | "search-tool", line: LineFacts | undefined): Versions {
    const key = reader + file;
    let versions = this.#read.get(key);
    if (!versions) {
      const bytes = this.#paths.disk.readBytes(file, MAX_IGNORE_BYTES);
      const saved = bytes?.length === MAX_IGNORE_BYTES ? UNKNOWN_TEXT : (bytes?.toString() ?? "");
      const texts = [saved, ...(line?.rewritten(this.#paths.real(file)) ?? [])];
      const rulesIn = reader === "git" ? asGitReads : asSearchToolsRead;
      // Unknown content could re-include any file.
      versions = texts.some(Boolean) ? texts.flatMap((text) => rulesIn(isKnown(text) ? text : "!*")) : [];
      this.#read.set(key, versions);
    }
    return versions;
  }
}

const asGitReads = (text: string): IgnoreRules[] => [
  new IgnoreRules(withoutMark(text).split(/\r?\n/), { braces: false }),
];

/** Only newer versions drop a byte order mark, and all stop reading at the first line that is not UTF-8. */
function asSearchToolsRead(text: string): IgnoreRules[] {
  const untilInvalid = text.slice(0, text.lastIndexOf("\n", text.indexOf("\uFFFD")) + 1);
  const readings = new Set([text, withoutMark(text), ...(text.includes("\uFFFD") ? [untilInvalid] : [])]);
  return [...readings].map((reading) => new IgnoreRules(reading.split(/\r?\n/), { braces: true }));
}
