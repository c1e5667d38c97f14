import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../package-files.ts";
import { suggestion } from "../text/suggestion.ts";
import type { ParsedFile } from "./config-file.ts";
import { extendRuleMap } from "./merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "./rule-map.ts";
import { mergeSettings } from "./settings.ts";

export const PRESETS = ["read-only", "standard", "open"];
const MAX_FILES = 64;

export const presetFile = (name: string): string => packageFile(`presets/${name}.jsonc`);

/** A config with all that it extends. */
export interface Extended extends Omit<ParsedFile, "content" | "bases" | "recovered" | "mistakes"> {
  /** The rules that the config itself holds. */
  readonly own: RuleMap;
  readonly recovered: readonly RuleMap[];
  /** The warnings that say why it is broken. */
  readonly failures: readonly string[];
  /** Every file that went into it, the config first. */
  readonly readings: ReadonlyMap<string, ParsedFile>;
}

export type Reader = (file: string, preset?: string) => ParsedFile;

/** Follows `extends` from one config. What cannot be followed leaves it broken, for it may have held denies. */
export class ExtendsResolver {
  readonly #read: Reader;
  readonly #home: string;
  readonly #readings = new Map<string, ParsedFile>();
  readonly #layers: ParsedFile[] = [];
  readonly #problems: string[] = [];
  #followed = 0;

  constructor(read: Reader, home: string) {
    this.#read = read;
    this.#home = home;
  }

  of(file: string, reading: ParsedFile): Extended {
    this.#follow(file, reading, []);
    const layers = this.#layers;
    return {
      ruleMap:
        layers.length > 1
          ? layers.map(({ ruleMap }) => ruleMap).reduce(extendRuleMap, EMPTY_RULE_MAP)
          : reading.ruleMap,
      own: reading.ruleMap,
      settings: mergeSettings(layers.map(({ settings }) => settings)),
      warnings: [...new Set([...layers.flatMap(({ warnings }) => warnings), ...this.#problems])],
      broken: this.#problems.length > 0 || layers.some(({ broken }) => broken),
      failures: [
        ...layers.flatMap(({ broken, stale, warnings }) => (broken || stale ? warnings : [])),
        ...this.#problems,
      ],
      recovered: layers.flatMap(({ recovered }) => recovered ?? []),
      readings: this.#readings,
    };
  }

  #follow(file: string, reading: ParsedFile, chain: readonly string[]): void {
    this.#readings.set(file, reading);
    for (const { name, line } of reading.bases) {
      const problem = this.#followBase(name, file, [...chain, file]);
      if (problem) {
        const consequence = "Until that is mended, the denies hold and nothing is allowed unasked.";
        this.#problems.push(`${file}:${line}: Cannot extend '${name}': ${problem} ${consequence}`);
      }
    }
    // A file that two others extend keeps its first place, beneath both.
    if (!this.#layers.includes(reading)) this.#layers.push(reading);
  }

  /** Returns what is wrong, if anything. */
  #followBase(name: string, from: string, chain: readonly string[]): string | undefined {
    if (++this.#followed > MAX_FILES) return `more than ${MAX_FILES} files are extended.`;
    const preset = PRESETS.find((one) => one === name.trim().toLowerCase());
    const file = preset
      ? presetFile(preset)
      : path.resolve(
          path.dirname(from),
          name.replace(/^~(?=[/\\])/, () => this.#home),
        );
    const start = chain.findIndex((other) => isSameFile(other, file));
    if (start >= 0) return `it is a cycle (${[...chain.slice(start), file].join(" → ")}).`;
    const reading = this.#read(file, preset);
    this.#follow(file, reading, chain);
    if (reading.content !== undefined) return undefined;
    const presets = /[./\\]/.test(name) ? "" : ` The presets are ${PRESETS.join(", ")}.${suggestion(name, PRESETS)}`;
    return `${file} does not exist.${presets}`;
  }
}

const isSameFile = (one: string, other: string): boolean =>
  one === other || (fs.existsSync(one) && fs.existsSync(other) && fs.realpathSync(one) === fs.realpathSync(other));
