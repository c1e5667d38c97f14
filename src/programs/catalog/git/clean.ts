import { isKnown } from "../../../effects/placeholders.ts";
import { hasWildcard } from "../../../text/glob.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { type Pathspec, pathspecIn, rootOf } from "./pathspec-syntax.ts";
import { certainlyHas, type PathspecUse, recordPathspecs } from "./pathspecs.ts";

/** With `-X`, git removes the whole of an ignored folder that a pathspec leads into. */
function outermostFolder(spec: Pathspec): string {
  const [first = ""] = rootOf(spec).split("/");
  return spec.fromTop || first === "" || first === ".." ? ":/" : `./${first}`;
}

function recordClean(args: Arguments, actions: ProgramActions): void {
  const specOf = (word: string): Pathspec => pathspecIn(word, actions.assignments);
  // Given a pathspec that excludes something, git may remove an untracked folder whole, with its ignored files.
  const paths = args.operands.filter((word) => !specOf(word).excludes);
  const folders = args.has("-X") ? paths.map(specOf).map(outermostFolder) : [];
  const patterns = args.values("-e");
  // With `-X` the patterns choose files to delete, and a `!` pattern exposes an ignored file to deletion.
  const arePlain = patterns.every((pattern) => isKnown(pattern) && !pattern.startsWith("!"));
  const onlyExcludes = arePlain && !args.has("-X") && paths.length === args.operands.length;
  const names = patterns.filter((name) => onlyExcludes && !name.includes("/"));
  // With `-ff`, git removes a nested repository whole, so a name is only safe in the working folder itself.
  const exclusions =
    args.count("-f") > 1
      ? names.filter((name) => !hasWildcard(name)).map((name) => `:!${name}`)
      : names.flatMap((name) => [`:!${name}`, `:!*/${name}`]);
  const use: PathspecUse = {
    access: "delete",
    skips: onlyExcludes && !args.has("-x") ? ["tracked", "ignored"] : ["tracked"],
    defaultsTo: "folder",
    exclusionHint: onlyExcludes ? "-e '%'" : "",
  };
  recordPathspecs(actions, use, [...paths, ...folders, ...exclusions]);
}

export const clean: Program = {
  names: "clean",
  flags: "-q|--quiet -n|--dry-run -f|--force -i|--interactive -d -x -X",
  values: "-e|--exclude",
  rest: "list",
  readOnly: true,
  // A setting can make `-f` needless, so only a dry run is safe.
  variants: [{ when: (args) => !certainlyHas(args, "-n"), danger: "git-clean", rest: "text", also: recordClean }],
  examples: {
    "git clean -fdx": "!git-clean, delete ./…",
    "git clean -f -e a.txt src": "!git-clean, delete* src",
    "git clean -nfd": "read-only",
    "git clean -nf --no-dry-run": "!git-clean, delete ./…",
  },
};
