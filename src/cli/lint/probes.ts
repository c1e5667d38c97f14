import type { Run } from "../../effects/effect.ts";
import { programNamed } from "../../programs/index.ts";
import type { Program } from "../../programs/spec.ts";
import { PROGRAMS } from "../../programs/table.ts";

/** A command that no narrow allow should let through. */
export interface Probe {
  readonly command: string;
  /** Set where it runs arbitrary code: whether the runs of a command made from it still do. */
  readonly runsCode?: (runs: readonly Run[]) => boolean;
}

const ANY_PROGRAM = "any-program";

/** These run code that the table has no need to tell of. They are probed as they stand. */
export const RUNNING_CODE = [
  ...["bash", "sh", "zsh", "source", "."].map((shell) => `${shell} any-script.sh`),
  ...["awk", "gawk"].map((awk) => `${awk} 'BEGIN { system("${ANY_PROGRAM}") }'`),
  ...["npm install", "npm i", "pnpm add", "yarn add", "bun add", "bun install", "bun i"].map(
    (start) => `${start} any-package`,
  ),
  ...["pip install", "pip3 install", "cargo install", "gem install"].map((start) => `${start} any-package`),
  ...["docker run any-image", "podman run any-image", "make -f any-file", "go run any-file.go", "deno run any-file.ts"],
  ...["bun run any-file.ts", "java any-file.java", "cmake -P any-file.cmake"],
];

/** Plainer than the table's examples, and within the project. */
const DANGEROUS = [
  ...["git reset --hard", "git push --force", "git checkout -f", "git stash drop"],
  ...["rm -r any-folder", "rsync -a --delete a/ b", "dd if=a of=b"],
  ...["psql -c", "mysql -e", "sqlite3 any.db"].flatMap((client) =>
    ["drop table t", "delete from t", "truncate t"].map((statement) => `${client} '${statement}'`),
  ),
];

const runsAnyProgram = (runs: readonly Run[]): boolean =>
  runs.some(({ words, needsAllow, cause }) => words[0] === ANY_PROGRAM && !needsAllow && !cause.indirect);
const runsInlineCode = ([first]: readonly Run[]): boolean => Boolean(first?.opaque && !first.tampered);

/** What follows the name of a program in its probes, by its entry in the table. The plainest come first. */
function tailsOf(entry: Program): Probe[] {
  const inline = Object.entries(entry.options ?? {}).filter(([, role]) => role === "code");
  const runner = entry.wrapperKind === "runner";
  return [
    ...inline
      .slice(0, 1)
      .map(([names]) => ({ command: `${names.split(/[| ]/)[0]} 'any code'`, runsCode: runsInlineCode })),
    ...(runner ? [{ command: ANY_PROGRAM, runsCode: runsAnyProgram }] : []),
    ...(entry.subcommands ?? []).flatMap((subcommand) =>
      tailsOf(subcommand).map((tail) => ({ ...tail, command: `${subcommand.names.split(/\s/)[0]} ${tail.command}` })),
    ),
  ];
}

const examplesOf = ({ examples = {}, subcommands = [] }: Program): string[] => [
  ...Object.keys(examples).filter((command) => /(?:^|, )!/.test(examples[command] ?? "") && !/[<>|]/.test(command)),
  ...subcommands.flatMap(examplesOf),
];

/** The dangerous examples of the program table, and each of its ways to run any program or inline code. */
export const PROBES: readonly Probe[] = [
  ...[...DANGEROUS, ...PROGRAMS.flatMap(examplesOf)].map((command) => ({ command })),
  ...PROGRAMS.flatMap((program) =>
    program.names
      .split(/\s+/)
      .flatMap((name) => tailsOf(program).map((tail) => ({ ...tail, command: `${name} ${tail.command}` }))),
  ),
];

/** Those of one program, under the name that is given: `python3.12` has the probes of `python`. */
export function probesOf(name: string): Probe[] {
  const program = programNamed(name);
  const own = PROBES.filter(({ command }) => program.names && programNamed(command.split(" ", 1)[0] ?? "") === program);
  return own.map((probe) => ({ ...probe, command: probe.command.replace(/^\S+/, () => name) }));
}
