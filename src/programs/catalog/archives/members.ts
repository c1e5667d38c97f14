import type { TreeEntry, TreeFilter } from "../../../effects/effect.ts";
import { isKnown } from "../../../effects/placeholders.ts";
import { anyGlob, hasWildcard } from "../../../text/glob.ts";
import type { ProgramActions } from "../../actions.ts";
import { beneath } from "../../helpers/files.ts";

/** Takes the entries of a member whose names in the archive match no pattern. `*` also matches `/`. */
export function notMatching(member: string, patterns: readonly string[]): NonNullable<TreeFilter["descendsInto"]> {
  const excluded = anyGlob(() => patterns.filter(isKnown));
  const prefix = member === "" || member.endsWith("/") ? member : `${member}/`;
  return ({ path, depth }: TreeEntry) => depth === 0 || !excluded(prefix + path);
}

/** Only the archive knows what it holds, so what counts is the folder and the members that are asked for by name. */
export function unpacks(folder: string, members: readonly string[], actions: ProgramActions): void {
  actions.file("write", folder, { makes: "folder", fills: true, implied: folder === "." });
  actions.changes();
  for (const member of members)
    if (!hasWildcard(member)) actions.file("write", beneath(folder, member.replace(/^\/+/, "")));
}
