import { ConfigFile, type ParsedFile } from "../../config/config-file.ts";
import { resolveExtends } from "../../config/extends.ts";
import { parseJsonc } from "../../config/formats/jsonc.ts";
import { type ConfigNode, type Entry, plainValue } from "../../config/formats/node.ts";
import type { Locations } from "../../config/locations.ts";
import { mergeRuleMaps } from "../../config/merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "../../config/rule-map.ts";
import { actionNamed, fileAndLineOf } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { fromHome } from "../../text/display.ts";
import { asObject } from "../../util/json.ts";
import { machineAt } from "../../workspace/workspace.ts";
import { ProbeRunner } from "../lint/probe-runner.ts";
import type { PresentRule } from "./placement.ts";
import { FALLBACK } from "./rule-list.ts";

/** The texts that files are going to have, by their paths. */
export type Drafts = ReadonlyMap<string, string>;

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, "");

/** The rules of a config and of all that it extends, except those of the file `without`. It throws if one is broken. */
export function rulesOf(config: string, drafts: Drafts, home: string, without?: string): RuleMap {
  function read(file: string, preset?: string): ParsedFile {
    const reader = new ConfigFile(file, { origin: "global", home, preset });
    const draft = drafts.get(file);
    const parsed = draft === undefined ? reader.read() : reader.parse(withoutMark(draft));
    return file === without ? { ...parsed, ruleMap: EMPTY_RULE_MAP } : parsed;
  }
  const { ruleMap, broken, failures } = resolveExtends(config, read, home);
  if (broken) throw new Error(failures.join("\n"));
  return ruleMap;
}

/** A file that rules are imported into, and the rules that come before its own. */
export class Target {
  readonly ruleMap: RuleMap;
  readonly extended: RuleMap;
  /** What applies if the file has no rules. */
  readonly inherited: RuleSet;
  /** The global config's rules, if the file is a project's. */
  readonly global: RuleMap;
  readonly runner: ProbeRunner;
  readonly #file: string;
  readonly #home: string;
  readonly #root: ConfigNode | undefined;

  constructor(file: string, text: string, before: Pick<Target, "extended" | "global">, locations: Locations) {
    this.#file = file;
    this.#home = locations.home;
    this.#root = parseJsonc(withoutMark(text)).node;
    this.ruleMap = new ConfigFile(file, { origin: "global", home: this.#home }).parse(withoutMark(text)).ruleMap;
    this.extended = before.extended;
    this.global = before.global;
    this.inherited = mergeRuleMaps([before.global, before.extended]);
    this.runner = new ProbeRunner(this.inherited, machineAt(locations), []);
  }

  get hasPermission(): boolean {
    return this.#entryIn(this.#root, "permission") !== undefined;
  }

  /** How the file writes a surface. */
  shapeOf(surface: string): "missing" | "action" | "map" {
    if (!this.#entryOf(surface)) return "missing";
    return surface === FALLBACK || this.ruleMap.surfaces.get(surface)?.singleAction ? "action" : "map";
  }

  /** In the order of the file. A misspelt action asks. */
  ownRules(surface: string): (PresentRule & { readonly value: unknown })[] {
    const entry = this.#entryOf(surface);
    const entries = entry && this.shapeOf(surface) === "action" ? [{ ...entry, key: "*" }] : entry?.node.entries;
    return (entries ?? []).map(({ key, line, node }) => {
      const value = plainValue(node);
      const action = actionNamed(asObject(value).action ?? value) ?? "ask";
      return { pattern: key, action, value, place: `${fromHome(this.#file, this.#home)}:${line}` };
    });
  }

  /** The catch-all of a surface in the files before this one. */
  inheritedCatchAll(surface: string): PresentRule | undefined {
    const { fallback } = this.inherited;
    const rule = surface === FALLBACK ? fallback : this.inherited.catchAll(surface);
    if (rule === fallback && surface !== FALLBACK) return undefined;
    const place = fromHome(fileAndLineOf(rule) ?? "", this.#home);
    return { pattern: rule.pattern?.text ?? "*", action: rule.action, place };
  }

  #entryOf(surface: string): Entry | undefined {
    return this.#entryIn(this.#entryIn(this.#root, "permission")?.node, surface);
  }

  #entryIn(parent: ConfigNode | undefined, key: string): Entry | undefined {
    const [entry, second] = parent?.entries?.filter((one) => one.key === key) ?? [];
    if (second) throw new Error(`${this.#file}:${second.line}: '${key}' appears twice. Mend that first.`);
    return entry;
  }
}
