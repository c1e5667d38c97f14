import { parseArgs } from "node:util";
import { didYouMean } from "../text/suggestion.ts";
import type { Output } from "./output.ts";

interface Option {
  readonly does: string;
  /** What its value is called. Without this it is a switch. */
  readonly takes?: string;
  readonly short?: string;
}

export interface Command {
  readonly summary: string;
  /** What follows the command's name. */
  readonly forms: readonly string[];
  readonly details: string;
  readonly options: Readonly<Record<string, Option>>;
  readonly examples: readonly string[];
  /** Returns the exit code, and throws what ends with 2. */
  run(given: Given, streams: Streams): number | Promise<number>;
}

export interface Streams {
  readonly out: Output;
  readonly err: Output;
}

export class UsageError extends Error {}

export const COMMON_OPTIONS: Command["options"] = {
  json: { does: "Print JSON" },
  help: { does: "Show this", short: "h" },
};

/** The options and operands of one command. */
export class Given {
  readonly operands: readonly string[];
  readonly #values = new Map<string, string | undefined>();

  constructor(args: readonly string[], known: Command["options"]) {
    const options = Object.entries(known).map(([name, { takes, short }]) => [
      name,
      { type: takes ? "string" : "boolean", ...(short && { short }) },
    ]);
    const { positionals, tokens } = parseArgs({
      args: [...args],
      options: Object.fromEntries(options),
      strict: false,
      tokens: true,
    });
    this.operands = positionals;
    for (const token of tokens) if (token.kind === "option") this.#take(token, known);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  value(name: string): string | undefined {
    return this.#values.get(name);
  }

  /** The operands, if there are no more than that. */
  atMost(count: number, hint = ""): readonly string[] {
    if (this.operands.length > count) throw new UsageError(`Unexpected argument '${this.operands[count]}'.${hint}`);
    return this.operands;
  }

  #take({ name, rawName, value }: { name: string; rawName: string; value?: string }, known: Command["options"]): void {
    const option = Object.hasOwn(known, name) ? known[name] : undefined;
    const names = Object.keys(known).map((one) => `--${one}`);
    const hint =
      (name.length > 1 && didYouMean(rawName, names)) || " If it is part of an argument, put that in quotes.";
    if (!option) throw new UsageError(`Unknown option '${rawName}'.${hint}`);
    if (option.takes && (!value || names.includes(value)))
      throw new UsageError(`${rawName} needs a value: ${option.takes}.`);
    if (!option.takes && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (option.takes && this.has(name)) throw new UsageError(`${rawName} is given twice.`);
    this.#values.set(name, value);
  }
}
