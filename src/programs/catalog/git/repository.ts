import { UNKNOWN_NAME, UNKNOWN_NUMBER } from "../../../effects/placeholders.ts";
import type { ProgramActions } from "../../actions.ts";
import type { Arguments } from "../../arguments.ts";
import type { Program, Role, Usage } from "../../spec.ts";

/** Git turns its global options into variables, which is how a subcommand learns of them here too. */
export const setting =
  (name: string): Role =>
  (value, actions) =>
    actions.assign(`${name}=${value}`);

/** A branch's name never starts with `-`. The number may be empty, and keeps it from being taken for an option. */
export const REF_NAME = UNKNOWN_NUMBER + UNKNOWN_NAME;

export const PLACES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];

/**
 * Records the parts of a repository that were named. They are not the role `folder`, because the other paths of the
 * command still start from the working folder.
 */
function usesPlaces(actions: ProgramActions, access: "read" | "edit"): void {
  const named = actions.files.filter(({ path }) => !path.startsWith("/"));
  for (const assignment of actions.assignments) {
    const [name = ""] = assignment.split("=", 1);
    const paths = assignment.slice(name.length + 1);
    if (PLACES.includes(name)) actions.file(access, paths);
    if (name !== "GIT_WORK_TREE" || paths === ".") continue;
    // From outside the work tree, pathspecs start at its top.
    for (const { access: use, path, ...details } of named) actions.file(use, `${paths}/${path}`, details);
  }
}

function readsOnly({ readOnly, variants = [] }: Program, args: Arguments): boolean {
  const deciding = variants.findLast(
    ({ when, readOnly: given }) => given !== undefined && (typeof when === "string" ? args.has(when) : when(args)),
  );
  return Boolean(deciding?.readOnly ?? readOnly);
}

/** Makes a subcommand read the named repository in its reading forms, and write it in the others. */
export function inRepository(entry: Program): Program {
  const after =
    (also: Usage["also"]) =>
    (args: Arguments, actions: ProgramActions): void => {
      also?.(args, actions);
      usesPlaces(actions, readsOnly(entry, args) && !actions.dangers.size ? "read" : "edit");
    };
  // Spreading a hundred entries of different shapes would slow the start by a millisecond.
  return Object.assign({}, entry, {
    also: after(entry.also),
    variants: entry.variants?.map((variant) => (variant.also ? { ...variant, also: after(variant.also) } : variant)),
    subcommands: entry.subcommands?.map(inRepository),
    unlisted: (_, actions) => usesPlaces(actions, "edit"),
  } satisfies Partial<Program>);
}
