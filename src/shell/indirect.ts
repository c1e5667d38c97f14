import type { Indirect } from "../effects/effect.ts";
import { UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { ExhaustedError, MAX_SCRIPT_STEPS, OverLimitError } from "./limits.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

/** Judges code that is not the call's own. If it is too large or too deep, it is unknown and the call goes on. */
export function asIndirect(walk: Walk, indirect: Indirect, shell: Shell, job: (walk: Walk) => Shell[]): Shell[] {
  const inner = walk.with({ indirect: walk.indirect ?? indirect, branches: undefined });
  const before = shell.fork();
  try {
    return walk.line.ration(MAX_SCRIPT_STEPS, () => job(inner));
  } catch (error) {
    if (!(error instanceof ExhaustedError || error instanceof OverLimitError)) throw error;
    inner.unknown({ ...indirect.runner.cause, indirect: inner.indirect }, "the script is too large to follow");
    before.print(UNKNOWN_TEXT);
    return [before];
  }
}
