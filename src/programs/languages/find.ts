import type { TreeEntry, TreeFilter } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { Glob } from "../../text/glob.ts";

/** A test, an action or an operator of `find`, with its arguments. */
export interface Primary {
  readonly name: string;
  readonly args: readonly string[];
}

type Truth = boolean | undefined;

interface Trial {
  readonly entry: TreeEntry;
  readonly path: string;
  readonly action: Primary | undefined;
  /** That action and each `-prune`, if they may be reached, with whether they certainly are. */
  readonly reached: Map<Primary, boolean>;
}

type Test = (trial: Trial, certain: boolean) => Truth;

const MAX_PRIMARIES = 200;
/** Only a test that any name passes lets this one through. */
const NO_NAME = "\u0001\u0002\u0003";
const ALWAYS =
  /^-(?:true|print0?|f?printf?0?|f?ls|prune|depth|m(?:ax|in)depth|xdev|mount|follow|noleaf|regextype|daystart)$/;

/** Which entries beneath a root may reach an action. Without one, which make the whole expression true. */
export function treeFor(
  primaries: readonly Primary[],
  action: Primary | undefined,
  root: string,
  followsLinks: boolean,
): TreeFilter {
  const exclusionHint = "! -name %";
  if (primaries.length > MAX_PRIMARIES || primaries.some(({ name }) => !isKnown(name)))
    return { followsLinks, exclusionHint };
  const test = new Reader(primaries).list();
  const depth = (name: string): number => Number(primaries.findLast((primary) => primary.name === name)?.args[0]);
  const [min, max] = [depth("-mindepth"), depth("-maxdepth")];
  const prunes = !primaries.some(({ name }) => /^-(?:depth|d|delete)$/.test(name));
  const attempt = (entry: TreeEntry): { truth: Truth; reached: Trial["reached"] } => {
    const trial: Trial = {
      entry,
      path: entry.path ? `${root.replace(/\/$/, "")}/${entry.path}` : root,
      action,
      reached: new Map(),
    };
    return { truth: entry.depth < min ? false : test(trial, true), reached: trial.reached };
  };
  const isSurelyTaken = (kind: TreeEntry["kind"]): boolean => {
    const { truth, reached } = attempt({ name: NO_NAME, path: NO_NAME, depth: Math.max(1, min || 0), kind });
    return action ? reached.get(action) === true : truth === true;
  };
  return {
    followsLinks,
    exclusionHint,
    unfiltered: max !== 0 && (isSurelyTaken("file") || isSurelyTaken("folder")),
    selects: (entry) => (action ? attempt(entry).reached.has(action) : attempt(entry).truth !== false),
    descendsInto: (entry) =>
      !(entry.depth >= max) &&
      !(prunes && [...attempt(entry).reached].some(([{ name }, certain]) => certain && name === "-prune")),
  };
}

/** Builds a test that answers true, false or unknown. */
class Reader {
  readonly #primaries: Primary[];

  constructor(primaries: readonly Primary[]) {
    this.#primaries = primaries.toReversed();
  }

  list(): Test {
    const first = this.#either();
    if (!this.#take(",")) return first;
    const second = this.list();
    return (trial, certain) => {
      first(trial, certain);
      return second(trial, certain);
    };
  }

  #either(): Test {
    const first = this.#both();
    return this.#take("-o", "-or") ? shortCircuit(first, this.#either(), true) : first;
  }

  #both(): Test {
    const first = this.#single();
    this.#take("-a", "-and");
    const next = this.#primaries.at(-1)?.name;
    return next === undefined || [")", "-o", "-or", ","].includes(next)
      ? first
      : shortCircuit(first, this.#both(), false);
  }

  #single(): Test {
    if (this.#take("!", "-not")) {
      const inner = this.#single();
      return (trial, certain) => {
        const truth = inner(trial, certain);
        return truth === undefined ? undefined : !truth;
      };
    }
    if (!this.#take("(")) return testFor(this.#primaries.pop() ?? { name: "-true", args: [] });
    const inner = this.list();
    this.#take(")");
    return inner;
  }

  #take(...names: string[]): boolean {
    return names.includes(this.#primaries.at(-1)?.name ?? "") && Boolean(this.#primaries.pop());
  }
}

function shortCircuit(first: Test, second: Test, decisive: boolean): Test {
  return (trial, certain) => {
    const one = first(trial, certain);
    if (one === decisive) return decisive;
    const other = second(trial, certain && one !== undefined);
    return other === decisive || one !== undefined ? other : undefined;
  };
}

function testFor(primary: Primary): Test {
  const { name, args } = primary;
  const [value = ""] = args;
  if (/^-i?(?:name|path|wholename)$/.test(name) && isKnown(value)) {
    const glob = new Glob(value, { ignoreCase: name.startsWith("-i") });
    const whole = !/^-i?name$/.test(name);
    return ({ entry, path }) => (whole && !isKnown(path) ? undefined : glob.matches(whole ? path : entry.name));
  }
  if (name === "-type" && /^[fdl,]+$/.test(value)) {
    return ({ entry }) => value.includes({ file: "f", folder: "d", link: "l" }[entry.kind]);
  }
  if (name === "-false") return () => false;
  const truth = ALWAYS.test(name) || undefined;
  return ({ action, reached }, certain) => {
    if (primary === action || name === "-prune") reached.set(primary, certain);
    return truth;
  };
}
