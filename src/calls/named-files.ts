import type { Access, FileAccess } from "../effects/effect.ts";
import { sanitize } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { commandEffects } from "../shell/index.ts";
import { shellQuote } from "../text/quoting.ts";
import { asGivenToTool } from "./tool-path.ts";

/** A file that another host's tool opens. */
export interface NamedFile {
  /** The file tool of Pi whose rules apply. */
  readonly tool: string;
  readonly access: Access;
  /** As the host hands it to the system, from the call's folder. */
  readonly path: string;
  /** No path was given, and the folder is meant. */
  readonly implied?: boolean;
  /** Set where all that is beneath the path is read. A hook cannot filter the result, so each file counts as read. */
  readonly search?: {
    /** The options that would make ripgrep read the same files, if it were started in the searched folder. */
    readonly options: readonly string[];
    /** How to leave one out, with `%` for its name. */
    readonly exclusionHint?: string;
  };
}

export function namedFileEffects(file: NamedFile, paths: PathContext, folder = paths.cwd): FileAccess[] {
  const { tool, access, path, implied, search } = file;
  const cause = { text: path };
  const absolute = paths.absolute(path, folder);
  // One host folds `..` before it follows links, and another leaves that to the system.
  return [...new Set([paths.normalise(absolute), absolute])].flatMap((candidate): FileAccess[] => {
    const located = paths.locate(sanitize(candidate), folder, { link: access === "delete" });
    const location = asGivenToTool(located, path);
    const own: FileAccess = { kind: "file", cause, access, location, by: "tool", tool, implied };
    if (!search) return [own];
    const tree = location.found === "folder" ? treeOf(search.options, located.real, paths) : undefined;
    return [
      own,
      { ...own, by: "program", tool: undefined, tree: tree && { ...tree, exclusionHint: search.exclusionHint } },
    ];
  });
}

/** The program table knows which files ripgrep's options select. The command is only analysed, never run. */
function treeOf(options: readonly string[], folder: string, paths: PathContext): FileAccess["tree"] {
  const words = ["rg", ...options, "--regexp=", "--", folder].map(shellQuote);
  const search = commandEffects(words.join(" "), paths, folder).find((effect) => effect.kind === "file" && effect.tree);
  return search?.kind === "file" ? search.tree : {};
}
