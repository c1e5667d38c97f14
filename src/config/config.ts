import fs from "node:fs";
import path from "node:path";
import { isSpecific } from "../policy/rule.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import { shellQuoted } from "../text/quoting.ts";
import type { Locations } from "./locations.ts";
import { PolicyFile, type Reading } from "./policy-file.ts";
import { countRules, EMPTY_SCOPE, mergeScopes, type Scope } from "./scope.ts";
import { mergeSettings, type Settings } from "./settings.ts";
import type { TrustedFiles } from "./trust.ts";

const MAX_RULES = 20_000;

/** The rules and settings in force for one agent. It is the same object for as long as the files are the same. */
export interface InForce {
  readonly books: readonly Rulebook[];
  readonly settings: Settings;
  readonly warnings: readonly string[];
  /** The limit that the rules are past. */
  readonly overLimit?: string;
}

interface Layer {
  readonly now: Reading;
  /** The reading that may loosen. It differs from `now` where the project is not trusted, or has changed. */
  readonly trusted: Reading;
  readonly path: string;
}

/** Keeps the config files and agent files of one session in view. */
export class Config {
  readonly #locations: Locations;
  readonly #home: string;
  readonly #trusted: TrustedFiles | undefined;
  readonly #files = new Map<string, PolicyFile>();
  readonly #trustedReadings = new Map<string, Reading>();
  readonly #old: { readonly settings: Settings[]; readonly warnings: string[] };
  readonly #byAgent = new Map<string | undefined, { readonly layers: readonly Layer[]; readonly inForce: InForce }>();

  /** Without `trusted`, the project can only tighten. */
  constructor(locations: Locations, home: string, trusted: TrustedFiles | undefined) {
    this.#locations = locations;
    this.#home = home;
    this.#trusted = trusted;
    this.#old = this.#readOldLocations();
  }

  inForce(agent: string | undefined): InForce {
    const { globalConfig, projectConfig, agents, projectAgents } = this.#locations;
    const layers = [this.#layer(globalConfig, "global"), this.#layer(projectConfig, "project")];
    if (agent && !/\.\.|\0/.test(agent)) {
      layers.push(
        this.#layer(path.join(agents, `${agent}.md`), "agent"),
        this.#layer(path.join(projectAgents, `${agent}.md`), "project-agent"),
      );
    }
    const last = this.#byAgent.get(agent);
    if (last && layers.every(({ now }, index) => now === last.layers[index]?.now)) return last.inForce;
    const inForce = this.#combine(layers);
    this.#byAgent.set(agent, { layers, inForce });
    return inForce;
  }

  #layer(file: string, origin: "global" | "project" | "agent" | "project-agent"): Layer {
    const policyFile = this.#files.get(file + origin) ?? new PolicyFile(file, origin, this.#home);
    this.#files.set(file + origin, policyFile);
    const now = policyFile.read();
    const content = this.#trusted?.get(file);
    if (!origin.startsWith("project") || (content === now.content && !now.broken))
      return { now, trusted: now, path: file };
    if (!this.#trustedReadings.has(file)) {
      const reading = policyFile.interpret(content);
      this.#trustedReadings.set(file, reading.broken ? policyFile.interpret(undefined) : reading);
    }
    return { now, trusted: this.#trustedReadings.get(file) ?? now, path: file };
  }

  #combine(layers: readonly Layer[]): InForce {
    const broken = layers.some(({ now }) => now.broken);
    const unvetted = layers.filter(({ now, trusted }) => now !== trusted);
    const books = booksOf(layers);
    const settings = mergeSettings([...this.#old.settings, ...layers.map(({ trusted }) => trusted.settings)]);
    if (broken || unvetted.some(({ now }) => now.settings.yoloMode === false)) settings.yoloMode = false;
    const warnings = [
      ...this.#old.warnings,
      ...layers.flatMap(({ now }) => now.warnings),
      ...unvetted.filter(({ now }) => !now.broken).map((layer) => this.#unvettedWarning(layer)),
      ...(books.every(allowsEveryCommand) ? [EVERY_COMMAND] : []),
    ];
    const count = layers.reduce((sum, { now }) => sum + countRules(now.scope), 0);
    return { books, settings, warnings, overLimit: count > MAX_RULES ? `${MAX_RULES} rules` : undefined };
  }

  #unvettedWarning({ path: file }: Layer): string {
    return this.#trusted
      ? `${file} has changed during this session, so the change can only tighten the rules until /reload.`
      : `This project is not trusted, so ${file} can only tighten the rules.`;
  }

  #readOldLocations(): { settings: Settings[]; warnings: string[] } {
    const { oldGlobal, oldProject, oldInPackage, globalConfig, projectConfig } = this.#locations;
    const found = [oldGlobal, oldInPackage, oldProject].filter(
      (file) => fs.existsSync(file) && file !== globalConfig && file !== projectConfig,
    );
    const settingsOf = (file: string): Settings => {
      const policyFile = new PolicyFile(file, "global", this.#home);
      return (file === oldProject ? policyFile.interpret(this.#trusted?.get(file)) : policyFile.read()).settings;
    };
    const warning = (file: string): string =>
      `The rules in ${file} are not enforced there. Move it: mv ${shellQuoted(file)} ${shellQuoted(file === oldProject ? projectConfig : globalConfig)}`;
    return { settings: found.map(settingsOf), warnings: found.map(warning) };
  }
}

const ALLOW_THE_REST: Scope = { ...EMPTY_SCOPE, fallback: { action: "allow", origin: "builtin" } };

/** A call must pass every book, so a file that is left out of one of them can only tighten. */
function booksOf(layers: readonly Layer[]): Rulebook[] {
  const current = mergeScopes(layers.map(({ now }) => now.scope));
  if (layers.every(({ now, trusted }) => now === trusted && !now.broken)) return [current];
  const vetted = layers
    .filter(({ trusted }, index) => index === 0 || !trusted.broken)
    .map(({ trusted }) => trusted.scope);
  const recovered = layers.flatMap(({ now }) => (now.recovered ? [mergeScopes([ALLOW_THE_REST, now.recovered])] : []));
  return [recovered.length ? current.grantingNothing() : current, mergeScopes(vetted), ...recovered];
}

const EVERY_COMMAND = `The top-level "*": "allow" lets every bash command run that no rule restricts. Give "bash" a "*" rule of its own to choose that, or to ask instead.`;

const allowsEveryCommand = (book: Rulebook): boolean =>
  book.fallback.action === "allow" && book.on("bash").every(isSpecific);
