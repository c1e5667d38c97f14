import { EVERY_POSSIBLE_CLASS, type FloorViolation } from "../effects/classes.ts";
import type { Run } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import { beneath } from "../paths/notation.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { matchByOptions } from "../programs/match-by-options.ts";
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
  const { usage, actions, task } = behaviour;
  const tampered = shell.tampering.length > 0 && !(identity.program.builtin && call.lookup !== "programs");
  const genuine = identity.genuine && !tampered;
  const readOnly = genuine && behaviour.readOnly;
  const program = identity.forms.at(-1) ?? identity.name;
  const { canonicalForms, typedForms, aliasForms, matchByOptions } = formsOf(call, identity, behaviour);
  const run = record(walk, {
    kind: "run",
    cause: call.cause,
    words: call.words.with(0, program),
    environment: environmentOf(shell.variables),
    canonicalForms,
    typedForms,
    aliasForms,
    matchByOptions,
    needsAllow: !walk.excuses(readOnly) && !(genuine && isTransparent(behaviour)),
    tampered,
    genuine,
    readOnly,
    dangers: actions.dangers,
    traits: new Set(),
    possibleClasses: possibleClassesOf(identity, behaviour),
    floorViolation: floorViolationOf(identity, behaviour),
    reconfigures: usage.reconfigures || actions.reconfigures,
    needsWritableTree: usage.needsWritableTree,
    prefix: task && [program, ...task.map((word) => anchored(walk.line, word, shell.cwd))],
    opaque: tampered || actions.nested.some(({ kind }) => kind === "code" || kind === "sql"),
  });
  if (usage.downloads) walk.line.downloads.add(run);
  if (identity.name === "rm") shareDanger(run, call);
  return run;
}

function shareDanger(run: Run, { deleting }: Call): void {
  if (deleting) for (const member of [run, ...deleting.by]) member.dangers.add(deleting.danger);
}

const possibleClassesOf = ({ name }: Identity, { possibleClasses }: Behaviour): Run["possibleClasses"] =>
  isKnown(name) ? possibleClasses : EVERY_POSSIBLE_CLASS;

/** A script of the project may well be called `shutdown`. */
const floorViolationOf = ({ file, genuine }: Identity, { usage }: Behaviour): FloorViolation | undefined =>
  file === undefined || genuine || isInstalled(file) ? usage.floorViolation : undefined;

/** A script in the prefix is named from the project's root, so that an approval is of one file from any folder. */
function anchored({ paths }: Line, word: string, cwd: string): string {
  if (!SCRIPT.test(word)) return word;
  const path = isKnown(cwd) ? paths.fold(paths.absolute(word, cwd)) : paths.absolute(word, cwd);
  return beneath(paths.cwd, path, paths.notation) ?? path;
}

function formsOf(
  call: Call,
  { program, name, forms, aliases, genuine }: Identity,
  { invocation }: Behaviour,
): Pick<Run, "canonicalForms" | "typedForms" | "aliasForms" | "matchByOptions"> {
  const args = call.words.slice(1);
  const canonicalForms = spelt(forms, invocation.meant);
  // Behind a wrapper the typed text may lack arguments, as it does behind xargs.
  const typed = call.lookup === "functions" && !/\/\.\.\//.test(call.words[0] ?? "") ? [call.cause.text] : [];
  return {
    canonicalForms,
    typedForms: [
      ...typed,
      ...spelt(/^\/(?:usr\/)?bin\/[^/]+$/.test(call.words[0] ?? "") && genuine ? [...forms, name] : forms, args),
    ],
    aliasForms: spelt(
      [...aliases, ...forms],
      invocation.bare,
      args,
      ...(program.synonyms?.(invocation.bare) ?? []),
    ).filter((text) => !canonicalForms.includes(text)),
    matchByOptions: program.names
      ? (pattern, match) => matchByOptions(program, [name, ...aliases], invocation, pattern, match)
      : undefined,
  };
}

function isTransparent({ usage: { wrapperKind }, actions, unsure }: Behaviour): boolean {
  const wraps = actions.nested.some(({ kind }) => kind === "command" || kind === "shell");
  return wrapperKind === "inert" || (wrapperKind === "wrapper" && wraps && !unsure);
}

export function recordBuiltin(
  walk: Walk,
  call: Pick<Call, "words" | "cause">,
  { needsAllow = false, floorViolation }: { needsAllow?: boolean; floorViolation?: FloorViolation } = {},
): Run {
  return record(walk, {
    kind: "run",
    cause: call.cause,
    words: call.words,
    environment: [],
    canonicalForms: [call.words.join(" ")],
    typedForms: [call.cause.text],
    aliasForms: [],
    needsAllow: needsAllow && !walk.excuses(false),
    tampered: false,
    genuine: true,
    readOnly: !needsAllow,
    dangers: new Set(),
    traits: new Set(),
    possibleClasses: [],
    floorViolation,
    opaque: false,
  });
}

function record({ line }: Walk, run: Run): Run {
  const {
    needsAllow,
    tampered,
    genuine,
    readOnly,
    floorViolation,
    prefix,
    environment,
    words,
    typedForms,
    aliasForms,
  } = run;
  const recorded = line.record(run, () =>
    JSON.stringify([
      needsAllow,
      tampered,
      genuine,
      readOnly,
      floorViolation,
      line.numberOf(environment),
      prefix,
      words,
      typedForms[0],
      aliasForms,
    ]),
  );
  line.runs.push(recorded);
  return recorded;
}
