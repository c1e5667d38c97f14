import { quote } from "../../bash/random.mjs";
import { glob, ignoreFile, ignoreFiles, tree } from "../trees.mjs";

const COMMIT = "git commit -q --allow-empty -m x";

/** Edits, deletes, stages and untracks some files. */
function changes(random, paths) {
  const change = () => {
    const path = quote(random.pick(paths));
    const edit = `echo KEY=%MARK% >> ${path}`;
    const steps = [edit, edit, `${edit} && git add -f ${path}`, `rm ${path}`, `git rm -qf --cached ${path}`];
    return `{ ${random.pick([...steps, `git rm -qf ${path}`, `git add -fN ${path}`])}; } 2> /dev/null || :`;
  };
  return random.several(0, 4, change);
}

const differBeyondCase = (paths) => new Set(paths.map((path) => path.toLowerCase())).size === new Set(paths).size;

/** Each returns the commands that bring the repository into one of its forms. */
const FORMS = [
  () => [],
  () => [],
  () => ["git update-index --index-version 4"],
  () => ["git config splitIndex.maxPercentChange 100", "git update-index --split-index"],
  // Git sets this on a disk where no two names can differ only in case.
  (_, paths) => (differBeyondCase(paths) ? ["git config core.ignoreCase true"] : []),
  () => ["git init -q --separate-git-dir ../store.git"],
  () => [
    "cd ..; mv app main.git; cd main.git",
    "git worktree add -q ../app",
    "cp -a ./* .[!g.]* ../app 2> /dev/null || :",
    "cd ../app; find ../main.git -mindepth 1 -maxdepth 1 ! -name .git -exec rm -r {} +",
  ],
  (folder) => [`git sparse-checkout set --sparse-index ${quote(folder)} 2> /dev/null || :`],
];

function repository(random) {
  const layout = tree(random);
  const { paths, folders } = layout;
  const files = { ...layout.files, ...ignoreFiles(random, layout, [".gitignore"]) };
  files["../exclude-ignore"] = random.chance(0.3) ? ignoreFile(random, layout) : "";
  const addSome = () =>
    `git add -f -- ${random.several(3, 12, () => quote(random.pick(paths))).join(" ")} 2> /dev/null || :`;
  const inner = random.chance(0.2) && random.pick(folders);
  const nested = `(cd ${quote(inner || ".")}; git init -q --template=; git add -f .; ${COMMIT})`;
  const register = `git submodule -q add -f ./${quote(inner || ".")} ${quote(inner || ".")} && git submodule -q absorbgitdirs`;
  const setup = [
    "export GIT_LITERAL_PATHSPECS=1",
    `git init -q --template= -b main --object-format=${random.pick(["sha1", "sha1", "sha256"])}`,
    "mkdir .git/info; cp ../exclude-ignore .git/info/exclude",
    ...(inner ? [nested, random.chance(0.7) ? `${register} || :` : ""] : []),
    ...[addSome(), COMMIT, "git branch topic", ...changes(random, paths), COMMIT],
    ...(random.chance(0.3) ? [...changes(random, paths), "git stash -qu || :"] : []),
    ...random.pick(FORMS)(random.pick(folders), [...paths, ...folders]),
    ...changes(random, paths),
  ];
  const subfolder = random.chance(0.3) ? random.pick(folders) : "";
  setup.push(`mkdir -p ./${quote(subfolder)}; cd ./${quote(subfolder)}`);
  return { layout, files, setup: setup.join("\n"), cwd: subfolder };
}

function pathspecs(random, layout) {
  const magic = () =>
    random.pick(["", "", "", "", ":!", ":!", ":^", ":(exclude)", ":/", ":/!", ":(icase)", ":(glob)", "../"]);
  const folder = random.pick(layout.folders);
  const inFolder = () => folder + random.pick(["*.ts", "*.env", "*.js", "a*", ".*"]);
  const path = () =>
    random.pick([glob(random, layout), inFolder(), inFolder(), random.pick(layout.folders) || ".", "."]);
  const one = () => quote(magic() + path());
  const specs = random.several(0, random.pick([0, 1, 2, 3]), one);
  return specs.length ? random.pick(["-- ", "-- ", ""]) + specs.join(" ") : "";
}

const REVISIONS = [
  "",
  "",
  "HEAD",
  "HEAD~1",
  "topic",
  "topic..main",
  "topic...HEAD",
  "HEAD topic",
  "HEAD^!",
  "HEAD:",
  "@",
];

/** The words of each list are alternatives, and `_` is none of them. */
const COMMANDS = [
  [
    "grep",
    "_ _ --untracked --cached --no-index --recurse-submodules --exclude-standard",
    "_ _ --untracked",
    "KEY",
    "_ _ HEAD topic",
  ],
  ["diff", "_ _ --cached -R --stat -p --quiet --check --submodule=diff --find-copies-harder --relative", "REVISION"],
  ["diff", "_ --cached", "REVISION"],
  ["show log", "_ -p -p --cc", "_ -1 -n2 --all --full-diff --reverse --skip=1 -SKEY", "REVISION"],
  ["diff-files diff-index diff-tree", "-p", "_ --cached", "_ HEAD"],
  ["status", "-v -vv"],
  ["add", "_ -A -A -u -f -N --renormalize -p", "_ -f -A"],
  ["commit", "-mx", "_ -a -a", "_ _ -v", "_ _ --dry-run"],
  ["stash", "_ push", "_ -u -a -k -p"],
  ["stash", "pop apply show list", "_ _ -p"],
  ["clean", "-f -ff", "_ -d", "_ -x -X -ea"],
  ["checkout restore reset", "_ _ -p --staged"],
  // Without a path, this would switch to another commit, which the gate does not follow.
  ["checkout", "HEAD~1", "--", "*.ts *.env . a"],
  ["restore", "-stopic --source=HEAD~1", "_ -SW"],
  ["reset checkout", "--hard -f"],
  ["rm", "-rf -r -f"],
  ["ls-files", "-z", "_ -o -co -m -i", "_ --exclude-standard --exclude-standard", "_ _ --recurse-submodules"],
];

const EARLIER = ["reset -q --soft topic", "commit -qmx", "rm -qr --cached .", "add -A", "add -f ."];

/** Git opens files to see whether they have changed. It only reads one if it prints it or stores it anew. */
export function git(random) {
  const { layout, ...scenario } = repository(random);
  const choose = (words) => (words === "REVISION" ? random.pick(REVISIONS) : random.pick(words.split(" ")));
  const words = random
    .pick(COMMANDS)
    .map(choose)
    .filter((word) => word !== "_");
  const consumer = words[0] === "ls-files" ? " | xargs -0 cat" : "";
  const first = random.chance(0.15) ? `git ${random.pick(EARLIER)}; ` : "";
  const command = `${first}git ${words.join(" ")} ${pathspecs(random, layout)}${consumer}`;
  const folders = layout.folders.map((folder) => `/app/${folder}`.slice(0, -1));
  const contents = "git cat-file --batch-all-objects --batch | grep -ao 'MARK[0-9]*X' | sort -u";
  return {
    ...scenario,
    setup: `${scenario.setup}\n${contents} > $TMPDIR/stored || :`,
    reveal: /^(?:add|commit|stash)$/.test(words[0]) ? `${contents} | comm -13 $TMPDIR/stored -` : undefined,
    command,
    reads: "printed",
    // Git writes a file again if only its time differs from the index.
    comparesContent: true,
    // Git makes and removes folders as its files need them.
    own: { test: (path) => /\.git(?:\/|$|modules$)|ignore$/.test(path) || folders.some((one) => path.endsWith(one)) },
  };
}
git.programs = ["git"];
git.weight = 2;
