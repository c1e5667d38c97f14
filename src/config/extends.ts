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
const CONSEQUENCE = "Until that is mended, the denies hold and nothing is allowed unasked.";

export const presetFile = (name: string): string => packageFile(`presets/${name}.jsonc`);

/** A config merged with all that it extends. */
export interface ResolvedConfig extends Pick<ParsedFile, "ruleMap" | "settings" | "warnings" | "broken"> {
  /** The rules that are written in the config itself. */
  readonly ownRules: RuleMap;
  /** The rules of each file that can only tighten the others. */
  readonly recovered: readonly RuleMap[];
  /** The warnings that say why it is broken. */
  readonly failures: readonly string[];
  /** Every file that went into it, the config first. */
  readonly files: ReadonlyMap<string, ParsedFile>;
}

export type ReadFile = (file: string, preset?: string) => ParsedFile;

/** Follows `extends` from one config. If a file cannot be followed the config is broken, as it may have held denies. */
export function resolveExtends(start: string, read: ReadFile, home: string): ResolvedConfig {
  const files = new Map<string, ParsedFile>();
  const weakestFirst: ParsedFile[] = [];
  const problems: string[] = [];
  let followed = 0;

  /** `chain` holds the files that led to this one. */
  function follow(file: string, parsed: ParsedFile, chain: readonly string[]): void {
    files.set(file, parsed);
    for (const { name, line } of parsed.bases) {
      const problem = followBase(name, file, [...chain, file]);
      if (problem) problems.push(`${file}:${line}: Cannot extend '${name}': ${problem} ${CONSEQUENCE}`);
    }
    // A file that two others extend keeps its first place, so that both can override it.
    if (!weakestFirst.includes(parsed)) weakestFirst.push(parsed);
  }

  /** Returns what is wrong, if anything. */
  function followBase(name: string, from: string, chain: readonly string[]): string | undefined {
    if (++followed > MAX_FILES) return `more than ${MAX_FILES} files are extended.`;
    const preset = PRESETS.find((one) => one === name.trim().toLowerCase());
    const withHome = name.replace(/^~(?=[/\\])/, () => home);
    const file = preset ? presetFile(preset) : path.resolve(path.dirname(from), withHome);
    const cycleStart = chain.findIndex((other) => isSameFile(other, file));
    if (cycleStart >= 0) return `it is a cycle (${[...chain.slice(cycleStart), file].join(" → ")}).`;
    const parsed = read(file, preset);
    follow(file, parsed, chain);
    if (parsed.content !== undefined) return undefined;
    const presets = /[./\\]/.test(name) ? "" : ` The presets are ${PRESETS.join(", ")}.${didYouMean(name, PRESETS)}`;
    return `${file} does not exist.${presets}`;
  }

  const config = read(start);
  follow(start, config, []);
  return { ...mergeFiles(config, weakestFirst, problems), files };
}

function mergeFiles(config: ParsedFile, all: ParsedFile[], problems: string[]): Omit<ResolvedConfig, "files"> {
  return {
    ruleMap: all.length > 1 ? all.map(({ ruleMap }) => ruleMap).reduce(extendRuleMap, EMPTY_RULE_MAP) : config.ruleMap,
    ownRules: config.ruleMap,
    settings: mergeSettings(all.map(({ settings }) => settings)),
    warnings: [...new Set([...all.flatMap(({ warnings }) => warnings), ...problems])],
    broken: problems.length > 0 || all.some(({ broken }) => broken),
    failures: [...all.flatMap(({ broken, stale, warnings }) => (broken || stale ? warnings : [])), ...problems],
    recovered: all.flatMap(({ recovered }) => recovered ?? []),
  };
}

const isSameFile = (one: string, other: string): boolean =>
  one === other || (fs.existsSync(one) && fs.existsSync(other) && fs.realpathSync(one) === fs.realpathSync(other));
