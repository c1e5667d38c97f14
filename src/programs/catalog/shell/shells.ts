import { startsUnknown, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const LONG_OPTION = /^--?(login|verbose|restricted|noprofile|norc|noediting|posix|version|help|rcfile|init-file)$/;

/** Before the letters, Bash takes its long options with one dash too: `-rcfile` holds no `-c`. */
function withTwoDashes(words: readonly string[]): string[] {
  const result = [...words];
  for (let index = 0; LONG_OPTION.test(result[index] ?? ""); index++) {
    result[index] = (result[index] ?? "").replace(LONG_OPTION, "--$1");
    if (/-(?:rcfile|init-file)$/.test(result[index] ?? "")) index++;
  }
  return result;
}

/** `+x` and `+o name` are options too, `+n` undoes `-n`, and a lone `-` ends the options. */
function withPlusOptions(words: readonly string[]): string[] {
  const result = [...words];
  for (let index = 0; /^[-+]/.test(result[index] ?? "") && result[index] !== "--"; index++) {
    const word = result[index] ?? "";
    if (word === "-") return result.with(index, "--");
    const withMinus = word.replace(/^\+(.*)/, (_, letters) => `-e${letters.replaceAll("n", "i")}`);
    result[index] = withMinus.replace(/^(-[a-zA-Z]{0,99})([oO])([a-zA-Z]+)$/, "$1$3$2");
    if (/^[-+][a-zA-Z]*[oO]|^--(?:rcfile|init-file)$/.test(word)) index++;
  }
  return result;
}

const PLAIN_SETTINGS = /^(?:errexit|nounset|pipefail|xtrace|verbose|noclobber|posix|extglob|errtrace|inherit_errexit)$/;

function recordShellCode(args: Arguments, actions: ProgramActions): void {
  const [first, ...rest] = args.operands;
  if (args.has("-k") || !args.values("-o -O").every((name) => PLAIN_SETTINGS.test(name))) {
    actions.unknown("it changes how the shell reads commands");
  }
  if (args.has("-c")) actions.shell(first ?? "", rest);
  else if (first === undefined || args.has("-s")) actions.shell(undefined, [`${UNKNOWN_TEXT}/bash`, ...args.operands]);
  else actions.script(first, rest);
  if (!args.has("-c") && first !== undefined && rest.length && startsUnknown(first))
    actions.unknown("its script is unknown");
}

const bash: Program = {
  names: "bash sh dash ash ksh mksh rbash",
  flags: `-a -b -c -e -f -h -i -k -l|--login -m -n -p -r|--restricted -s -t -u -v|--verbose -x -B -C -E -H -P -T
      --noprofile --norc --noediting --posix --version --help`,
  values: "-o -O",
  options: { "--rcfile|--init-file": (path, actions) => actions.script(path) },
  rewrite: (words) => withPlusOptions(withTwoDashes(words)),
  optionsFirst: true,
  rest: "text",
  wrapperKind: "wrapper",
  task: 1,
  also: recordShellCode,
  variants: [
    { when: "-c", task: "exact" },
    {
      when: (args) => args.has("--version --help") && args.hasOnly("--version --help"),
      also: undefined,
      readOnly: true,
    },
    {
      when: (args) => args.has("-n") && !args.has("-i -c"),
      also: undefined,
      first: ["read"],
      task: "exact",
      readOnly: true,
    },
  ],
  examples: {
    "bash -c 'make all'": "no-allow, run make all",
    "sh -ec 'cat \"$1\"' _ a.txt": "no-allow, run cat a.txt, read a.txt",
    "bash -euo pipefail -c make": "no-allow, run make",
    "bash +x -c -- make": "no-allow, run make",
    "bash -noprofile -norc -c make": "no-allow, run make",
    "bash -rcfile run.sh -c ninja": "read run.sh, names make, run ninja",
    "bash <<< make": "no-allow, run make",
    "bash run.sh": "read run.sh, names make",
    "bash -n run.sh": "read-only, read run.sh",
    "bash --version": "read-only",
  },
};

export const shells: Program[] = [
  bash,
  {
    ...bash,
    names: "zsh",
    flags: `${bash.flags} -O`,
    values: "-o",
    examples: { "zsh -O run.sh --version": "read run.sh, unknown, names make" },
  },
  {
    names: "fish csh tcsh nu pwsh powershell cmd",
    options: { "-c|--command|-Command": (text, actions) => actions.possibleCommand(text) },
    task: 1,
    examples: { "fish -c 'make all'": "names make all" },
  },
  {
    names: "busybox toybox",
    rest: "command",
    wrapperKind: "wrapper",
    examples: { "busybox cat a.txt": "no-allow, run cat a.txt, read a.txt" },
  },
];
