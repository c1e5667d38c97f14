import type { Derivation } from "../../actions.ts";
import { backupSuffixes, suffixed } from "../../helpers/backups.ts";
import { otherEffect } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

/** Unless it is told not to, `patch` also makes a backup when a hunk does not fit exactly. */
function backupsOf(args: Arguments, actions: ProgramActions): Derivation {
  if (args.has("--no-backup-if-mismatch") && !args.has("-b --backup-if-mismatch")) return () => [];
  if (!args.has("-B -Y -z")) {
    const method = args.value("-V") ?? actions.exported("PATCH_VERSION_CONTROL") ?? actions.exported("VERSION_CONTROL");
    return suffixed(...backupSuffixes(method, actions.exported("SIMPLE_BACKUP_SUFFIX") || ".orig"));
  }
  const [prefix = "", basePrefix = "", suffix = ""] = ["-B", "-Y", "-z"].map((name) => args.value(name));
  return (path) => {
    const base = path.lastIndexOf("/") + 1;
    return [prefix + path.slice(0, base) + basePrefix + path.slice(base) + suffix];
  };
}

/** The backup, and the file for the hunks that do not fit at all. */
function sideFiles(args: Arguments, actions: ProgramActions): Derivation | undefined {
  if (args.has("--dry-run")) return undefined;
  const backups = backupsOf(args, actions);
  return (path, target) => [
    ...backups(path),
    ...(target !== undefined && args.has("--follow-symlinks") ? backups(target) : []),
    ...(args.has("-r") ? [] : [`${path}.rej`]),
  ];
}

function patchOutput(path: string, actions: ProgramActions, args: Arguments): void {
  actions.file("write", path, { derives: sideFiles(args, actions) });
  if (path === "-" && !args.has("-r --dry-run")) actions.file("write", "-.rej");
}

/** Without an operand, the patch names the files. */
function recordPatch(args: Arguments, actions: ProgramActions): void {
  const access = args.has("--dry-run -o") ? "read" : "edit";
  const derives = access === "edit" ? sideFiles(args, actions) : undefined;
  const [file, ...input] = args.operands;
  const strip = args.has("-p") ? Number(args.value("-p")) : undefined;
  if (file !== undefined) actions.file(access, file, { derives });
  // Given `dir/`, it refuses the folder and saves the hunks in `dir/.rej`.
  if (derives && file && /\/\.?$/.test(file)) for (const path of derives(file)) actions.file("write", path);
  actions.applyPatch({
    sources: [...args.values("-i"), ...input],
    strip,
    access,
    derives,
    onlyRenames: file !== undefined,
  });
}

/** For the sake of old versions of CVS, a line that ends in `-b SUFFIX FILE PATCH` gives the backup that suffix. */
function withOldSuffix(words: readonly string[]): readonly string[] {
  const last = words.slice(-3);
  const isOld = words.at(-4) === "-b" && !last.some((word) => /^-./.test(word));
  return isOld ? [...words.slice(0, -3), "-z", ...last] : words;
}

export const patch: Program = {
  names: "patch gpatch",
  rewrite: withOldSuffix,
  flags: `-l|--ignore-whitespace -c|--context -e|--ed -n|--normal -u|--unified -N|--forward -R|--reverse
      -E|--remove-empty-files -Z|--set-utc -T|--set-time -b|--backup --backup-if-mismatch --no-backup-if-mismatch
      -t|--batch -f|--force -s|--quiet|--silent --verbose -C|--dry-run|--check --posix --binary --follow-symlinks
      -v|--version --help`,
  values: `-p|--strip -F|--fuzz -D|--ifdef --merge? --quoting-style -V|--version-control -Y|--basename-prefix -z|--suffix
      -B|--prefix -g|--get --reject-format --read-only`,
  options: {
    "-i|--input": "read",
    "-o|--output": patchOutput,
    "-r|--reject-file": "write",
    "-d|--directory": "folder",
  },
  variables: { PATCH_GET: otherEffect },
  first: ["text"],
  rest: "read",
  systemDanger: "system-edit",
  also: recordPatch,
  edits: true,
  variants: [
    { when: "--dry-run", readOnly: true },
    // These run ed, or a program for version control.
    { when: "-e -g", readOnly: false, edits: false },
  ],
  examples: {
    "patch a.txt b.txt": "edits, read b.txt, edit a.txt, write a.txt.orig, write a.txt.~…~, write a.txt.rej",
    "patch -p 1 -i missing": "edits, read missing, edit …, write ….orig, write ….~…~, write ….rej",
    "patch -p1 <<< '+++ b/src/b.txt'":
      "edits, edit src/b.txt, write src/b.txt.orig, write src/b.txt.~…~, write src/b.txt.rej",
    "patch -d src -o out b.txt":
      "edits, write src/out, read src/out, write src/out.orig, write src/out.~…~, write src/out.rej, read src/b.txt",
    "patch --no-backup-if-mismatch src/ b.txt": "edits, read b.txt, edit src, write src.rej, write src/.rej",
    "patch -b .old a.txt b.txt": "edits, read b.txt, edit a.txt, write a.txt.old, write a.txt.rej",
    "patch --dry-run a.txt b.txt": "read-only, read b.txt, read a.txt",
  },
};
