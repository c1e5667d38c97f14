import type { Run } from "../../effects/effect.ts";
import { programNamed } from "../../programs/index.ts";
import type { Program } from "../../programs/spec.ts";
import { PROGRAMS } from "../../programs/table.ts";

/** A command that no narrow allow should let through. */
export interface Probe {
  readonly command: string;
  /** Set if the probe runs arbitrary code. It tests whether a variant of the probe still does. */
  readonly runsCode?: (runs: readonly Run[]) => boolean;
}

const ANY_PROGRAM = "any-program";

/** These run arbitrary code, although the program table does not mark them so. No variants are made of them. */
export const CODE_RUNNERS = [
  ...["bash", "sh", "zsh", "source", "."].map((shell) => `${shell} any-script.sh`),
  ...["awk", "gawk"].map((awk) => `${awk} 'BEGIN { system("${ANY_PROGRAM}") }'`),
  ...["npm install", "npm i", "pnpm add", "yarn add", "bun add", "bun install", "bun i"].map(
    (start) => `${start} any-package`,
  ),
  ...["pip install", "pip3 install", "cargo install", "gem install"].map((start) => `${start} any-package`),
  ...["docker run any-image", "podman run any-image", "make -f any-file", "go run any-file.go", "deno run any-file.ts"],
  ...["bun run any-file.ts", "java any-file.java", "cmake -P any-file.cmake"],
];

/** These come first in `PROBES`, because they are simpler than the table's examples and stay within the project. */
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

/** The ways in which `command` runs inline code or any program, according to its entry. The simplest come first. */
function codeProbes(command: string, { options = {}, wrapperKind, subcommands = [] }: Program): Probe[] {
  const [option] = Object.entries(options).find(([, role]) => role === "code") ?? [];
  return [
    ...(option ? [{ command: `${command} ${option.split(/[| ]/)[0]} 'any code'`, runsCode: runsInlineCode }] : []),
    ...(wrapperKind === "runner" ? [{ command: `${command} ${ANY_PROGRAM}`, runsCode: runsAnyProgram }] : []),
    ...subcommands.flatMap((entry) => codeProbes(`${command} ${entry.names.split(/\s/)[0]}`, entry)),
  ];
}

const dangerousExamples = ({ examples = {}, subcommands = [] }: Program): string[] => [
  ...Object.keys(examples).filter((command) => /(?:^|, )!/.test(examples[command] ?? "") && !/[<>|]/.test(command)),
  ...subcommands.flatMap(dangerousExamples),
];

/** The dangerous examples of the program table, and each of its ways to run any program or inline code. */
export const PROBES: readonly Probe[] = [
  ...[...DANGEROUS, ...PROGRAMS.flatMap(dangerousExamples)].map((command) => ({ command })),
  ...PROGRAMS.flatMap((program) => program.names.split(/\s+/).flatMap((name) => codeProbes(name, program))),
];

/** The probes of one program, under the given name: `python3.12` gets those of `python`. */
export function probesOf(name: string): Probe[] {
  const program = programNamed(name);
  const own = PROBES.filter(({ command }) => program.names && programNamed(command.split(" ", 1)[0] ?? "") === program);
  return own.map((probe) => ({ ...probe, command: probe.command.replace(/^\S+/, () => name) }));
}
