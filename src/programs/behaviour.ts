import { WORDS } from "../effects/placeholders.ts";
import { memoised } from "../util/memoise.ts";
import type { Arguments, Option } from "./arguments.ts";
import { type Classification, classify } from "./classification.ts";
import { Deeds, type FileUse } from "./actions.ts";
import type { Program, Role, Usage } from "./spec.ts";
import { type Invocation, invocationOf } from "./invocation.ts";

/** What a program does with one list of arguments. */
export interface Behaviour extends Classification {
  readonly invocation: Invocation;
  readonly usage: Usage;
  readonly deeds: Deeds;
  /** It has an option that we do not know, which may have taken an operand as its value. */
  readonly unsure: boolean;
  /** The words after the program's name that an approval may remember. */
  readonly task: readonly string[] | undefined;
}

/** What a program gets besides its arguments. */
export interface Environment {
  readonly piped: boolean;
  exported(name: string): string | undefined;
}

export function behaviourOf(program: Program, words: readonly string[], environment: Environment): Behaviour {
  const invocation = invocationOf(program, words);
  const { args, entries, globals } = invocation;
  const deeds = new Deeds();
  const usage = usageOf(entries.at(-1) ?? program, args, deeds);
  const options = globals.length ? [...new Set([...globals, ...args.options])] : args.options;
  for (const option of options) applyOption(option, deeds, args);
  for (const [name, role] of entries.flatMap(({ variables }) => (variables ? Object.entries(variables) : []))) {
    const value = environment.exported(name);
    if (value) apply(role, value, deeds, args);
  }
  applyOperands(environment.piped && usage.impliedUnlessPiped ? { ...usage, implied: undefined } : usage, deeds, args);
  if (args.words.some((word) => word.includes(WORDS))) applySpill(usage, deeds, args);
  usage.also?.(args, deeds);

  const unsure = options.some((option) => !option.spec);
  const task = deeds.exact ? undefined : taskOf(usage, invocation);
  const { readOnly, traits, risks } = classify(invocation, usage, deeds, unsure);
  return { invocation, usage, deeds, unsure, task, readOnly, traits, risks };
}

/** Each choice of variants is put together once. */
const overrides = memoised((usage: Usage) => memoised((variant: Usage): Usage => ({ ...usage, ...variant })));
const overridden = (usage: Usage, variant: Usage): Usage => overrides(usage)(variant);

function usageOf(entry: Program, args: Arguments, deeds: Deeds): Usage {
  const variants = entry.variants?.filter(({ when }) => (typeof when === "string" ? args.has(when) : when(args))) ?? [];
  for (const { danger } of [entry, ...variants]) if (danger) deeds.danger(danger);
  return variants.reduce(overridden, entry);
}

function taskOf({ task = 0 }: Usage, { args, subcommands, meant, bare }: Invocation): readonly string[] | undefined {
  if (task === "exact" || meant.length > bare.length) return undefined;
  return [...subcommands, ...(typeof task === "number" ? args.operands.slice(0, task) : task(args))];
}

/** Each letter of a cluster may be an unknown option, and no path is longer than this. */
const MAX_GUESSED = 4096;

function applyOption({ spec, name, values, from }: Option, deeds: Deeds, args: Arguments): void {
  if (spec) {
    for (const [index, value] of values.entries()) apply(spec.roles[index] ?? "text", value, deeds, args);
    return;
  }
  const word = args.words[from] ?? "";
  if (word.startsWith(name) && word.length <= name.length + MAX_GUESSED)
    deeds.guess(word.slice(name.length).replace(/^[^=/]*=/, ""));
}

function applyOperands(usage: Usage, deeds: Deeds, args: Arguments): void {
  const { first = [], rest = "guess", last, implied, recursive } = usage;
  const details = recursive ? { tree: true as const } : {};
  const others = args.operands.slice(first.length);
  for (const [index, operand] of args.operands.slice(0, first.length).entries()) {
    apply(first[index] ?? "text", operand, deeds, args, details);
  }
  if (rest === "command") {
    deeds.run(others);
    return;
  }
  const final = last && others.length > 1 ? others.pop() : undefined;
  for (const operand of others) apply(rest, operand, deeds, args, details);
  if (last && final !== undefined) apply(last, final, deeds, args, last === "into" ? { receives: others } : details);
  if (!others.length && implied) apply(rest, implied, deeds, args, { ...details, implied: true });
}

/** An unquoted unknown word may spill over from the place of a pattern or a value into that of a file or a command. */
function applySpill({ first = [], rest, last }: Usage, deeds: Deeds, args: Arguments): void {
  if (rest === "command") {
    const before = args.words.slice(0, args.words.length - args.operands.slice(first.length).length);
    if (before.some((word) => word.includes(WORDS))) deeds.run([WORDS]);
  }
  for (const role of [rest, last]) {
    if (role && (typeof role === "function" || role in FILE_ROLES)) apply(role, WORDS, deeds, args);
  }
}

type Details = Omit<FileUse, "access" | "path">;
type Apply = (value: string, deeds: Deeds, details: Details, args: Arguments) => void;

const FILE_ROLES = {
  list: (path, deeds, { implied }) => deeds.file("list", path, { implied }),
  read: (path, deeds, details) => deeds.file("read", path, details),
  write: (path, deeds, details) => deeds.file("write", path, details),
  edit: (path, deeds, details) => deeds.file("edit", path, details),
  delete: (path, deeds, details) => deeds.file("delete", path, details),
  mkdir: (path, deeds) => deeds.file("write", path, { makes: "folder" }),
  into: (path, deeds, { receives }, args) => deeds.file("write", path, { receives: receives ?? args.operands }),
  move: (path, deeds) => {
    deeds.file("read", path, { tree: {} });
    deeds.file("delete", path, { tree: {}, moved: true });
  },
} satisfies Record<string, Apply>;

const ROLES: Record<Extract<Role, string>, Apply> = {
  ...FILE_ROLES,
  text: () => {},
  guess: (value, deeds) => deeds.guess(value),
  folder: (path, deeds) => deeds.enter(path),
  command: (word, deeds) => deeds.run([word]),
  program: (word, deeds) => deeds.run([word]),
  shell: (text, deeds) => deeds.shell(text),
  code: (text, deeds) => deeds.code(text),
  mention: (text, deeds) => deeds.mention(text),
  sql: (text, deeds) => deeds.sql(text),
  include: (glob, deeds) => deeds.filter(glob, true, "files"),
  exclude: (glob, deeds) => deeds.filter(glob, false, "files"),
  "exclude-folder": (glob, deeds) => deeds.filter(glob, false, "folders"),
};

function apply(role: Role, value: string, deeds: Deeds, args: Arguments, details: Details = {}): void {
  if (typeof role === "function") role(value, deeds, args);
  else ROLES[role](value, deeds, details, args);
}
