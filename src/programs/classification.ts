import type { PossibleClass } from "../effects/classes.ts";
import type { Trait } from "../effects/effect.ts";
import {
  holdsListing,
  isArbitrary,
  isKnown,
  mayBeOption,
  startsUnknown,
  UNKNOWN_WORDS,
} from "../effects/placeholders.ts";
import type { ProgramActions } from "./actions.ts";
import type { Arguments } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import type { Program, Usage } from "./spec.ts";

/** The classes of one run, provided that the program is what its name suggests. */
export interface Classification {
  readonly readOnly: boolean;
  readonly traits: readonly Trait[];
  readonly possibleClasses: readonly PossibleClass[];
}

const SQL_CLASSES: readonly PossibleClass[] = ["sql-drop", "sql-delete-all", "sql-truncate"];

/** A harmless class must be proved, so anything unknown rules it out. */
export function classify(
  invocation: Invocation,
  usage: Usage,
  actions: ProgramActions,
  hasUnknownOption: boolean,
): Classification {
  const { args, entries } = invocation;
  const takesOptions = Boolean(entries.at(-1)?.options ?? entries.at(-1)?.variants);
  const mayHideOption = takesOptions && args.operands.slice(0, args.beforeDashes).some(startsUnknown);
  const proved = !actions.hasOtherEffects && !hasUnknownOption && !mayHideOption;
  const reads = proved && !actions.writesFiles;
  const readOnly = reads && Boolean(usage.readOnly);
  const has: Record<Trait, unknown> = {
    inspects: reads && usage.inspects,
    edits: proved && !readOnly && (usage.edits ?? usage.readOnly) && !deletesUnnamedFiles(actions),
    checks: isCheck(usage, args) && runsNothingElse(actions) && !mayHideOptions(args),
    network: !readOnly && (usage.network ?? usage.downloads ?? entries.findLast(declaresNetwork)?.network),
  };
  const traits = (Object.keys(has) as Trait[]).filter((trait) => has[trait]);
  return { readOnly, traits, possibleClasses: possibleClassesOf(invocation, actions) };
}

const declaresNetwork = ({ network }: Program): boolean => network !== undefined;

const isCheck = ({ checks = false }: Usage, args: Arguments): boolean =>
  typeof checks === "function" ? checks(args) : checks;

/**
 * Whether a check does nothing besides checking. The only thing it may run is a script's name, as a possible command;
 * any other possible command needs an exact approval. It must not empty a folder that it is given.
 */
const runsNothingElse = ({ nested, needsExactApproval, files }: ProgramActions): boolean =>
  !needsExactApproval &&
  nested.every(({ kind }) => kind === "possible-command") &&
  !files.some(({ access, tree }) => access === "delete" && tree);

const deletesUnnamedFiles = ({ files }: ProgramActions): boolean =>
  files.some(({ access, moved, path, listing }) => access === "delete" && !moved && (listing || holdsListing(path)));

/** Whether an unknown word, other than the quoted value of an option, may turn out to be any option. */
export const mayHideOptions = ({ words, options, operands, beforeDashes }: Arguments): boolean =>
  operands.slice(0, beforeDashes).some(mayBeOption) ||
  options.some(({ name, from, to }, index) => {
    const checked = options[index - 1]?.from === from && options[index - 1]?.to === to;
    return !isKnown(name) || (!checked && words.slice(from, to).some((word) => word.includes(UNKNOWN_WORDS)));
  });

function possibleClassesOf({ entries, args, subcommands }: Invocation, { nested }: ProgramActions): PossibleClass[] {
  const statements = nested.some((one) => one.kind === "sql" && isArbitrary(one.text ?? "")) ? SQL_CLASSES : [];
  const unknownSubcommand = !isKnown(subcommands.at(-1) ?? "");
  const entry = entries.at(unknownSubcommand ? -2 : -1);
  return [...statements, ...(entry && (unknownSubcommand || mayHideOptions(args)) ? possibleClassesIn(entry) : [])];
}

function possibleClassesIn(entry: Program): PossibleClass[] {
  const { possibleClasses = [], variants = [], subcommands = [] } = entry;
  const own = [entry, ...variants].flatMap(({ danger, network }) => [danger, network && ("network" as const)]);
  return [
    ...possibleClasses,
    ...own.filter((risk) => typeof risk === "string"),
    ...subcommands.flatMap(possibleClassesIn),
  ];
}
