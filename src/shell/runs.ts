import type { Danger } from "../effects/dangers.ts";
import type { Run } from "../effects/effect.ts";
import { isKnown, isKnownButNumbers, WORDS } from "../effects/holes.ts";
import { baseName, beneath } from "../paths/notation.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import type { Program } from "../programs/form.ts";
import { programNamed } from "../programs/index.ts";
import { resemblance } from "../programs/resemblance.ts";
import { isSystemProgram } from "../programs/system-paths.ts";
import type { Shell } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

/** Which program a command's first word names. */
export interface Identity {
  readonly program: Program;
  readonly name: string;
  /** Its real path, if it was named by one. */
  readonly file?: string;
  /** The ways to write it, which all mean the same. The last is the fullest. */
  readonly forms: readonly string[];
  /** Its name without the folder, and the name of what it is a link to or a copy of. */
  readonly aliases: readonly string[];
  /** It is the program that its name suggests. */
  readonly genuine: boolean;
}

export function identify({ line }: Walk, shell: Shell, word: string): Identity {
  const { place } = line;
  const path = place.notation.standard(word);
  const name = place.notation.windows
    ? baseName(path)
        .toLowerCase()
        .replace(/\.(?:exe|cmd|bat)$/, "")
    : baseName(path);
  if (!path.includes("/")) {
    const forms = [isKnown(word) ? quoted(word) : WORDS];
    // macOS and Windows find a program in any letter case.
    const aliases = [name.toLowerCase()].filter((alias) => alias !== word && isKnown(word));
    return {
      program: programNamed(name.toLowerCase()),
      name,
      forms,
      aliases,
      genuine: isKnown(word) && !/[A-Z]/.test(name),
    };
  }
  const absolute = place.absolute(path, shell.cwd);
  if (!isKnownButNumbers(absolute)) {
    return {
      program: programNamed(name),
      name,
      forms: [word],
      aliases: [isKnown(name) ? name : WORDS],
      genuine: false,
    };
  }
  const file = place.real(absolute);
  const folded = path.includes("..") ? file : place.fold(absolute);
  const relative = beneath(place.cwd, folded, place.notation);
  const forms = [...(path.includes("..") ? [] : [word]), ...(relative ? [`./${relative}`] : []), folded];
  if (relative?.includes("/")) forms.unshift(relative);
  const origin = baseName(line.drafts.originOf(file));
  const program = programNamed(programNamed(name).names ? name : origin);
  return {
    program,
    name,
    file,
    forms: forms.map(quoted),
    aliases: [name, origin, file],
    genuine: isSystemProgram(folded),
  };
}

/** A program's name with a blank in it must not read as a program and its argument. */
const quoted = (word: string): string => (/\s/.test(word) ? `'${word}'` : word);

const spelt = (programs: readonly string[], ...lists: (readonly string[])[]): string[] => [
  ...new Set(programs.flatMap((program) => lists.map((args) => [program, ...args].join(" ")))),
];

export function recordProgram(walk: Walk, shell: Shell, call: Call, identity: Identity, behaviour: Behaviour): Run {
  const { invocation, usage, deeds } = behaviour;
  const { program, name, forms, aliases } = identity;
  const args = call.words.slice(1);
  const tampered = shell.tampering.length > 0 && !(program.builtin && call.lookup !== "programs");
  const genuine = identity.genuine && !tampered;
  const readOnly = genuine && behaviour.readOnly;
  const transparent =
    usage.standing === "inert" || (usage.standing === "wrapper" && !behaviour.unsure && wraps(behaviour));
  const spellings = spelt(forms, invocation.meant);
  const fullest = forms.at(-1) ?? name;
  const compared = program.names.split(/\s+/).includes(name) ? name : (aliases[1] ?? name);
  return record(walk, {
    kind: "run",
    cause: call.cause,
    words: [fullest, ...args],
    spellings,
    looks: [...(call.lookup === "functions" ? [call.cause.text] : []), ...spelt(forms, args)],
    disguises: spelt([...aliases, ...forms], invocation.bare, args).filter((text) => !spellings.includes(text)),
    resembles: program.names
      ? (pattern, match) => resemblance(program, compared, invocation, pattern, match)
      : undefined,
    needsAllow: !(genuine && transparent) && walk.excused !== "all" && !(walk.excused && readOnly),
    tampered,
    readOnly,
    dangers: new Set<Danger>(genuine ? deeds.dangers : []),
    prefix: behaviour.task && (genuine || !deeds.dangers.size) ? [fullest, ...behaviour.task] : undefined,
    opaque: tampered || deeds.nested.some(({ kind }) => kind === "code" || kind === "sql"),
  });
}

const wraps = ({ deeds }: Behaviour): boolean =>
  deeds.nested.some((nested) => nested.kind === "command" || nested.kind === "shell");

export function recordBuiltin(walk: Walk, call: Pick<Call, "words" | "cause">, { needsAllow = false } = {}): Run {
  return record(walk, {
    kind: "run",
    cause: call.cause,
    words: call.words,
    spellings: [call.words.join(" ")],
    looks: [call.cause.text],
    disguises: [],
    needsAllow: needsAllow && !walk.excused,
    tampered: false,
    readOnly: !needsAllow,
    dangers: new Set(),
    opaque: false,
  });
}

function record({ line }: Walk, run: Run): Run {
  const recorded = line.record(run, `${run.needsAllow} ${run.tampered} ${run.words.join("\0")}`);
  line.runs.push(recorded);
  return recorded;
}
