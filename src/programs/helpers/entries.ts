import type { Arguments, Program, Variant } from "../spec.ts";
import { packageSpec } from "./roles.ts";

/** The variant for a program that is given these options and nothing else, and so only describes itself. */
export const describesItself = (options = "--version --help"): Variant => ({
  when: (args) => !args.operands.length && args.options.length > 0 && args.hasOnly(options),
  also: undefined,
  implied: undefined,
  readOnly: true,
  checks: false,
  task: "exact",
});

/** Like `describesItself`, for a tool that loads the project's plugins or settings even then. */
export const describesItselfInProject = (options?: string): Variant => ({
  ...describesItself(options),
  readOnly: false,
  inspects: true,
  network: false,
});

/** The variant for a lone `--version` or `--help`. The entry must list these options as flags. */
export const onlyVersionOrHelp: Variant = {
  when: ({ words }) => words.length === 1 && /^--(?:version|help)$/.test(words[0] ?? ""),
  readOnly: true,
  downloads: false,
  also: undefined,
};

/** The variant for a program that takes any word `@file`, even an option's value, for the arguments in that file. */
export const withArgumentFile: Variant = {
  when: ({ words }) => words.some((word) => word.startsWith("@")),
  readOnly: false,
};

/** For a file of programs that all use the network. */
export const withNetwork = (program: Program): Program => ({ network: true, ...program });

/** Entries for subcommands that differ only in their names. `"add list|ls"` makes two, the second with a synonym. */
export const subcommands = (groups: string, usage: Omit<Program, "names"> = {}): Program[] =>
  groups.split(/\s+/).map((group) => ({ names: group.replaceAll("|", " "), ...usage }));

/** The same, for subcommands whose operands are plain text. */
export const textSubcommands = (groups: string, usage: Omit<Program, "names"> = {}): Program[] =>
  subcommands(groups, { rest: "text", ...usage });

export const firstOperandIs = (pattern: RegExp) => (args: Arguments) => pattern.test(args.operands[0] ?? "");
export const anyOperandIs = (pattern: RegExp) => (args: Arguments) => args.operands.some((word) => pattern.test(word));

/** Installing over the gate's package, or removing it, changes the gate. */
const changesGate: Variant = { when: anyOperandIs(/^pi-permission-system(?:@|$)/), reconfigures: true };

export const takesPackages = { rest: packageSpec, variants: [changesGate] } as const;
export const fetchesPackages = { ...takesPackages, network: true } as const;
export const readOnlyText = { rest: "text", readOnly: true } as const;
export const readOnlyFiles = { rest: "read", readOnly: true } as const;
/** The first operand is a verb, as in `npm cache clean`, and an approval remembers it. */
export const takesVerb = { rest: "text", task: 1 } as const;

/** A `rewrite` that inserts `--` after an option which takes all the words that follow it. */
export const endOptionsAt =
  (option: RegExp) =>
  (words: readonly string[]): readonly string[] => {
    const index = words.findIndex((word) => option.test(word));
    return index < 0 ? words : [...words.slice(0, index + 1), "--", ...words.slice(index + 1)];
  };
