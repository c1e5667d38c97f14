import type { Run } from "../effects/effect.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { resemblance } from "../programs/resemblance.ts";
import type { Identity } from "./identity.ts";
import type { Shell } from "./shell.ts";
import { environmentOf } from "./variables.ts";
import type { Call, Walk } from "./walk.ts";

const spelt = (programs: readonly string[], ...lists: (readonly string[])[]): string[] => [
  ...new Set(programs.flatMap((program) => lists.map((args) => [program, ...args].join(" ")))),
];

export function recordProgram(walk: Walk, shell: Shell, call: Call, identity: Identity, behaviour: Behaviour): Run {
  const { usage, deeds, task } = behaviour;
  const tampered = shell.tampering.length > 0 && !(identity.program.builtin && call.lookup !== "programs");
  const genuine = identity.genuine && !tampered;
  const readOnly = genuine && behaviour.readOnly;
  const program = identity.forms.at(-1) ?? identity.name;
  const run = record(walk, {
    kind: "run",
    cause: call.cause,
    words: [program, ...call.words.slice(1)],
    environment: environmentOf(shell.variables),
    ...spellingsOf(call, identity, behaviour),
    needsAllow: !walk.excuses(readOnly) && !(genuine && isTransparent(behaviour)),
    tampered,
    genuine,
    readOnly,
    dangers: new Set(deeds.dangers),
    prefix: task && [program, ...task],
    opaque: tampered || deeds.nested.some(({ kind }) => kind === "code" || kind === "sql"),
  });
  if (usage.downloads) walk.line.downloads.add(run);
  if (call.deleting && identity.name === "rm") {
    for (const member of [run, ...call.deleting.by]) member.dangers.add(call.deleting.danger);
  }
  return run;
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

export function recordBuiltin(walk: Walk, call: Pick<Call, "words" | "cause">, { needsAllow = false } = {}): Run {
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
    opaque: false,
  });
}

function record({ line }: Walk, run: Run): Run {
  const recorded = line.record(
    run,
    `${run.needsAllow} ${run.tampered} ${line.numberOf(run.environment)} ${run.words.join("\0")}`,
  );
  line.runs.push(recorded);
  return recorded;
}
