import type { Origin } from "../policy/rule.ts";
import { type Content, WatchedFile } from "../util/watched-file.ts";
import { parseFrontMatter } from "./formats/front-matter.ts";
import { parseJsonc } from "./formats/jsonc.ts";
import { type ConfigNode, type Entry, lineFinder, type Mistake, type Parsed, type Problem } from "./formats/node.ts";
import { recoveredDenies } from "./formats/recovery.ts";
import { EMPTY_RULE_MAP, type RuleMap, readRuleMap } from "./rule-map.ts";
import { readSettings, type Settings } from "./settings.ts";

/** What a config or agent file says. */
export interface ParsedFile {
  readonly content: Content;
  /** Its name, if it is a preset. */
  readonly preset?: string;
  readonly ruleMap: RuleMap;
  readonly settings: Settings;
  /** What it extends. */
  readonly bases: readonly { readonly name: string; readonly line: number }[];
  readonly warnings: readonly string[];
  readonly mistakes: readonly Mistake[];
  /** It does not parse and never did, so the scope is only what could be recovered. */
  readonly broken: boolean;
  /** It does not parse or is gone, and its last good rules stand in. */
  readonly stale?: boolean;
  /** The denies of a broken file, which the parser may have lost or misplaced. */
  readonly recovered?: RuleMap;
}

const UNFILLED: Mistake = {
  line: 1,
  kind: "invalid-value",
  message: "The file holds no rules or settings.",
  fix: 'Write {"extends": "standard"} in it, or remove it.',
};

/** A config or agent file that keeps its last good rules while it is broken. */
export class ConfigFile {
  readonly #file: WatchedFile;
  readonly #origin: Origin;
  readonly #home: string;
  readonly #preset: string | undefined;
  readonly #required: (() => boolean) | undefined;
  #reading: ParsedFile | undefined;
  #lastGood: ParsedFile | undefined;

  /** A file that vanishes keeps its rules if it is `required` then. */
  constructor(
    path: string,
    origin: Origin,
    home: string,
    { preset, required }: { preset?: string; required?: () => boolean } = {},
  ) {
    this.#required = required;
    this.#file = new WatchedFile(path);
    this.#origin = origin;
    this.#home = home;
    this.#preset = preset;
  }

  get path(): string {
    return this.#file.path;
  }

  /** The same object for as long as the file is the same. */
  read(): ParsedFile {
    const content = this.#file.read();
    if (this.#reading && this.#reading.content === content) return this.#reading;
    const reading = this.interpret(content);
    const good = this.#lastGood;
    if (content === undefined && good && this.#required?.()) {
      this.#reading = { ...good, content, stale: true };
      return this.#reading;
    }
    if (!reading.broken) this.#lastGood = content === undefined ? undefined : reading;
    const consequence = good
      ? "Its last good rules stay in force."
      : "Until it is mended, its denies hold and nothing is allowed unasked.";
    this.#reading = reading.broken
      ? {
          ...(good ?? reading),
          content,
          stale: true,
          warnings: reading.warnings.map((text) => `${text} ${consequence}`),
        }
      : reading;
    return this.#reading;
  }

  interpret(content: Content): ParsedFile {
    const { path } = this;
    if (content === undefined)
      return { content, ruleMap: EMPTY_RULE_MAP, settings: {}, bases: [], warnings: [], mistakes: [], broken: false };
    const mistakes: Mistake[] = [];
    const report = (mistake: Mistake): void => void mistakes.push(mistake);
    const { node, error } = this.#parse(content);
    const entries = node?.entries ?? [];
    const permissions = entries.filter(({ key }) => key === "permission").map((entry) => entry.node);
    const source = { file: path, origin: this.#origin, preset: this.#preset, home: this.#home, report };
    const ruleMap = readRuleMap(
      permissions.flatMap((one) => one.entries ?? []),
      source,
    );
    const settings = readSettings(entries, report);
    const extension = entries.findLast(({ key }) => key === "extends");
    const bases = [settings.extends ?? []].flat().map((name) => ({ name, line: extension?.line ?? 1 }));
    const problem = error ?? misshapen([node, ...permissions]) ?? unreadable(extension, settings);
    // A file that was made and not yet filled holds no deny to lose. One that was emptied may be in mid-save.
    const unfilled = error?.blank && !this.#lastGood;
    if (unfilled) report(UNFILLED);
    const warnings = mistakes.map(({ line, message }) => `${path}:${line}: ${message}`);
    if (!problem || unfilled)
      return { content, preset: this.#preset, ruleMap, settings, bases, warnings, mistakes, broken: false };
    // A shell tool that is forgotten would escape the `bash` denies.
    const kept = { shellTools: settings.shellTools };
    return {
      content,
      ruleMap,
      settings: kept,
      bases,
      recovered: readRuleMap(typeof content === "string" ? recoveredDenies(content) : [], {
        ...source,
        report: () => {},
      }),
      warnings: [`Failed to read config at '${path}', line ${problem.line}: ${problem.message}.`],
      mistakes: [],
      broken: true,
    };
  }

  #parse(content: string | Error): Parsed {
    if (content instanceof Error) return { node: undefined, error: { line: 1, message: content.message } };
    const parsed = this.#origin.endsWith("agent") ? parseFrontMatter(content) : parseJsonc(content);
    // A stray byte in prose or a comment does no harm, but one in a rule would change it unseen.
    const damaged = content.includes("\0") || JSON.stringify(parsed.node ?? "").includes("\uFFFD");
    if (!damaged) return parsed;
    return {
      ...parsed,
      error: { line: lineFinder(content)(content.search(/[\0\uFFFD]/)), message: "it is not saved as UTF-8" },
    };
  }
}

function misshapen(nodes: readonly (ConfigNode | undefined)[]): Problem | undefined {
  const node = nodes.find((one) => one && !one.entries && one.value !== "");
  return node && { line: node.line, message: "an object of rules is expected" };
}

/** Unlike another setting, this one cannot be left out: what it was meant to name may hold denies. */
const unreadable = (extension: Entry | undefined, settings: Settings): Problem | undefined =>
  extension && settings.extends === undefined
    ? { line: extension.line, message: "'extends' takes a preset or a file, or a list of them" }
    : undefined;
