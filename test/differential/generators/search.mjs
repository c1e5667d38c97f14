import { quote } from "../../bash/random.mjs";
import { isInstalled } from "../installed.mjs";
import { glob, ignoreFile, ignoreFiles, root, tree } from "../trees.mjs";

const OWN = /\/\.(?:git|jj)(?:\/|$)|ignore$|\/options$/;

/** A tree with ignore files, which is mostly a repository and sometimes holds another. */
function project(random) {
  const layout = tree(random);
  const files = {
    ...layout.files,
    ...ignoreFiles(random, layout, [".gitignore", ".ignore", ".rgignore", ".fdignore"]),
  };
  const repositories = [
    random.pick(["", "", "", "", "../", undefined]),
    random.chance(0.25) && random.pick(layout.folders),
  ];
  for (const folder of repositories.filter((one) => typeof one === "string")) {
    if (random.chance(0.1)) files[`${folder}.jj/`] = "";
    else files[`${folder}.git/info/exclude`] = random.chance(0.3) ? ignoreFile(random, layout) : "";
  }
  const cwd = random.chance(0.25) ? random.pick(layout.folders) : "";
  const roots = random.several(0, random.pick([0, 1, 1, 2]), () => root(random, layout, cwd));
  const someGlob = () => quote(glob(random, layout));
  return { layout, roots: roots.join(" "), someGlob, scenario: { files, cwd, own: OWN } };
}

const options = (random, makers) => random.several(0, 3, () => random.pick(makers)()).join(" ");

const RIPGREP_FLAGS =
  `--hidden -. -u -uu --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-ignore-exclude
  --no-ignore-global --no-require-git -L --glob-case-insensitive --ignore-file-case-insensitive --no-hidden --ignore
  --max-depth=1 --max-depth=2 -tts -tjs -Tts -tall -tsh --type-add=ts:*.env --type-clear=ts --no-config`.split(/\s+/);

export function rg(random) {
  const { layout, roots, someGlob, scenario } = project(random);
  const flag = () => quote(random.pick(RIPGREP_FLAGS));
  const filter = () => `${random.pick(["-g ", "-g ", "--glob=", "--iglob "])}${random.pick(["", "'!'"])}${someGlob()}`;
  const given = options(random, [flag, flag, filter, filter, filter, () => "--ignore-file ~/extra-ignore"]);
  scenario.files["~/extra-ignore"] = ignoreFile(random, layout);
  scenario.files["~/options"] =
    `# mine\n${random.pick(RIPGREP_FLAGS)}\n --glob=${random.pick(["", "!"])}${glob(random, layout)}`;
  const command = random.pick([
    ...Array(5).fill(`rg ${given} KEY ${roots}`),
    `rg KEY ${roots} ${given} < /dev/null`,
    `rg --files -0 ${given} ${roots} | xargs -0 cat`,
    `echo | rg -l0 ${given} KEY ${roots || "."} | xargs -0 cat`,
  ]);
  return { ...scenario, command, env: random.chance(0.1) ? { RIPGREP_CONFIG_PATH: "~/options" } : {} };
}
rg.programs = ["rg"];
rg.weight = 2;

const FD_FLAGS = `-H -I -u -L -tf -tf -td -tl -d1 -d2 -a -p -s -i -F --regex --prune --no-ignore-vcs --no-ignore-parent
  --no-require-git --exact-depth=2 --min-depth=2 -ets -eenv -e.ENV -eb.ts --and=a`.split(/\s+/);
const FD = isInstalled("fd") ? "fd" : "fdfind";

export function fd(random) {
  const { roots, someGlob, scenario } = project(random);
  const flag = () => random.pick(FD_FLAGS);
  const given = options(random, [flag, () => `-E ${someGlob()}`]);
  const pattern = random.pick([".", ".", "''", "env", "B", "'\\.ts$'", `-g ${someGlob()}`]);
  const action = random.pick(["-X cat", "-x cat", "-0 | xargs -0 cat", "-X grep -r KEY", "-X rm -rf"]);
  return { ...scenario, command: `${FD} ${given} ${pattern} ${roots} ${action}` };
}
fd.programs = [FD];

export function grep(random) {
  const { layout, roots, someGlob, scenario } = project(random);
  const filter = (name) => () => `--${name}${random.pick(["=", " "])}${someGlob()}`;
  const makers = [...["include", "include", "exclude", "exclude", "exclude-dir"].map(filter)];
  const given = options(random, [...makers, () => random.pick(["--exclude-from ~/extra-ignore", "-I", "-d skip"])]);
  scenario.files["~/extra-ignore"] = glob(random, layout);
  const recursion = random.pick(["-r", "-r", "-R", "-d recurse", "--directories=rec", "-rn"]);
  const command = random.pick([
    `grep ${recursion} ${given} KEY ${roots}`,
    `grep KEY ${roots} ${given} ${recursion}`,
    `grep ${recursion} -lZ ${given} KEY ${roots} | xargs -0 cat`,
  ]);
  return { ...scenario, command, env: random.chance(0.2) ? { LANG: "C" } : {} };
}

export function find(random) {
  const { roots, someGlob, scenario } = project(random);
  const test = () =>
    random.pick(["", "", "! "]) +
    random.pick([`-name ${someGlob()}`, `-iname ${someGlob()}`, `-path ./${someGlob()}`, "-type f", "-type d"]);
  const limit = random.pick(["", "", "-maxdepth 1", "-mindepth 2", "-depth"]);
  const expression = random.pick([
    test(),
    `${test()} ${test()}`,
    `\\( ${test()} -o ${test()} \\)`,
    `${test()} -prune -o`,
  ]);
  const actions = ["-exec cat {} +", "-delete", "-exec grep -r KEY {} +"];
  const twice = (one) => `${one} -o ${test()} ${one}`;
  const action = random.pick([...actions, twice(random.pick(actions)), "-print0 | xargs -0 cat"]);
  return {
    ...scenario,
    command: `find ${random.pick(["", "", "-L", "-H"])} ${roots} ${limit} ${expression} ${action}`,
  };
}
