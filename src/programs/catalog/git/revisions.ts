import type { Listing } from "../../actions.ts";
import type { Arguments, ProgramActions } from "../../spec.ts";
import { mustBePathspec, type PathspecUse, pathInObject, recordPathspecs } from "./pathspecs.ts";

/** The path starts at the top of the repository, unless it starts with a dot and a slash. */
export function readsObject(word: string, actions: ProgramActions): void {
  const path = pathInObject(word) ?? "";
  actions.file("read", path, { fromRepositoryTop: !/^\.\.?(?:\/|$)/.test(path) });
}

/** The usual ways to write a revision. Any other word may be one too, if the repository has such a name. */
export const seemsRevision = (word: string): boolean =>
  /^(?:[A-Z_]*HEAD|main|master|develop|trunk|@|[\da-f\uFDD3]{7,64}|\uFDD3)$/.test(word) ||
  /^(?:origin|upstream|refs)\/|^v\d+\.\d|[\w@][~^]\d*$|@\{|\^\{|^\^|[^./]\.\.|^\.{2,3}[^./]/.test(word);

/** `[revision…] [--] [pathspec…]`. Without the dashes, only the repository could tell one from the other. */
export function recordRevisionsAndPaths(
  { operands, beforeDashes }: Pick<Arguments, "operands" | "beforeDashes">,
  actions: ProgramActions,
  use: PathspecUse,
): Listing[] {
  const leading = operands.slice(0, beforeDashes);
  for (const word of leading) readsObject(word, actions);
  // An object may be a folder, whose files we cannot list. So the words stay, and any tracked file counts.
  const revisions = leading.filter((word) => !use.showsObjects || pathInObject(word) === undefined);
  const onlyObjects = leading.length > 0 && !revisions.length;
  const rest = onlyObjects ? { ...use, defaultsTo: undefined } : use;
  if (beforeDashes !== undefined) return recordPathspecs(actions, rest, operands.slice(beforeDashes), { revisions });
  const others = leading.filter((word) => pathInObject(word) === undefined);
  // A file can be named `main`, so guess at it, but do not let a likely revision replace the default of all files.
  for (const word of others.filter(seemsRevision)) actions.guess(word, use.access);
  const maybePaths = others.filter((word) => !seemsRevision(word));
  const possible = revisions.filter((word) => !maybePaths.includes(word) || !mustBePathspec(word));
  return recordPathspecs(actions, rest, [], { revisions: possible, maybePaths, undecided: true });
}
