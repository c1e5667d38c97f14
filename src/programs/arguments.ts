import { memoised } from "../util/memoise.ts";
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
  /** The indexes of the words that it was written in. */
  readonly from: number;
  readonly to: number;
}

/** The names in a text of the table. */
export const listed = memoised((names: string): readonly string[] => names.split(/[\s|]+/));

export const namesOf = (option: Option): readonly string[] => option.spec?.names ?? [option.name];

const FEW = 16;

const isAmong = (option: Option, wanted: readonly string[]): boolean =>
  namesOf(option).some((name) => wanted.includes(name));

/** A program's arguments, told apart into options and operands. */
export class Arguments {
  /** The arguments as they were written. */
  readonly words: readonly string[];
  readonly options: readonly Option[];
  readonly operands: readonly string[];
  /** How many operands stand before `--`. Absent if there is none. */
  readonly beforeDashes: number | undefined;
  /** A role may ask the same for each of thousands of operands. */
  readonly #known: Map<string, readonly Option[]> | undefined;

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
    this.#known = options.length > FEW ? new Map() : undefined;
  }

  /** Whether any of the blank-separated options is given, by any synonym. */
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

  count(names: string): number {
    return this.#given(names).length;
  }

  /** Whether it has no options but these. */
  hasOnly(names: string): boolean {
    return this.count(names) === this.options.length;
  }

  #given(names: string): readonly Option[] {
    if (!this.options.length) return this.options;
    const wanted = listed(names);
    const given = this.#known?.get(names) ?? this.options.filter((option) => isAmong(option, wanted));
    this.#known?.set(names, given);
    return given;
  }
}
