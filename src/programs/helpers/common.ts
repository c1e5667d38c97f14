import { shellQuoted } from "../../text/quoting.ts";
import type { ProgramActions } from "../actions.ts";
import type { Arguments } from "../arguments.ts";
import type { Program, Variant } from "../spec.ts";

/** With these options and nothing else, a program only describes itself. */
export const describesItself = (options = "--version --help"): Variant => ({
  when: (args) => !args.operands.length && args.options.length > 0 && args.hasOnly(options),
  also: undefined,
  implied: undefined,
  readOnly: true,
  checks: false,
  task: "exact",
});

/** The same, for a tool that loads the project's plugins or settings even for that. */
export const describesItselfInProject = (options?: string): Variant => ({
  ...describesItself(options),
  readOnly: false,
  inspects: true,
  network: false,
});

/** For a family of programs that all use the network. */
export const online = (program: Program): Program => ({ network: true, ...program });

/** Subcommands that differ in nothing but their names, given as blank-separated groups of synonyms. */
export const alike = (groups: string, usage: Omit<Program, "names"> = {}): Program[] =>
  groups.split(/\s+/).map((group) => ({ names: group.replaceAll("|", " "), ...usage }));

export const plain = (groups: string): Program[] => alike(groups, takesText);

export const isUrl = (word: string): boolean => /^[a-z][\w+.-]+:\/\//i.test(word);

/** A name, or else a file that is read. */
export const mayRead = (word: string, actions: ProgramActions): void => actions.guess(word, "read");

/** A file that is read, unless it is given by a remote address. */
export function fileOrUrl(word: string, actions: ProgramActions): void {
  const path = word.replace(/^file:\/\//, "");
  if (!isUrl(path)) actions.file("read", path);
}

/** A package is text, unless it is taken from a folder or an archive on this disk. */
export function packageSpec(spec: string, actions: ProgramActions): void {
  const path = spec.replace(/^(?:[@\w./-]{1,214} ?@ ?)?(?:file:(?:\/\/)?|link:)/, "").replace(/\[[\w,-]{0,200}\]$/, "");
  if (!isUrl(path) && /^\.{0,2}\/|^\.\.?$|\.(?:tgz|tar\.gz|whl|zip|gem)$/.test(path)) actions.file("read", path);
}

/** Installing over the gate's package, or removing it, changes the gate. */
const changesGate: Variant = {
  when: ({ operands }) => operands.some((word) => /^pi-permission-system(?:@|$)/.test(word)),
  reconfigures: true,
};

export const takesPackages = { rest: packageSpec, variants: [changesGate] } as const;
export const fetchesPackages = { ...takesPackages, network: true } as const;
export const takesText = { rest: "text" } as const;
export const hasActions = { rest: "text", task: 1 } as const;

/** A file that a tool is told to run, where it also takes a name or a version. */
export function programIfPath(word: string, actions: ProgramActions): void {
  if (word.includes("/")) actions.run([word]);
  else actions.changes();
}

function quoted(word: string): string {
  if (!word || word.includes("\n")) return shellQuoted(word);
  return word.replace(/[\s;|&<>()'"`$\\#]/g, "\\$&");
}

export const mayRun = (words: readonly string[], actions: ProgramActions): void =>
  actions.possibleCommand(words.map(quoted).join(" "), { named: true });

/** A role may ask for them at each of thousands of operands. */
const knownTargets = new WeakMap<Arguments, readonly string[]>();

/** Every target is part of the task, so that approving one approves no other. */
export function targets(args: Arguments): readonly string[] {
  const found = knownTargets.get(args) ?? args.operands.filter((word) => !/^\d+$|=/.test(word));
  knownTargets.set(args, found);
  return found;
}

/** For an option that takes all the words after it. */
export const endingOptionsAt =
  (option: RegExp) =>
  (words: readonly string[]): readonly string[] => {
    const index = words.findIndex((word) => option.test(word));
    return index < 0 ? words : [...words.slice(0, index + 1), "--", ...words.slice(index + 1)];
  };
