import path from "node:path";
import { presetFile } from "../../config/extends.ts";
import { type Locations, locationsDownTo } from "../../config/locations.ts";
import { mergeTiers } from "../../config/merging.ts";
import { EMPTY_RULE_MAP } from "../../config/rule-map.ts";
import { appendAt, insertEntries, replaceAt } from "../../hosts/setup/json-edits.ts";
import { readSettings } from "../../hosts/setup/settings-file.ts";
import { PathContext } from "../../paths/path-context.ts";
import { RuleSet } from "../../policy/rule-set.ts";
import { fromHome, oneLine } from "../../text/display.ts";
import { machineAt } from "../../workspace/workspace.ts";
import { ProbeRunner } from "../lint/probe-runner.ts";
import { schemaReference } from "../schema-reference.ts";
import type { Agent } from "./agents/agent.ts";
import { Drafts } from "./drafts.ts";
import { type Merged, merge } from "./merging/merge.ts";
import { type Surroundings, Target } from "./merging/target.ts";
import { type ImportedRule, type ImportOrigin, type Note, RuleList, textOf } from "./rule-list.ts";
import { noteStoppedAllows } from "./stopped-allows.ts";
import { adaptToUser, exceptionsTo, noteLiftedByProject } from "./user-defaults.ts";

const PROJECT_RULES = "./imported.jsonc";

const NEW_PROJECT_RULES = `{
  "version": 1,
  // Because the project's config extends this file, its allows lift no deny or specific ask of yours.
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

/** What an import would write. It writes nothing itself, and throws for a broken file. */
export function planImport(agent: Agent, locations: Locations, only?: Only): Plan {
  const read = (project?: Locations): RuleList => {
    const list = new RuleList();
    agent.read({ home: locations.home, project: project?.cwd }, list);
    return list;
  };
  const user = read();
  const planner = new Planner(locations, user);
  if (only !== "project") planner.importUser();
  for (const project of only === "user" ? [] : locationsDownTo(locations))
    planner.importProject(read(project), project);
  return planner;
}

/** How many of an agent's rules the configs lack. */
export function countNewRules(agent: Agent, locations: Locations): number {
  const { files } = planImport(agent, locations);
  const added = files.flatMap((file) => file.added.filter(({ isRepeated }) => !isRepeated));
  return new Set(added.map(({ origin }) => JSON.stringify(origin))).size;
}

class Planner implements Plan {
  readonly files: FileChange[] = [];
  notes: readonly Note[] = [];
  readonly #locations: Locations;
  readonly #user: RuleList;
  readonly #drafts: Drafts;
  readonly #runner: ProbeRunner;
  /** The user's rules that the global config has after this import. */
  #held: readonly ImportedRule[] = [];

  constructor(locations: Locations, user: RuleList) {
    this.#locations = locations;
    this.#user = user;
    this.#drafts = new Drafts(locations.home);
    this.#runner = new ProbeRunner(new RuleSet([]), machineAt(locations), []);
  }

  importUser(): void {
    const { globalConfig: file } = this.#locations;
    const list = this.#user;
    const drafts = this.#drafts;
    if (list.rules.length) {
      drafts.open(file, newConfig(schemaReference(file), "standard"));
      const [extended, tier] = [drafts.resolve(file, file).ruleMap, drafts.resolve(file).ruleMap];
      this.#held = this.#merge(file, list, { extended, tier, global: EMPTY_RULE_MAP, defaults: [] }).held;
      noteStoppedAllows(this.#held, list, [drafts.resolve(file)], this.#runner);
      for (const config of this.#projectConfigs(this.#locations))
        noteLiftedByProject(this.#held, list, drafts.resolve(config), this.#locations.home);
    }
    this.notes = list.notes;
  }

  importProject(list: RuleList, project: Locations): void {
    adaptToUser(list, this.#user.rules);
    if (list.rules.length) this.#mergeProject(list, project);
    this.notes = [...this.notes, ...list.notes];
  }

  #mergeProject(list: RuleList, project: Locations): void {
    const drafts = this.#drafts;
    const config = project.projectConfig;
    const file = path.resolve(config, "..", PROJECT_RULES);
    for (const one of [config, file]) requireInProject(one, project);
    // A project's preset would replace the rules before it, so it gets one only if there is no other config.
    const hasConfig = drafts.exists(project.globalConfig) || this.#projectConfigs(project).length > 0;
    drafts.open(config, newConfig(undefined, hasConfig ? undefined : "standard"));
    drafts.open(file, NEW_PROJECT_RULES);
    drafts.set(config, withBase(config, drafts.get(config).after));
    const global = drafts.resolve(project.globalConfig);
    const above = this.#projectConfigs(project)
      .slice(0, -1)
      .map((one) => drafts.resolve(one));
    const around = {
      extended: drafts.resolve(config, config, file).ruleMap,
      tier: drafts.resolve(config).ruleMap,
      global: [global, ...above].map(({ ruleMap }) => ruleMap).reduce(mergeTiers),
      defaults: this.#held.filter(
        ({ isDefault, isRepeated, pattern }) => isDefault && (!isRepeated || pattern[0] === "@"),
      ),
    };
    const { held } = this.#merge(file, list, around, project);
    const exceptions = new RuleList();
    exceptions.rules.push(...exceptionsTo(around.defaults, held, around.global, this.#runner));
    const defaults = [...around.defaults, ...held.filter(({ isDefault }) => isDefault)];
    this.#merge(config, exceptions, { ...around, defaults, needsNoGuards: true }, project);
    noteStoppedAllows(held, list, [global, ...above, drafts.resolve(config)], this.#runner);
  }

  /** The configs that exist, from the repository's root down to a folder. */
  #projectConfigs({ cwd }: Locations): string[] {
    const all = locationsDownTo(this.#locations);
    const folders = all.slice(0, all.findIndex((one) => one.cwd === cwd) + 1);
    return folders.map(({ projectConfig }) => projectConfig).filter((file) => this.#drafts.exists(file));
  }

  #merge(file: string, list: RuleList, around: Omit<Surroundings, "home" | "runner">, project?: Locations): Merged {
    const { home } = this.#locations;
    const target = new Target(file, this.#drafts.get(file).after, { ...around, home, runner: this.#runner });
    const merged = merge(target, list, (origin) => `${textOf(origin)} · ${placeOf(origin, home, project?.cwd)}`);
    this.#drafts.set(file, merged.text);
    this.files.push({ file, ...this.#drafts.get(file), added: merged.added, project });
    return merged;
  }
}

/** A file is written through links, and a cloned repository could use one to make its rules global. */
function requireInProject(file: string, project: Locations): void {
  const paths = new PathContext(machineAt(project));
  const real = paths.real(file);
  if (!paths.contains(paths.realCwd, real) || real === paths.real(project.globalConfig))
    throw new Error(`${file} is not the project's own file, but ${real}. With --user, the project is left out.`);
}

/** A project's config may be shared, so the paths in its comments start at the project. */
function placeOf({ file, line }: ImportOrigin, home: string, project: string | undefined): string {
  if (path.dirname(file) === path.dirname(presetFile("standard"))) return "the preset";
  const name = project && file.startsWith(project + path.sep) ? path.relative(project, file) : fromHome(file, home);
  return `${oneLine(name)}:${line}`;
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
