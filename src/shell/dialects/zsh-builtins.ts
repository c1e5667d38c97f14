import { isArbitrary, isKnown } from "../../effects/placeholders.ts";
import type { Command, Cursor } from "../cursor.ts";
import type { Shell } from "../state/shell.ts";
import { isNumeric } from "../state/variables.ts";
import { isOrdinaryVariable } from "./zsh-variables.ts";
import { areBlanks } from "./zsh-words.ts";

type Test = (args: readonly string[], shell: Shell, cursor: Cursor) => boolean;

const always: Test = () => true;
const matching =
  (pattern: RegExp): Test =>
  (args) =>
    pattern.test(args.join(" "));
/** Zsh takes the argument for arithmetic, which can run commands. */
const takesNumber: Test = (args) => args.length < 2 && args.every(isNumeric);
const isVariable = (word: string): boolean => /^[A-Za-z_]\w*$/.test(word) && isOrdinaryVariable(word);

/** `cd old new` replaces a part of the working folder's path, and `cd -2` takes a folder from the stack. */
const changesFolder: Test = (args) => {
  const operands = args[0] === "--" || args[0] === "-P" ? args.slice(1) : args;
  return operands.length < 2 && !/^[-+]./.test(operands[0] ?? "");
};

/** Without a value, zsh makes the variable empty, or prints it. A local variable is not exported there. */
const declares: Test = (args, shell) =>
  args.every(
    (word) => /^[A-Za-z_]\w*=(?!\()/.test(word) && !shell.variables.get(word.split("=", 1)[0] ?? "")?.exported,
  );

const reads: Test = (args, shell) => {
  const names = args.filter((word, index) => word !== "-r" && !(word === "-d" || (!word && args[index - 1] === "-d")));
  const { text } = shell.stdin;
  // The shells differ over a separator at the end of a line, and over NUL.
  const splitsAlike = isArbitrary(text) || (areBlanks(shell.separators) && !/[\\\0]/.test(text));
  return names.every(isVariable) && splitsAlike;
};

/** Zsh takes the argument of a number's directive for arithmetic, and has directives such as `%2$s`. */
const formats: Test = (words) => {
  const [format = "", ...args] = words[0] === "--" ? words.slice(1) : words;
  const directives = format.match(/%[-+ 0-9.']*.?/gs)?.filter((one) => one !== "%%") ?? [];
  if (/^-(?:$|v)/.test(format) || !directives.every((one) => /[sbqcdiufxXeg]$/.test(one))) return false;
  if (args.length && !isKnown(format)) return false;
  return args.every((arg, index) => !/[diufxXeg]$/.test(directives[index % directives.length] ?? "") || isNumber(arg));
};

const isNumber = (word: string): boolean => isNumeric(word.replace(".", ""));

/** The builtins of either shell, each with the test for the uses in which the two agree. */
const ALIKE: Record<string, Test> = {
  ": true false echo pwd type which whence where kill jobs log times": (args) => !args.includes("-Z"),
  "test [": (args) => args.every((word, index) => !/^-[tv]$/.test(word) || /^\w+$/.test(args[index + 1] ?? "")),
  cd: changesFolder,
  pushd: matching(/^[^-+ ][^ ]*$/),
  "popd dirs": matching(/^$/),
  export: (args, shell) =>
    args.every((word) => /^[A-Za-z_]\w*=(?!\()/.test(word) || (isVariable(word) && shell.items(word)?.length !== 0)),
  "declare typeset": declares,
  local: (args, shell, cursor) => cursor.inFunction && declares(args, shell, cursor),
  unset: (args, shell) =>
    args[0] === "-f"
      ? args.slice(1).every(isVariable)
      : args.every((word) => word === "-v" || (isVariable(word) && !shell.functions.has(word))),
  read: reads,
  printf: formats,
  set: matching(/^(?:[-+](?:[eux]+|[eux]*o (?:pipefail|errexit|nounset|xtrace))(?: |$))*(?:--(?: .*)?)?$/s),
  "exit shift": takesNumber,
  return: (args, shell, cursor) => cursor.canReturn && takesNumber(args, shell, cursor),
  "break continue": (args, _, { loopDepth }) => loopDepth > 0 && /^[1-9]?$/.test(args.join(" ")),
  "wait umask ulimit disown": (args) =>
    args.every((word) => /^(?:-[a-zA-Z]|%\d|unlimited)$/.test(word) || isNumeric(word)),
  // In a function, zsh runs the trap on EXIT when the function returns.
  trap: ([, ...signals], _, { canReturn }) =>
    !canReturn && signals.every((one) => /^(?:0|EXIT|INT|TERM|HUP)$/.test(one)),
  hash: matching(/^-r$/),
  // Zsh prefers a compiled file beside the script.
  "source .": ([path = ""], { cwd }, { paths }) => !paths.fileOrFolder(paths.absolute(`${path}.zwc`, cwd)),
  command: (args) => /^(?:-[vV]$|[^-])/.test(args[0] ?? ""),
  exec: (args) => !args[0]?.startsWith("-"),
  let: always,
};

/** Zsh's other builtins, reserved words and aliases, and the builtins that only bash has. */
const NEVER_ALIKE = `- alias autoload bg bindkey builtin bye caller chdir compadd comparguments compcall compctl compdescribe
  compfiles compgroups compquote compset comptags comptry compvalues coproc disable echotc echoti emulate enable end eval fc fg
  float foreach functions getln getopts history integer limit logout mapfile nocorrect noglob print private pushln r
  readarray readonly rehash repeat run-help sched setopt shopt suspend ttyctl unalias unfunction unhash unlimit unsetopt
  vared which-command zcompile zformat zle zmodload zparseopts zregexparse zstyle`;

const TESTS: ReadonlyMap<string, Test> = new Map(
  Object.entries({ ...ALIKE, [NEVER_ALIKE]: () => false }).flatMap(([names, test]) =>
    names.split(/\s+/).map((name) => [name, test] as const),
  ),
);

export const isZshCommand = (name: string): boolean => TESTS.has(name);

/** Whether zsh does what bash does with a command's expanded words. */
export function isCommandAlike(
  cursor: Cursor,
  shell: Shell,
  { words: [name = "", ...args], lookup }: Command,
): boolean {
  const test = TESTS.get(name);
  // These act on every command, also if zsh has inherited them.
  if (shell.items("ARGV0") || shell.items("STTY")) return false;
  // In zsh, `command` skips builtins, and `exec` does not skip functions.
  if (lookup !== "functions") return !test && !shell.functions.has(name);
  return test?.(args, shell, cursor) ?? true;
}

/** Whether `echo` or `printf` prints the same in bash, zsh and dash. They decode different escapes. */
export function printsAlike([name, ...args]: readonly string[]): boolean {
  if (name === "echo") {
    const decodes = args[0] === "-e";
    return !args.includes("-") && args.every((word) => !(decodes ? word.replace(/\\[nt]/g, "") : word).includes("\\"));
  }
  const [format = ""] = args;
  return name !== "printf" || !/\\|%[bq]/.test(format.replace(/\\[nt\\]/g, ""));
}
