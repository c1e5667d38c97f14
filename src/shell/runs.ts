import { EVERY_RISK, type Ruin } from "../effects/classes.ts";
import type { Run } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import { beneath } from "../paths/notation.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { resemblance } from "../programs/match-by-options.ts";
import { isInstalled } from "../programs/system-paths.ts";
import { sameList } from "../util/lists.ts";
import type { Identity } from "./identity.ts";
import type { Line } from "./line.ts";
import type { Shell } from "./shell.ts";
import { environmentOf } from "./variables.ts";
import type { Call, Walk } from "./walk.ts";

const SCRIPT = /^[^-@:][^@:]*\.(?:py|[cm]?[jt]sx?|rb|pl|php|sh|lua|R|go|jar)$/;

/** Each program with each list of arguments, once. */
function spelt(programs: readonly string[], ...lists: (readonly string[])[]): string[] {
  const unlike = lists.filter((args, index) => lists.findIndex((other) => sameList(args, other)) === index);
  const tails = unlike.map((args) => (args.length ? ` ${args.join(" ")}` : ""));
  return [...new Set(programs.flatMap((program) => tails.map((tail) => program + tail)))];
}

export function recordProgram(walk: Walk, shell: Shell, call: Call, identity: Identity, behaviour: Behaviour): Run {
  const { usage, deeds, task } = behaviour;
  const tampered = shell.tampering.length > 0 && !(identity.program.builtin && call.lookup !== "programs");
  const genuine = identity.genuine && !tampered;
  const readOnly = genuine && behaviour.readOnly;
  const program = identity.forms.at(-1) ?? identity.name;
  const { spellings, looks, disguises, resembles } = spellingsOf(call, identity, behaviour);
  const run = record(walk, {
    kind: "run",
    cause: call.cause,
    words: call.words.with(0, program),
    environment: environmentOf(shell.variables),
    spellings,
    looks,
    disguises,
    resembles,
    needsAllow: !walk.excuses(readOnly) && !(genuine && isTransparent(behaviour)),
    tampered,
    genuine,
    readOnly,
    dangers: deeds.dangers,
    traits: new Set(),
    risks: risksOf(identity, behaviour),
    ruin: ruinOf(identity, behaviour),
    reconfigures: usage.reconfigures || deeds.reconfigures,
    fragile: usage.fragile,
    prefix: task && [program, ...task.map((word) => anchored(walk.line, word, shell.cwd))],
    opaque: tampered || deeds.nested.some(({ kind }) => kind === "code" || kind === "sql"),
  });
  if (usage.downloads) walk.line.downloads.add(run);
  if (identity.name === "rm") shareDanger(run, call);
  return run;
}

function shareDanger(run: Run, { deleting }: Call): void {
  if (deleting) for (const member of [run, ...deleting.by]) member.dangers.add(deleting.danger);
}

const risksOf = ({ name }: Identity, { risks }: Behaviour): Run["risks"] => (isKnown(name) ? risks : EVERY_RISK);

/** A script of the project may well be called `shutdown`. */
const ruinOf = ({ file, genuine }: Identity, { usage }: Behaviour): Ruin | undefined =>
  file === undefined || genuine || isInstalled(file) ? usage.ruin : undefined;

/** A script in the prefix is named from the project's root, so that an approval is of one file from any folder. */
function anchored({ place }: Line, word: string, cwd: string): string {
  if (!SCRIPT.test(word)) return word;
  const path = isKnown(cwd) ? place.fold(place.absolute(word, cwd)) : place.absolute(word, cwd);
  return beneath(place.cwd, path, place.notation) ?? path;
}

function spellingsOf(
  call: Call,
  { program, name, forms, aliases, genuine }: Identity,
  { invocation }: Behaviour,
): Pick<Run, "spellings" | "looks" | "disguises" | "resembles"> {
  const args = call.words.slice(1);
  const spellings = spelt(forms, invocation.meant);
  // Behind a wrapper the typed text may lack arguments, as it does behind xargs.
  const typed = call.lookup === "functions" && !/\/\.\.\//.test(call.words[0] ?? "") ? [call.cause.text] : [];
  return {
    spellings,
    looks: [
      ...typed,
      ...spelt(/^\/(?:usr\/)?bin\/[^/]+$/.test(call.words[0] ?? "") && genuine ? [...forms, name] : forms, args),
    ],
    disguises: spelt(
      [...aliases, ...forms],
      invocation.bare,
      args,
      ...(program.synonyms?.(invocation.bare) ?? []),
    ).filter((text) => !spellings.includes(text)),
    resembles: program.names
      ? (pattern, match) => resemblance(program, [name, ...aliases], invocation, pattern, match)
      : undefined,
  };
}

function isTransparent({ usage: { standing }, deeds, unsure }: Behaviour): boolean {
  const wraps = deeds.nested.some(({ kind }) => kind === "command" || kind === "shell");
  return standing === "inert" || (standing === "wrapper" && wraps && !unsure);
}

export function recordBuiltin(
  walk: Walk,
  call: Pick<Call, "words" | "cause">,
  { needsAllow = false, ruin }: { needsAllow?: boolean; ruin?: Ruin } = {},
): Run {
  return record(walk, {
    kind: "run",
    cause: call.cause,
    words: call.words,
    environment: [],
    spellings: [call.words.join(" ")],
    looks: [call.cause.text],
    disguises: [],
    needsAllow: needsAllow && !walk.excuses(false),
    tampered: false,
    genuine: true,
    readOnly: !needsAllow,
    dangers: new Set(),
    traits: new Set(),
    risks: [],
    ruin,
    opaque: false,
  });
}

function record({ line }: Walk, run: Run): Run {
  const { needsAllow, tampered, genuine, readOnly, ruin, prefix, environment, words, looks, disguises } = run;
  const recorded = line.record(run, () =>
    JSON.stringify([
      needsAllow,
      tampered,
      genuine,
      readOnly,
      ruin,
      line.numberOf(environment),
      prefix,
      words,
      looks[0],
      disguises,
    ]),
  );
  line.runs.push(recorded);
  return recorded;
}
