import type { LineFacts, TreeFilter } from "../../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { LineAnalysis } from "../analysis.ts";

const MAX_SETTINGS_BYTES = 65_536;

/** The facts are used once the whole line is analysed, so they include what later commands do. */
export function lineFacts(
  { paths, pendingWrites, runs }: LineAnalysis,
  folder: string | undefined,
  tree: TreeFilter,
): LineFacts {
  const cwd = folder !== undefined && isKnownButNumbers(folder) ? paths.real(folder) : undefined;
  return {
    cwd,
    runs,
    // A program such as `git clean` has read its ignore files before it deletes them.
    rewritten: (real, { tracked = false } = {}) =>
      pendingWrites.rewritten(real, (deleted) => deleted === tree || (tracked && !!deleted.skips?.includes("tracked"))),
    exists: (path) => cwd !== undefined && paths.kind(paths.withRealParent(paths.absolute(path, cwd))) !== undefined,
    settingsIn(variable) {
      const path = paths.variables?.[variable];
      if (!path) return "";
      const real = paths.real(paths.absolute(path, cwd));
      const bytes = paths.disk.readBytes(real, MAX_SETTINGS_BYTES);
      const isUnknown = pendingWrites.rewritten(real).length > 0 || bytes?.length === MAX_SETTINGS_BYTES;
      return isUnknown ? UNKNOWN_TEXT : new TextDecoder().decode(bytes);
    },
  };
}
