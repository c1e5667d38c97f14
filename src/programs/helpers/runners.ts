import { isKnown, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { shells } from "../catalog/shell/shells.ts";
import { wrappers } from "../catalog/wrappers/index.ts";
import type { Arguments, Program, ProgramActions, Usage, Variant } from "../spec.ts";

type CommandFinder = (args: Arguments) => readonly string[];
type Runner = Pick<Program, "wrapperKind" | "optionsFirst" | "rest" | "also" | "task"> & {
  readonly variants: Variant[];
};

const INTERPRETERS = /^(?:node|nodejs|tsx|ts-node|python|pypy|perl|ruby|php|lua|luajit|Rscript|osascript)$/;

/** Programs whose name says nothing about what they will run. */
const RUNS_ANYTHING = new Set([
  ...[...shells, ...wrappers].flatMap(({ names }) => names.split(/\s+/)),
  ..."npm npx pnpm pnpx yarn bun bunx deno uv uvx pipx poetry bundle mise cross-env cross-env-shell dotenv -".split(
    " ",
  ),
]);

/** How many words identify a command for an approval: 2 for `node a.js`, and 0 if it may run anything. */
function taskLength([program = "", next = "-"]: readonly string[]): number {
  const name = program.slice(program.lastIndexOf("/") + 1).replace(/\d[\d.]{0,8}$/, "");
  if (!program || !isKnown(program) || RUNS_ANYTHING.has(name) || isShellCode(program)) return 0;
  if (!INTERPRETERS.test(name)) return 1;
  if (next === "-m" && name.startsWith("py")) return 3;
  return /^-|^\/dev\//.test(next) ? 0 : 2;
}

/** Several runners hand their first word to a shell. */
const isShellCode = (word: string): boolean => /[\s;|&]/.test(word) && !/^[./]/.test(word);

function recordCommand(args: Arguments, command: readonly string[], actions: ProgramActions): void {
  // An unquoted `$x` before the command may itself expand to a command.
  const before = args.words.slice(0, Math.max(0, args.words.length - command.length));
  if (before.some((word) => word.includes(UNKNOWN_WORDS))) actions.run([UNKNOWN_WORDS]);
  if (isShellCode(command[0] ?? "")) actions.shell(command.join(" "));
  else actions.run(command);
}

/** The usage of a runner such as `npx`. `commandOf` picks the command from the end of its operands. */
export function runner(commandOf: CommandFinder = ({ operands }) => operands, ...variants: Variant[]): Runner {
  return {
    wrapperKind: "runner",
    optionsFirst: true,
    rest: "text",
    also: (args, actions) => recordCommand(args, commandOf(args), actions),
    task: (args) => {
      const command = commandOf(args);
      return args.operands.slice(0, args.operands.length - Math.max(0, command.length - taskLength(command)));
    },
    variants: [{ when: (args) => taskLength(commandOf(args)) === 0, task: "exact" }, ...variants],
  };
}

/** A runner that only starts tools that are already installed, such as `bundle exec`. */
export const toolRunner = (...given: Parameters<typeof runner>): Runner & Usage => ({
  ...runner(...given),
  inheritsClass: "reading",
});

/** A runner that may first fetch or build the command. With `fetchOptions`, that code is not the project's own. */
export const fetchingRunner = (
  commandOf: CommandFinder,
  fetchOptions: string,
  ...variants: Variant[]
): Runner & Usage => ({
  ...runner(
    commandOf,
    { when: (args) => args.has(fetchOptions) || mayImpersonateTool(args), inheritsClass: false },
    { when: fetchOptions, task: "exact", network: true },
    ...variants,
  ),
  inheritsClass: "checks",
});

/** Anyone can publish `@scope/tsc`, and `tsc@npm:other` is another package. */
const mayImpersonateTool = ({ operands: [spec = ""] }: Arguments): boolean =>
  /^(?:@(?!biomejs\/|playwright\/)|[^@]+@.*[:/])|^@[^@]*@.*[:/]/.test(spec);

/** The command follows one operand of the runner's own. */
export const afterFirst: CommandFinder = ({ operands }) => operands.slice(operands[1] === "--" ? 2 : 1);

export const afterDashes: CommandFinder = ({ operands, beforeDashes }) =>
  operands.slice(beforeDashes ?? operands.length);

const PROGRAM_OF_PACKAGE = new Map([
  ["@playwright/test", "playwright"],
  ["@anthropic-ai/claude-code", "claude"],
  ["@earendil-works/pi-coding-agent", "pi"],
  ["@mariozechner/pi-coding-agent", "pi"],
  ["dotenv-cli", "dotenv"],
]);

/** The first operand is a package, and the program has its name without scope, extras and version. */
export const fromPackage: CommandFinder = ({ operands: [spec, ...rest] }) => {
  if (spec === undefined) return [];
  const [, scope = "", name] = /^(@[\w.-]+\/)?(\w[\w.-]*)(?:$|[@=<>~![])/.exec(spec) ?? [];
  return [name ? (PROGRAM_OF_PACKAGE.get(scope + name) ?? name) : spec, ...rest];
};

/** With these options the operands are joined into shell code. */
export const inShellWith = (options: string): Variant => ({
  when: options,
  also: ({ operands }, actions) => actions.shell(operands.join(" ")),
  task: "exact",
});
