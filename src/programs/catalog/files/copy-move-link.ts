import { gnuBackup, suffixed } from "../../helpers/backups.ts";
import { fileMode, folderOf, resolveFrom } from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const FLAGS = "-b -f|--force -i|--interactive -T|--no-target-directory -v|--verbose --help --version";
const VALUES = "--backup? -S|--suffix";

const sourcesOf = (args: Arguments): readonly string[] => (args.has("-t") ? args.operands : args.operands.slice(0, -1));

/** With `-T` a folder's entries go straight into the target, as they do from `folder/.`. */
function moveTarget(target: string, actions: ProgramActions, args: Arguments): void {
  const sources = sourcesOf(args);
  const receives = args.has("-T") ? sources.map((source) => `${source}/.`) : sources;
  actions.file("write", target, { receives, derives: gnuBackup(args, actions, { folder: target }) });
}

/** BSD's `install -b` has a suffix of its own. */
function installTarget(target: string, actions: ProgramActions, args: Arguments): void {
  moveTarget(target, actions, args);
  if (args.has("-b -B"))
    actions.file("write", target, { receives: sourcesOf(args), derives: suffixed(args.value("-B") ?? ".old") });
}

function copyTarget(target: string, actions: ProgramActions, args: Arguments): void {
  const sources = sourcesOf(args);
  const kind = args.has("-s") ? "symlink" : "link";
  const makes = args.has("-s -l") && !args.has("-r -a") ? kind : undefined;
  const derives = gnuBackup(args, actions, { folder: target });
  if (args.has("--parents")) {
    for (const source of sources.map((one) => one.replace(/(?<=[^/])\/+$/, "")))
      actions.file("write", `${target}/${folderOf(source)}/`, { receives: [source], makes, derives });
    return;
  }
  if (makes) actions.file("write", target, { receives: sources, makes, derives });
  else moveTarget(target, actions, args);
  // BSD copies the entries of `folder/`, where GNU copies the folder.
  const contentsOnly = args.has("-r -a") ? sources.filter((source) => source.endsWith("/")) : [];
  for (const source of contentsOnly) actions.file("write", target, { receives: [`${source}.`] });
}

/** BSD's `-S` takes no value, so what GNU takes for a suffix may be the first source. */
function suffixOrSource(word: string, actions: ProgramActions, args: Arguments): void {
  const [target, ...others] = args.operands;
  if (args.has("-t") || target === undefined) return;
  if (others.length) actions.guess(word, "read");
  else {
    actions.file("read", word, args.has("-r -a") ? { tree: true } : {});
    actions.file("write", target, { receives: [word] });
  }
}

function recordLinks(args: Arguments, actions: ProgramActions): void {
  const alone = !args.has("-t") && args.operands.length === 1;
  const sources = alone ? args.operands : sourcesOf(args);
  const link = alone ? "." : (args.value("-t") ?? args.operands.at(-1) ?? "");
  const isFolder = args.has("-t") || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(link);
  // The text of a symbolic link is followed from the folder that holds it.
  const verbatim = args.has("-s") && !args.has("-r");
  const linkFolder = isFolder ? link : folderOf(link);
  const from = verbatim ? linkFolder : ".";
  // A file can be changed through a hard link without any later call noticing, so making one counts as an edit.
  for (const source of sources) actions.file(args.has("-s") ? "read" : "edit", resolveFrom(from, source));
  actions.file("write", link, {
    receives: sources,
    makes: verbatim ? "symlink" : "link",
    replacesLink: args.has("-n -T"),
    derives: gnuBackup(args, actions, { folder: link }),
  });
}

export const copyMoveLink: Program[] = [
  {
    names: "cp gcp",
    flags: `${FLAGS} -r|-R|--recursive -a|--archive --attributes-only --copy-contents -c -d --debug -H -l|--link
      -L|--dereference -n|--no-clobber -P|--no-dereference -p --parents --remove-destination --strip-trailing-slashes
      -s|--symbolic-link -u -x|--one-file-system -X -Z --keep-directory-symlink`,
    values: `--backup? --suffix --preserve? --no-preserve --reflink? --sparse --update? --context?`,
    options: { "-t|--target-directory": copyTarget, "-S": suffixOrSource },
    rest: "read",
    last: copyTarget,
    systemDanger: "system-copy",
    edits: true,
    variants: [
      // A link could redirect a later write of the same batch, so making one is no plain edit.
      { when: "-s -l", edits: false },
      { when: "-l", rest: "edit" },
      { when: "-t", last: undefined },
      { when: "-r -a", recursive: true },
      { when: "-r -a -P -d", keepsLinks: true },
      { when: "-L", followsLinks: true, keepsLinks: false },
    ],
    examples: {
      "cp a.txt src": "edits, read a.txt, write src/a.txt",
      "cp -S a.txt c": "edits, read a.txt, write c, read c",
      "cp -b -S .old a.txt c": "edits, guess .old, read a.txt, write c, read c, write c.old, write c.~…~",
      "cp -r src new": "edits, read* src, write* new",
      "cp -t src a.txt run.sh": "edits, write src/a.txt, write src/run.sh, read a.txt, read run.sh",
      "cp -rT src ../other": "edits, read* src, write* ../other",
      "cp -R src/ ../other": "edits, read* src, write* ../other/src, write* ../other",
      "cp --parents src/b.txt ../other": "edits, read src/b.txt, write ../other/src/b.txt",
      "cp -R --parents src/ ../other": "edits, read* src, write* ../other/src",
      "cp -l a.txt c; cat c": "edit a.txt, write c, run cat c, read a.txt",
      "cp a.txt /etc/motd": "!system-copy, read a.txt, write /etc/motd",
    },
  },
  {
    names: "mv gmv",
    flags: `${FLAGS} -n|--no-clobber -h -u --debug --exchange --no-copy --strip-trailing-slashes -Z|--context`,
    values: `${VALUES} --update?`,
    options: { "-t|--target-directory": moveTarget },
    rest: "move",
    keepsLinks: true,
    edits: true,
    last: moveTarget,
    systemDanger: "system-copy",
    variants: [
      { when: "--exchange", rest: "edit", last: "edit", recursive: true },
      { when: "-t", last: undefined },
    ],
    examples: {
      "mv a.txt src": "edits, read a.txt, delete a.txt, write src/a.txt",
      "mv src lib": "edits, read* src, delete* src, write* lib",
      "mv -t ../other b.txt": "edits, write ../other/b.txt, read b.txt, delete b.txt",
      "mv -T a.txt c.txt": "edits, read a.txt, delete a.txt, write c.txt",
      "mv a.txt /etc/": "!system-copy, read a.txt, delete a.txt, write /etc/a.txt",
    },
  },
  {
    names: "install ginstall",
    flags: `-b -c -C|--compare -d|--directory -D --debug -p|--preserve-timestamps -s|--strip -T|--no-target-directory
      -v|--verbose --preserve-context -U -Z --help --version`,
    values: "--backup? --suffix -g|--group -o|--owner --context? -B -f -h -l",
    options: {
      "-t|--target-directory": (folder, actions, args) => installTarget(`${folder}/`, actions, args),
      "-m|--mode": fileMode,
      "--strip-program": "program",
      "-S": suffixOrSource,
      "-M": "write",
      "-N": "read",
    },
    rest: "read",
    last: installTarget,
    systemDanger: "system-copy",
    variants: [
      { when: "-t", last: undefined },
      { when: "-d", rest: "mkdir", last: undefined },
    ],
    examples: {
      "install -m 755 run.sh src": "read run.sh, write src/run.sh",
      "install -S a.txt c": "read a.txt, write c, read c",
      "install -M log -h sha256 a.txt c": "write log, read a.txt, write c",
      "install -Dt bin run.sh": "write bin/run.sh, read run.sh",
      "install -d -m 777 x y": "!world-writable, write x, write y",
      "install -s --strip-program=make a.txt c": "read a.txt, write c, run make",
      "install a.txt /etc/motd": "!system-copy, read a.txt, write /etc/motd",
    },
  },
  {
    names: "ln gln link",
    flags: `${FLAGS} -d|-F|--directory -L|--logical -n|-h|--no-dereference -P|--physical -r|--relative -s|--symbolic -w`,
    values: `${VALUES} -t|--target-directory`,
    rest: "text",
    also: recordLinks,
    systemDanger: "system-copy",
    examples: {
      "ln -s a.txt c": "read a.txt, write c",
      "ln -s ../a.txt src/c": "read a.txt, write src/c",
      "ln -sr a.txt src/c": "read a.txt, write src/c",
      "ln -s ../other/a.txt c; rm b.txt; echo > c":
        "read ../other/a.txt, write c, run rm b.txt, delete b.txt, run echo, write ../other/a.txt",
      "ln -s /usr/share/dict/x": "read /usr/share/dict/x, write x",
      "ln -t src a.txt": "edit a.txt, write src/a.txt",
      "link a.txt src/c": "edit a.txt, write src/c",
    },
  },
];
