import { createHash } from "node:crypto";
import type { RecordedCall } from "../../hosts/history.ts";

/** Room for about a million calls, in 32 MB. The system gives memory only to the part that is filled. */
const SLOTS = 2 ** 22;
const MAX_PROBES = 64;

/** Recognises a call that has been met before. Its memory is fixed, so once that is full it forgets some. */
export class SeenCalls {
  readonly #digests = new Float64Array(SLOTS);

  /** Within a file the id decides. A call in another file is a copy only if it is also the same call. */
  isRepeat({ id, project, tool, input }: RecordedCall, file: string): boolean {
    return Boolean(id) && !(this.#add([file, id]) && this.#add([id, project, tool, input]));
  }

  /** Returns whether the key is new. */
  #add(key: readonly unknown[]): boolean {
    const bytes = createHash("sha256").update(JSON.stringify(key)).digest();
    const [start, digest] = [bytes.readUInt32LE(0), bytes.readUIntLE(4, 6) + 1];
    let slot = 0;
    for (let probe = 0; probe < MAX_PROBES; probe++) {
      slot = (start + probe) % SLOTS;
      if (this.#digests[slot] === digest) return false;
      if (!this.#digests[slot]) break;
    }
    this.#digests[slot] = digest;
    return true;
  }
}
