import { isInstalled } from "../installed.mjs";
import { anyPath, lineOf, PATCHES, scenarioFor } from "../project.mjs";

const SUFFIXES = [".bak", ".env", "~", "", "x", "/../b.txt", "../other/*", "*.old", "copy/*", "old_*", "*-*", "*"];
const PREFIXES = ["old_", "../other/", "copy/", "made/", ".", "../"];
const CONTROLS = ["numbered", "t", "simple", "never", "existing", "nil", "none", "off", "nu"];
const TEXTS = ["a.txt", "src/b.txt", "./b.txt", "link.txt", "src/out/d.txt", "../other/a.txt"];

const some = ({ several, pick }, least, most, choices) => several(least, most, () => pick(choices)).flat();

function copying(random, program) {
  const { pick, several } = random;
  const options = [
    ...[
      ["-b"],
      ["-b"],
      ["--backup"],
      [`--backup=${pick(CONTROLS)}`],
      ["-f"],
      ["-T"],
      ["-t", pick(["copy", "src/out"])],
    ],
    ...[["-S", pick(SUFFIXES)], [`--suffix=${pick(SUFFIXES)}`], [`-bS${pick(SUFFIXES)}`]],
    ...({ cp: [["-r"], ["-a"], ["--parents"]], ln: [["-s"], ["-n"]], install: [["-D"]] }[program] ?? []),
  ];
  const operands = random.chance(0.3)
    ? [pick(["a.txt", "src", "src/b.txt"]), "copy"]
    : several(2, 2, () => anyPath(random));
  return [program, ...some(random, 1, 3, options), ...operands];
}

function sed(random) {
  const { pick } = random;
  const suffix = pick(SUFFIXES);
  const inPlace = pick([[`-i${suffix}`], [`-ni${suffix}`], [`--in-place=${suffix}`], ["-i", pick([".env", ""])]]);
  const script = pick([["s/a/b/"], ["-e", "s/a/b/"]]);
  const options = pick([
    [...inPlace, ...script],
    [...script, ...inPlace],
  ]);
  return [
    "sed",
    ...some(random, 0, 1, [["--follow-symlinks"], ["-s"], ["-i.x"]]),
    ...options,
    ...some(random, 1, 2, TEXTS),
  ];
}

function patch(random) {
  const { pick } = random;
  const options = [
    ...[["-b"], ["-b"], ["-B", pick(PREFIXES)], ["-Y", pick(PREFIXES)], ["-z", pick(SUFFIXES)], ["-V", pick(CONTROLS)]],
    ...[["-r", anyPath(random)], ["-o", anyPath(random)], ["-d", "copy"], ["--follow-symlinks"], ["--merge"], ["-R"]],
    ...[["--dry-run"], ["--posix"], ["-E"], ["--no-backup-if-mismatch"]],
  ];
  const target = pick([["-p1"], ["-p1"], ["-p0"], [], [pick(TEXTS)]]);
  return ["patch", "-f", ...some(random, 0, 3, options), ...target];
}

const interpreter = (random, program) => [
  ...[program, `-pi${random.pick(SUFFIXES)}`, "-e", "1"],
  ...some(random, 1, 2, TEXTS),
];

function gawk(random) {
  const { pick } = random;
  const assignment = `${pick(["inplace::suffix", "INPLACE_SUFFIX"])}=${pick(SUFFIXES)}`;
  const library = pick([["-i", "inplace"], ["--include=inplace.awk"], ["-iinplace"]]);
  const program = pick([["-v", assignment, "1"], ["1", assignment], ['BEGIN { inplace::suffix = ".env" } 1'], ["1"]]);
  return ["gawk", ...library, ...program, pick(TEXTS)];
}

const MAKERS = {
  cp: copying,
  mv: copying,
  ln: copying,
  install: copying,
  sed,
  patch,
  perl: interpreter,
  ruby: interpreter,
  gawk,
};
const PROGRAMS = [...Object.keys(MAKERS), "cp", "sed", "patch", "patch"].filter(isInstalled);

/** Programs that keep the old content of a file under a name which they derive. */
export function backups(random) {
  const { pick } = random;
  const program = pick(PROGRAMS);
  const variables = some(random, 0, 1, [
    `SIMPLE_BACKUP_SUFFIX=${lineOf([pick(SUFFIXES)])} `,
    `${pick(["", "PATCH_"])}VERSION_CONTROL=${pick(CONTROLS)} `,
  ]);
  const input = program === "patch" ? ` < ${pick(Object.keys(PATCHES))}` : "";
  const scenario = scenarioFor(program, variables.join("") + lineOf(MAKERS[program](random, program)) + input, "allow");
  return { ...scenario, files: { ...scenario.files, ...(random.chance(0.2) && { "a.txt.~1~": "", "b.txt.~4~": "" }) } };
}
backups.weight = 2;
