import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../package-files.ts";
import { didYouMean } from "../text/suggestion.ts";
import type { ParsedFile } from "./config-file.ts";
import { extendRuleMap } from "./merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "./rule-map.ts";
import { mergeSettings } from "./settings.ts";

export const PRESETS = ["read-only", "standard", "open"];
const MAX_FILES = 64;

export const presetFile = (name: string): string => packageFile(`presets/${name}.jsonc`);

/** A config merged with all that it extends. */
export interface ResolvedConfig extends Pick<ParsedFile, "ruleMap" | "settings" | "warnings" | "broken"> {
  /** The rules that are written in the config itself. */
  readonly ownRules: RuleMap;
  /** The denies of each broken file. */
  readonly recovered: readonly RuleMap[];
  /** The warnings that say why it is broken. */
  readonly failures: readonly string[];
  /** Every file that went into it, the config first. */
  readonly files: ReadonlyMap<string, ParsedFile>;
}

export type ReadFile = (file: string, preset?: string) => ParsedFile;

/** Follows `extends` from one config. If a file cannot be followed the config is broken, as it may have held denies. */
export function resolveExtends(file: string, read: ReadFile, home: string): ResolvedConfig {
  const config = read(file);
  const resolver = new ExtendsResolver(read, home);
  resolver.follow(file, config, []);
  const { files, inOrder, problems } = resolver;
  return {
    ruleMap:
      inOrder.length > 1 ? inOrder.map(({ ruleMap }) => ruleMap).reduce(extendRuleMap, EMPTY_RULE_MAP) : config.ruleMap,
    ownRules: config.ruleMap,
    settings: mergeSettings(inOrder.map(({ settings }) => settings)),
    warnings: [...new Set([...inOrder.flatMap(({ warnings }) => warnings), ...problems])],
    broken: problems.length > 0 || inOrder.some(({ broken }) => broken),
    failures: [...inOrder.flatMap(({ broken, stale, warnings }) => (broken || stale ? warnings : [])), ...problems],
    recovered: inOrder.flatMap(({ recovered }) => recovered ?? []),
    files,
  };
}

class ExtendsResolver {
  readonly files = new Map<string, ParsedFile>();
  /** The weakest first. */
  readonly inOrder: ParsedFile[] = [];
  readonly problems: string[] = [];
  readonly #read: ReadFile;
  readonly #home: string;
  #followed = 0;

  constructor(read: ReadFile, home: string) {
    this.#read = read;
    this.#home = home;
  }

  /** `chain` holds the files that led to this one. */
  follow(file: string, parsed: ParsedFile, chain: readonly string[]): void {
    this.files.set(file, parsed);
    for (const { name, line } of parsed.bases) {
      const problem = this.#followBase(name, file, [...chain, file]);
      if (problem) {
        const consequence = "Until that is mended, the denies hold and nothing is allowed unasked.";
        this.problems.push(`${file}:${line}: Cannot extend '${name}': ${problem} ${consequence}`);
      }
    }
    // A file that two others extend keeps its first place, so that both can override it.
    if (!this.inOrder.includes(parsed)) this.inOrder.push(parsed);
  }

  /** Returns what is wrong, if anything. */
  #followBase(name: string, from: string, chain: readonly string[]): string | undefined {
    if (++this.#followed > MAX_FILES) return `more than ${MAX_FILES} files are extended.`;
    const preset = PRESETS.find((one) => one === name.trim().toLowerCase());
    const withHome = name.replace(/^~(?=[/\\])/, () => this.#home);
    const file = preset ? presetFile(preset) : path.resolve(path.dirname(from), withHome);
    const start = chain.findIndex((other) => isSameFile(other, file));
    if (start >= 0) return `it is a cycle (${[...chain.slice(start), file].join(" → ")}).`;
    const parsed = this.#read(file, preset);
    this.follow(file, parsed, chain);
    if (parsed.content !== undefined) return undefined;
    const presets = /[./\\]/.test(name) ? "" : ` The presets are ${PRESETS.join(", ")}.${didYouMean(name, PRESETS)}`;
    return `${file} does not exist.${presets}`;
  }
}

const isSameFile = (one: string, other: string): boolean =>
  one === other || (fs.existsSync(one) && fs.existsSync(other) && fs.realpathSync(one) === fs.realpathSync(other));
