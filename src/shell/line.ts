import type { Effect, Run, TreeFilter } from "../effects/effect.ts";
import { listingPlaceholder, UNKNOWN_NAME, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { Drafts } from "./drafts.ts";
import { type Distinction, EffectList } from "./effect-list.ts";
import {
  ExhaustedError,
  MAX_COMMANDS,
  MAX_EXPANDED_LENGTH,
  MAX_STEPS,
  OverLimitError,
  STEPS_PER_REPEAT,
} from "./limits.ts";
import { Relinks } from "./relinks.ts";
import { Sweeps } from "./sweeps.ts";

interface Listed {
  /** The real path of the folder that the names are relative to. */
  readonly root: string;
  readonly tree: TreeFilter;
}

/** What has been found out about one command line. */
export class Line {
  readonly paths: PathContext;
  readonly drafts: Drafts;
  readonly relinks: Relinks;
  readonly sweeps: Sweeps;
  /** Every run in order, repeats included, so that a range of it tells what fed a pipe. */
  readonly runs: Run[] = [];
  readonly downloads = new Set<Run>();
  /** What a program prints is only approximated, so once that has gone into a value, no test is certain. */
  valuesAreExact = true;
  /** The line so far has done more than read. */
  mayHaveChanged = false;
  /** Names that a search prints only if it finds something. */
  readonly perhapsPrinted = new Set<string>();
  readonly #effects = new EffectList();
  readonly #listings = new Map<string, Listed>();
  readonly #listingPlaceholders = new Map<string, string>();
  readonly #numbers = new Map<string | readonly string[], number>();
  readonly #commands = new Set<number>();
  #stepsLeft = MAX_STEPS;
  #lengthLeft = MAX_EXPANDED_LENGTH;

  constructor(paths: PathContext) {
    this.paths = paths;
    this.drafts = new Drafts(paths);
    this.relinks = new Relinks(paths, this.drafts, (steps) => this.spend(steps));
    this.sweeps = new Sweeps(paths);
  }

  /** In the order of the text, so that a command comes before those nested in it. */
  get effects(): Effect[] {
    return this.#effects.all
      .concat(this.sweeps.accesses)
      .sort((a, b) => (a.cause.span?.start ?? 0) - (b.cause.span?.start ?? 0));
  }

  /**
   * Loops and branches meet the same effect many times. `identity` tells it from others of its kind and cause, and must
   * hold all that a verdict can depend on: a function's or a script's commands have one cause, whatever they are given.
   */
  record<T extends Effect>(effect: T, identity: Distinction): T {
    this.mayHaveChanged ||= !onlyReads(effect);
    return this.#effects.add(effect, identity);
  }

  /** A short stand-in for a text or a list that many effects share. */
  numberOf(shared: string | readonly string[]): number {
    if (shared.length && !this.#numbers.has(shared)) this.#numbers.set(shared, this.#numbers.size + 1);
    return this.#numbers.get(shared) ?? 0;
  }

  /** A shell that turns out to run a script file is no mere wrapper, for the script can only restrict. */
  requireAllow(run: Run): void {
    Object.assign(run, { needsAllow: true });
  }

  /** A runner's prefix must not cover what it does not show. */
  requireExactApproval(run: Run): void {
    Object.assign(run, { prefix: undefined });
  }

  /** A runner's prefix takes in that of what it runs, so that `python -m pip list` is no approval of `pip install`. */
  noteInner(run: Run, inner: readonly Run[]): void {
    const [only] = inner.length === 1 && !inner[0]?.cause.indirect ? inner : [];
    const more = only?.prefix?.slice(1).filter((word) => !run.prefix?.includes(word)) ?? [];
    Object.assign(run, { prefix: run.prefix && [...run.prefix, ...more], runsReader: only?.readOnly, runsMore: true });
  }

  /** The hole that stands for the names of a listing. */
  list(root: string, tree: TreeFilter, identity: string): string {
    const key = `${root}\0${identity}`;
    const placeholder = this.#listingPlaceholders.get(key) ?? listingPlaceholder(this.#listings.size);
    if (!placeholder) return UNKNOWN_NAME;
    this.#listingPlaceholders.set(key, placeholder);
    this.#listings.set(placeholder, { root, tree });
    return placeholder;
  }

  listed(placeholder: string): Listed | undefined {
    return this.#listings.get(placeholder);
  }

  /** Without a position, the command is not the line's own. */
  countCommand(position: number | undefined): void {
    if (position === undefined || this.#commands.has(position)) this.spend(STEPS_PER_REPEAT);
    else if (this.#commands.add(position).size > MAX_COMMANDS)
      throw new OverLimitError(`${MAX_COMMANDS} commands in a line`);
  }

  spend(steps = 1): void {
    this.#stepsLeft = Math.max(-1, this.#stepsLeft - steps);
    if (this.#stepsLeft < 0) throw new ExhaustedError();
  }

  /** The text of an expansion, while the line can afford it. */
  afford(text: string): string {
    this.#lengthLeft -= text.length;
    return this.#lengthLeft < 0 && text.length > 1 ? UNKNOWN_TEXT : text;
  }

  /** Runs a job on part of the budget, so that the rest of the line can still be judged if it runs out. */
  ration<T>(steps: number, job: () => T): T {
    const reserve = Math.max(0, this.#stepsLeft - steps);
    this.#stepsLeft -= reserve;
    try {
      return job();
    } finally {
      this.#stepsLeft += reserve;
    }
  }
}

function onlyReads(effect: Effect): boolean {
  if (effect.kind === "run") return effect.readOnly && effect.words[0] !== "unset";
  return (
    effect.kind === "pipe-or-redirect" ||
    (effect.kind === "file" && (effect.access === "read" || effect.access === "list"))
  );
}
