import { UNKNOWN_WORDS } from "../effects/placeholders.ts";
import { memoise } from "../util/memoise.ts";
import type { Role } from "./spec.ts";

export interface OptionSpec {
  readonly names: readonly string[];
  /** One role for each value that it takes. */
  readonly roles: readonly Role[];
  readonly attachedOnly: boolean;
}

export interface Option {
  /** Absent for an option that we do not know. */
  readonly spec: OptionSpec | undefined;
  readonly name: string;
  readonly values: readonly string[];
  /** It was written in the words from index `from` up to, but not including, `to`. */
  readonly from: number;
  readonly to: number;
}

/** Splits a list of names from the catalog, such as `"-r|-R -f"`. */
export const splitNames = memoise((names: string): readonly string[] => names.split(/[\s|]+/));

export const namesOf = (option: Option): readonly string[] => option.spec?.names ?? [option.name];

const CACHE_ABOVE_OPTIONS = 16;

const hasAnyName = (option: Option, wanted: readonly string[]): boolean =>
  namesOf(option).some((name) => wanted.includes(name));

/** A program's arguments, split into options and operands. */
export class Arguments {
  /** The arguments as they were written. */
  readonly words: readonly string[];
  readonly options: readonly Option[];
  readonly operands: readonly string[];
  /** How many operands stand before `--`. Absent if there is none. */
  readonly beforeDashes: number | undefined;
  /** A role may look up the same option for each of thousands of operands. */
  readonly #cache: Map<string, readonly Option[]> | undefined;

  constructor(
    words: readonly string[],
    options: readonly Option[],
    operands: readonly string[],
    beforeDashes?: number,
  ) {
    this.words = words;
    this.options = options;
    this.operands = operands;
    this.beforeDashes = beforeDashes;
    this.#cache = options.length > CACHE_ABOVE_OPTIONS ? new Map() : undefined;
  }

  /** Whether something, such as an unquoted variable, may turn out to be any number of other arguments. */
  get hasUnknownWords(): boolean {
    return this.words.some((word) => word.includes(UNKNOWN_WORDS));
  }

  /** Whether any of these options, separated by spaces, is given under any of its synonyms. */
  has(names: string): boolean {
    return this.#given(names).length > 0;
  }

  values(names: string): string[] {
    return this.#given(names).flatMap((option) => option.values);
  }

  /** The last value, which is the one that counts for most programs. */
  value(names: string): string | undefined {
    return this.#given(names)
      .findLast(({ values }) => values.length)
      ?.values.at(-1);
  }

  last(names: string): Option | undefined {
    return this.#given(names).at(-1);
  }

  count(names: string): number {
    return this.#given(names).length;
  }

  /** Whether it has no options but these. */
  hasOnly(names: string): boolean {
    return this.count(names) === this.options.length;
  }

  #given(names: string): readonly Option[] {
    if (!this.options.length) return this.options;
    const wanted = splitNames(names);
    const given = this.#cache?.get(names) ?? this.options.filter((option) => hasAnyName(option, wanted));
    this.#cache?.set(names, given);
    return given;
  }
}
