import type { TreeEntry, TreeFilter } from "../../../effects/effect.ts";
import { isKnown } from "../../../effects/placeholders.ts";
import { anyGlob, hasWildcard } from "../../../text/glob.ts";
import { resolveFrom } from "../../helpers/files.ts";
import type { ProgramActions } from "../../spec.ts";

/** Selects the entries beneath a member whose names in the archive match no pattern. `*` also matches `/`. */
export function excludeMatching(member: string, patterns: readonly string[]): NonNullable<TreeFilter["descendsInto"]> {
  const excluded = anyGlob(() => patterns.filter(isKnown));
  const prefix = member === "" || member.endsWith("/") ? member : `${member}/`;
  return ({ path, depth }: TreeEntry) => depth === 0 || !excluded(prefix + path);
}

/** An archive's contents are unknown, so this records the target folder and the members that are asked for by name. */
export function recordExtraction(folder: string, members: readonly string[], actions: ProgramActions): void {
  actions.file("write", folder, { makes: "folder", fillsFolder: true, implied: folder === "." });
  actions.markOtherEffects();
  for (const member of members)
    if (!hasWildcard(member)) actions.file("write", resolveFrom(folder, member.replace(/^\/+/, "")));
}
