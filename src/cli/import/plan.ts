import fs from "node:fs";
import path from "node:path";
import { presetFile } from "../../config/extends.ts";
import { type Locations, locationsAbove } from "../../config/locations.ts";
import { EMPTY_RULE_MAP } from "../../config/rule-map.ts";
import { appendAt, insertEntries, replaceAt } from "../../hosts/setup/json-edits.ts";
import { parseSettings, readSettings, readText } from "../../hosts/setup/settings-file.ts";
import { clip, fromHome, oneLine } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";
import { MAX_BYTES } from "../../util/watched-file.ts";
import { schemaReference } from "../schema-reference.ts";
import type { Agent } from "./agents/agent.ts";
import { merge } from "./merge.ts";
import { EVERYTHING, type ImportedRule, type ImportOrigin, type Note, RuleList } from "./rule-list.ts";
import { rulesOf, Target } from "./target.ts";

const PROJECT_RULES = "./imported.jsonc";

const NEW_PROJECT_RULES = `{
  "version": 1,
  // Because the project's config extends this file, its allows lift none of your asks and denies.
  // Because it is locked, no allow of yours lifts its asks and denies.
  "locked": true
}
`;

export interface FileChange {
  readonly file: string;
  /** Empty if the file does not exist. */
  readonly before: string;
  readonly after: string;
  readonly added: readonly ImportedRule[];
  /** Set for a project's file. */
  readonly project?: Locations;
}

export interface Plan {
  /** A file comes before the config that extends it. */
  readonly files: readonly FileChange[];
  readonly notes: readonly Note[];
}

export type Only = "user" | "project" | undefined;

/** As it is shown in a comment or a list. */
export const textOf = ({ text }: ImportOrigin): string => clip(oneLine(maskSecrets(text.slice(0, 2000))), 100);

/** An agent's rules for the user, and for each folder from the repository's root down. It throws for a broken file. */
function readRules(agent: Agent, locations: Locations, only?: Only): { list: RuleList; project?: Locations }[] {
  const projects = only === "user" ? [] : [...locationsAbove(locations), locations];
  return [undefined, ...projects].map((project) => {
    const list = new RuleList();
    agent.read({ home: locations.home, project: project?.cwd }, list);
    return { list, project };
  });
}

/** What an import would write. It writes nothing itself. */
export function planImport(agent: Agent, locations: Locations, only?: Only): Plan {
  const all = readRules(agent, locations, only);
  const lists = only === "project" ? all.slice(1) : all;
  const drafts = new Drafts(locations);
  for (const { list, project } of lists) {
    if (project && all[0]) dropOverriddenAllows(list, all[0].list);
    if (!list.rules.length) continue;
    if (project) drafts.importProject(list, project);
    else drafts.importUser(list);
  }
  return { files: drafts.files, notes: lists.flatMap(({ list }) => list.notes) };
}

/** How many of an agent's rules the configs lack. */
export function countNewRules(agent: Agent, locations: Locations): number {
  const { files } = planImport(agent, locations);
  const added = files.flatMap((file) => file.added.filter(({ isRepeated }) => !isRepeated));
  return new Set(added.map(({ origin }) => JSON.stringify(origin))).size;
}

/** A project's allow is an exception to the user's catch-all here. There, an ask about a whole tool beats it. */
function dropOverriddenAllows(list: RuleList, user: RuleList): void {
  const asking = user.rules.filter((rule) => rule.pattern === EVERYTHING && rule.action === "ask" && !rule.isDefault);
  for (const rule of list.rules.splice(0)) {
    const ask = rule.action === "allow" && asking.find(({ surface }) => surface === rule.surface);
    if (ask) list.note("left-out", rule.origin, `Your ask of ${textOf(ask.origin)} overrides it.`, rule.action);
    else list.rules.push(rule);
  }
}

class Drafts {
  readonly files: FileChange[] = [];
  readonly #texts = new Map<string, string>();
  readonly #locations: Locations;

  constructor(locations: Locations) {
    this.#locations = locations;
  }

  importUser(list: RuleList): void {
    const { globalConfig: file, home } = this.#locations;
    const before = this.#open(file, newConfig(schemaReference(file), "standard"));
    const extended = rulesOf(file, this.#texts, home, file);
    this.#merge(file, before, list, { extended, global: EMPTY_RULE_MAP });
  }

  importProject(list: RuleList, project: Locations): void {
    const { globalConfig, home } = this.#locations;
    const config = project.projectConfig;
    const file = path.resolve(config, "..", PROJECT_RULES);
    // A project's preset would replace the user's own, so it gets one only if the user has no config.
    const hasGlobal = this.#texts.has(globalConfig) || fs.existsSync(globalConfig);
    const configBefore = this.#open(config, newConfig(undefined, hasGlobal ? undefined : "standard"));
    const extended = rulesOf(config, this.#textsWith(file, NEW_PROJECT_RULES), home, config);
    const global = hasGlobal ? rulesOf(globalConfig, this.#texts, home) : EMPTY_RULE_MAP;
    const before = this.#open(file, NEW_PROJECT_RULES);
    this.#merge(file, before, list, { extended, global }, project);
    const after = withBase(config, this.#texts.get(config) ?? "");
    this.files.push({ file: config, before: configBefore, after, added: [], project });
  }

  #textsWith(file: string, text: string): Map<string, string> {
    return new Map([...this.#texts, [file, text]]);
  }

  /** Returns the file's text as it is. A file that is missing or holds only comments gets a start. */
  #open(file: string, start: string): string {
    const text = readText(file);
    readSettings(file, text);
    const isBlank = parseSettings(text).error?.blank;
    this.#texts.set(file, isBlank ? `${text}${/[^\n\uFEFF]$/.test(text) ? "\n" : ""}${start}` : text);
    return text;
  }

  #merge(file: string, before: string, list: RuleList, base: Pick<Target, "extended" | "global">, project?: Locations) {
    const { home } = this.#locations;
    const text = this.#texts.get(file) ?? "";
    const describe = (origin: ImportOrigin): string => {
      const isPreset = path.dirname(origin.file) === path.dirname(presetFile("standard"));
      const name =
        project && origin.file.startsWith(project.cwd + path.sep)
          ? path.relative(project.cwd, origin.file)
          : fromHome(origin.file, home);
      return `${textOf(origin)} · ${isPreset ? "the preset" : `${oneLine(name)}:${origin.line}`}`;
    };
    const { text: after, added } = merge(text, new Target(file, text, base, this.#locations), list, describe);
    this.#texts.set(file, after);
    // A mistake here would leave the user with a broken config.
    rulesOf(file, this.#texts, home);
    if (Buffer.byteLength(after) > MAX_BYTES) throw new Error(`The rules would make ${file} too large to be read.`);
    this.files.push({ file, before, after, added, project });
  }
}

const newConfig = ($schema: string | undefined, preset: string | undefined): string =>
  `${JSON.stringify({ $schema, version: 1, extends: preset }, null, 2)}\n`;

function withBase(config: string, text: string): string {
  const { extends: bases } = readSettings(config, text);
  const isOurs = (name: unknown): boolean =>
    path.resolve(config, "..", `${name}`) === path.resolve(config, "..", PROJECT_RULES);
  if ([bases].flat().some(isOurs)) return text;
  if (bases === undefined) return insertEntries(text, [], 0, [{ code: `"extends": "${PROJECT_RULES}"` }]);
  return Array.isArray(bases)
    ? appendAt(text, ["extends"], PROJECT_RULES)
    : replaceAt(text, ["extends"], [bases, PROJECT_RULES]);
}
