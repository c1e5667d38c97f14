import type { TreeEntry, TreeFilter } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { baseName } from "../../paths/notation.ts";
import { Glob } from "../../text/glob.ts";

/** A test, an action or an operator of `find`, with its arguments. */
export interface Primary {
  readonly name: string;
  readonly args: readonly string[];
}

type Truth = boolean | undefined;

interface Visit {
  readonly entry: TreeEntry;
  readonly path: string;
  readonly action: Primary | undefined;
  /** Holds the action and each `-prune` that may be reached, with whether it is certain to be. */
  readonly reached: Map<Primary, boolean>;
}

type Test = (visit: Visit, certain: boolean) => Truth;

const MAX_PRIMARIES = 200;
/** No real file has this name, so it passes only a test that every name passes. */
const IMPOSSIBLE_NAME = "\u0001\u0002\u0003";
const ALWAYS_TRUE =
  /^-(?:true|print0?|f?printf?0?|f?ls|prune|depth|m(?:ax|in)depth|xdev|mount|follow|noleaf|regextype|daystart)$/;

/** Selects the entries beneath a root that may reach an action or, without one, may make the expression true. */
export function treeFor(
  primaries: readonly Primary[],
  action: Primary | undefined,
  root: string,
  followsLinks: boolean,
): TreeFilter {
  const exclusionHint = "! -name %";
  if (primaries.length > MAX_PRIMARIES || primaries.some(({ name }) => !isKnown(name)))
    return { followsLinks, exclusionHint };
  const test = new ExpressionParser(primaries).parseList();
  const depth = (name: string): number => Number(primaries.findLast((primary) => primary.name === name)?.args[0]);
  const [min, max] = [depth("-mindepth"), depth("-maxdepth")];
  const prunes = !primaries.some(({ name }) => /^-(?:depth|d|delete)$/.test(name));
  const evaluate = (entry: TreeEntry): { truth: Truth; reached: Visit["reached"] } => {
    const visit: Visit = {
      entry,
      path: entry.path ? `${root.replace(/\/$/, "")}/${entry.path}` : root,
      action,
      reached: new Map(),
    };
    return { truth: entry.depth < min ? false : test(visit, true), reached: visit.reached };
  };
  const selectsEvery = (kind: TreeEntry["kind"]): boolean => {
    const { truth, reached } = evaluate({
      name: IMPOSSIBLE_NAME,
      path: IMPOSSIBLE_NAME,
      depth: Math.max(1, min || 0),
      kind,
    });
    return action ? reached.get(action) === true : truth === true;
  };
  return {
    followsLinks,
    exclusionHint,
    unfiltered: max !== 0 && (selectsEvery("file") || selectsEvery("folder")),
    selects: (entry) => (action ? evaluate(entry).reached.has(action) : evaluate(entry).truth !== false),
    descendsInto: (entry) =>
      !(entry.depth >= max) &&
      !(prunes && [...evaluate(entry).reached].some(([{ name }, certain]) => certain && name === "-prune")),
  };
}

/** Builds a test that answers true, false or unknown. */
class ExpressionParser {
  readonly #primaries: Primary[];

  constructor(primaries: readonly Primary[]) {
    this.#primaries = primaries.toReversed();
  }

  parseList(): Test {
    const first = this.#parseOr();
    if (!this.#take(",")) return first;
    const second = this.parseList();
    return (visit, certain) => {
      first(visit, certain);
      return second(visit, certain);
    };
  }

  #parseOr(): Test {
    const first = this.#parseAnd();
    return this.#take("-o", "-or") ? shortCircuit(first, this.#parseOr(), true) : first;
  }

  #parseAnd(): Test {
    const first = this.#parseUnary();
    this.#take("-a", "-and");
    const next = this.#primaries.at(-1)?.name;
    return next === undefined || [")", "-o", "-or", ","].includes(next)
      ? first
      : shortCircuit(first, this.#parseAnd(), false);
  }

  #parseUnary(): Test {
    if (this.#take("!", "-not")) {
      const inner = this.#parseUnary();
      return (visit, certain) => {
        const truth = inner(visit, certain);
        return truth === undefined ? undefined : !truth;
      };
    }
    if (!this.#take("(")) return testFor(this.#primaries.pop() ?? { name: "-true", args: [] });
    const inner = this.parseList();
    this.#take(")");
    return inner;
  }

  #take(...names: string[]): boolean {
    return names.includes(this.#primaries.at(-1)?.name ?? "") && Boolean(this.#primaries.pop());
  }
}

function shortCircuit(first: Test, second: Test, decisive: boolean): Test {
  return (visit, certain) => {
    const one = first(visit, certain);
    if (one === decisive) return decisive;
    const other = second(visit, certain && one !== undefined);
    return other === decisive || one !== undefined ? other : undefined;
  };
}

function testFor(primary: Primary): Test {
  const { name, args } = primary;
  const [value = ""] = args;
  if (/^-i?(?:name|path|wholename)$/.test(name) && isKnown(value)) {
    const glob = new Glob(value, { ignoreCase: name.startsWith("-i") });
    const whole = !/^-i?name$/.test(name);
    return ({ entry, path }) => {
      // A root is tested as it is written, so the name of `src/.` is `.`.
      const name = entry.depth ? entry.name : baseName(path) || path;
      const tested = whole ? path : name;
      return (whole || !entry.depth) && !isKnown(tested) ? undefined : glob.matches(tested);
    };
  }
  if (name === "-type" && /^[fdl,]+$/.test(value)) {
    return ({ entry }) => value.includes({ file: "f", folder: "d", link: "l" }[entry.kind]);
  }
  if (name === "-false") return () => false;
  const truth = ALWAYS_TRUE.test(name) || undefined;
  return ({ action, reached }, certain) => {
    if (primary === action || name === "-prune") reached.set(primary, certain);
    return truth;
  };
}
