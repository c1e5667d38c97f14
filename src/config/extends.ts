import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../package-files.ts";
import { expandTilde } from "../paths/native.ts";
import { didYouMean } from "../text/suggestion.ts";
import type { ParsedFile } from "./config-file.ts";
import { type Lock, lockOf } from "./locks/lock.ts";
import { extendRuleMap } from "./merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "./rule-map.ts";
import { mergeSettings } from "./settings.ts";

export const PRESETS = ["read-only", "standard", "open"];
const MAX_FILES = 64;
const CONSEQUENCE = "Until that is mended, the denies hold and nothing is allowed unasked.";

export const presetFile = (name: string): string => packageFile(`presets/${name}.jsonc`);

const presetHint = (name: string): string => ` The presets are ${PRESETS.join(", ")}.${didYouMean(name, PRESETS)}`;

/** The file that a person means by a preset's name or a path. It throws if there is none. */
export function configNamed(name: string): string {
  if (PRESETS.includes(name)) return presetFile(name);
  const file = path.resolve(expandTilde(name));
  if (fs.existsSync(file)) return file;
  throw new Error(`The config ${file} does not exist.${presetHint(name)}`);
}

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
  /** Its locked files, the weakest first. */
  readonly locks: readonly Lock[];
}

export type ReadFile = (file: string, preset?: string) => ParsedFile;

/** Files by their paths, the weakest first. */
type Layers = ReadonlyMap<string, ParsedFile>;

/** Follows `extends` from one config. If a file cannot be followed the config is broken, as it may have held denies. */
export function resolveExtends(start: string, read: ReadFile, home: string, isLocked = false): ResolvedConfig {
  const files = new Map<string, ParsedFile>();
  const locks = new Map<string, Lock>();
  const problems: string[] = [];
  let followed = 0;

  /** `chain` holds the files that led to this one. */
  function follow(file: string, parsed: ParsedFile, chain: readonly string[]): Layers {
    files.set(file, parsed);
    const inherited = parsed.bases.flatMap(({ name, line }) => {
      const report = (problem: string): void =>
        void problems.push(`${file}:${line}: Cannot extend '${name}': ${problem} ${CONSEQUENCE}`);
      return [...(followBase(name, [...chain, file], report) ?? [])];
    });
    // A file that two others extend keeps its first place, so that both can override it.
    const layers = new Map([...inherited, [file, parsed]]);
    if (parsed.content !== undefined && (parsed.settings.locked || (isLocked && file === start)))
      locks.set(file, lockOf(file, new Set(layers.keys()), mergeFiles(parsed, layers, [])));
    return layers;
  }

  function followBase(name: string, chain: readonly string[], report: (problem: string) => void): Layers | undefined {
    if (++followed > MAX_FILES) return void report(`more than ${MAX_FILES} files are extended.`);
    const preset = PRESETS.find((one) => one === name.trim().toLowerCase());
    const file = preset ? presetFile(preset) : path.resolve(chain.at(-1) ?? start, "..", expandTilde(name, home));
    const cycleStart = chain.findIndex((other) => isSameFile(other, file));
    if (cycleStart >= 0) return void report(`it is a cycle (${[...chain.slice(cycleStart), file].join(" → ")}).`);
    const parsed = read(file, preset);
    const layers = follow(file, parsed, chain);
    if (parsed.content === undefined) report(`${file} does not exist.${/[./\\]/.test(name) ? "" : presetHint(name)}`);
    return layers;
  }

  const config = read(start);
  return { ...mergeFiles(config, follow(start, config, []), problems), files, locks: [...locks.values()] };
}

function mergeFiles(config: ParsedFile, layers: Layers, problems: string[]): Omit<ResolvedConfig, "files" | "locks"> {
  const all = [...layers.values()];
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
