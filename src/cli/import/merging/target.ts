import { ConfigFile } from "../../../config/config-file.ts";
import { parseJsonc } from "../../../config/formats/jsonc.ts";
import { type ConfigNode, type Entry, plainValue } from "../../../config/formats/node.ts";
import { mergeRuleMaps } from "../../../config/merging.ts";
import type { RuleMap } from "../../../config/rule-map.ts";
import { type Action, actionNamed, fileAndLineOf, isSpecific, type Rule } from "../../../policy/rule.ts";
import type { RuleSet } from "../../../policy/rule-set.ts";
import { SURFACES } from "../../../policy/surfaces/table.ts";
import { withoutMark } from "../../../text/byte-order-mark.ts";
import { fromHome } from "../../../text/display.ts";
import { asObject } from "../../../util/json.ts";
import type { ProbeRunner } from "../../lint/probe-runner.ts";
import { FALLBACK, type ImportedRule, isCatchAll } from "../rule-list.ts";
import type { PresentRule, PresentRules } from "./placement.ts";

/** The rules around a file that rules are imported into. */
export interface Surroundings {
  readonly home: string;
  /** Those of the files that come before it in its own tier. */
  readonly extended: RuleMap;
  /** Those of its whole tier, as they are before the import. */
  readonly tier: RuleMap;
  /** For a project's file, those of the global config and of the folders above. */
  readonly global: RuleMap;
  /** For a project's file, the defaults that the same agent has put in the global config. It may make exceptions. */
  readonly defaults: readonly ImportedRule[];
  /** Its rules are repeats of some that another file has with their guards. */
  readonly needsNoGuards?: boolean;
  readonly runner: ProbeRunner;
}

export const presentRuleOf = (rule: Rule, home: string): PresentRule => ({
  pattern: rule.pattern?.text ?? "*",
  action: rule.action,
  place: fromHome(fileAndLineOf(rule) ?? "the gate itself", home),
});

/** A file that rules are imported into. */
export class Target {
  readonly text: string;
  readonly around: Surroundings;
  readonly ruleMap: RuleMap;
  /** What applies if the file has no rules. */
  readonly inherited: RuleSet;
  readonly #file: string;
  readonly #root: ConfigNode | undefined;
  /** The global config's rules hold by themselves too. */
  readonly #before: readonly RuleSet[];

  constructor(file: string, text: string, around: Surroundings) {
    const { home, global, extended, tier } = around;
    const content = withoutMark(text);
    this.text = text;
    this.around = around;
    this.ruleMap = new ConfigFile(file, { origin: "global", home }).parse(content).ruleMap;
    this.inherited = mergeRuleMaps([global, extended]);
    this.#file = file;
    this.#root = parseJsonc(content).node;
    this.#before = [mergeRuleMaps([global]), mergeRuleMaps([global, tier])];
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
      return { pattern: key, action, value, place: `${fromHome(this.#file, this.around.home)}:${line}` };
    });
  }

  /** What the files before this one say about all of a surface. */
  inheritedCatchAll(surface: string): Action | undefined {
    const { fallback } = this.inherited;
    const rule = surface === FALLBACK ? fallback : this.inherited.catchAll(surface);
    return rule === fallback && surface !== FALLBACK ? undefined : rule.action;
  }

  /** The rules of a surface in force, for placing the imported ones among them. */
  presentRules(surface: string, imported: ReadonlyMap<string, readonly ImportedRule[]>): PresentRules {
    const { tier, home } = this.around;
    const others = tier.surfaces.get(surface)?.rules.filter(({ source }) => source?.file !== this.#file) ?? [];
    return {
      own: this.ownRules(surface),
      elsewhere: others.filter(isSpecific).map((rule) => presentRuleOf(rule, home)),
      denyOfAll: this.#denyOfAll(surface, imported),
    };
  }

  /** A catch-all or a fallback that denies, and that a rule under this key would make an exception to. */
  #denyOfAll(key: string, imported: ReadonlyMap<string, readonly ImportedRule[]>): PresentRule | undefined {
    const { name = key, direction, directions } = SURFACES.get(key) ?? {};
    const both = directions && !direction ? (["read", "write"] as const) : [direction];
    const counts = (rule: Rule): boolean =>
      !isSpecific(rule) && !rule.deniedByCatchAll && !this.#isImportedDeny(rule, imported);
    const deny = this.#before
      .flatMap((ruleSet) => {
        const fallback = name === "path" || name === "network" ? [] : [ruleSet.fallback];
        return both.map((one) => [...fallback, ...(key === FALLBACK ? [] : ruleSet.on(name, one))].findLast(counts));
      })
      .find((rule) => rule?.action === "deny");
    return deny && presentRuleOf(deny, this.around.home);
  }

  #isImportedDeny(
    { action, pattern, source, preset }: Rule,
    imported: ReadonlyMap<string, readonly ImportedRule[]>,
  ): boolean {
    if (action !== "deny" || !source || preset) return false;
    const candidates = [
      ...(source.file === this.#file ? (imported.get(source.surface) ?? []) : []),
      ...this.around.defaults,
    ];
    return candidates.some(
      (rule) =>
        rule.action === "deny" &&
        rule.surface === source.surface &&
        (SURFACES.has(rule.surface) ? rule.pattern === pattern?.text : isCatchAll(rule.pattern)),
    );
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
