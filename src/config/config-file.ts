import type { Origin } from "../policy/rule.ts";
import { type Content, WatchedFile } from "../util/watched-file.ts";
import { parseJsonc } from "./formats/jsonc.ts";
import { type ConfigNode, type Entry, lineFinder, type Mistake, type Parsed, type Problem } from "./formats/node.ts";
import { recoverDenies } from "./formats/recovery.ts";
import { findMisshapenRules } from "./misshapen-rules.ts";
import { rebaseSettings } from "./rebasing.ts";
import { EMPTY_RULE_MAP, type RuleMap, readRuleMap } from "./rule-map.ts";
import { readSettings, type Settings, settingsOfBrokenFile } from "./settings.ts";

/** What one config or agent file says, without the files that it extends. */
export interface ParsedFile {
  readonly content: Content;
  /** Its name, if it is a preset. */
  readonly preset?: string;
  readonly ruleMap: RuleMap;
  readonly settings: Settings;
  /** The line of each key at the top of the file. */
  readonly lines?: ReadonlyMap<string, number>;
  /** What it extends. */
  readonly bases: readonly { readonly name: string; readonly line: number }[];
  readonly warnings: readonly string[];
  readonly mistakes: readonly Mistake[];
  /** It does not parse and never did in this session, so its rules are only what could be recovered. */
  readonly broken: boolean;
  /** It does not parse or is gone. If it had good rules earlier, those are used. */
  readonly stale?: boolean;
  /**
   * Rules that can only tighten the others: those in the wrong shape, and the denies of a broken file, found without
   * the parser, which may have lost or misplaced them.
   */
  readonly recovered?: readonly RuleMap[];
}

interface Options {
  readonly origin: Origin;
  /** What `~` stands for in its patterns. */
  readonly home: string;
  /** Where its relative paths start, if that is a folder above the working folder. */
  readonly folder?: string;
  /** By default the file is JSON with comments. */
  readonly parse?: (text: string) => Parsed;
  readonly preset?: string;
  /** While it is broken, its last good rules are not enough: the edit may have been meant to add a deny. */
  readonly isAdmins?: boolean;
  readonly keepsRulesIfMissing?: () => boolean;
  /** Given the file's content, returns what counts as its content. */
  readonly filter?: (content: Content) => Content;
}

const EMPTY_FILE: Mistake = {
  line: 1,
  kind: "invalid-value",
  message: "The file holds no rules or settings.",
  fix: 'Write {"extends": "standard"} in it, or remove it.',
};

/** A config or agent file. While it is broken, its last good rules stay in force. */
export class ConfigFile {
  readonly #file: WatchedFile;
  readonly #options: Options;
  #last: ParsedFile | undefined;
  #lastGood: ParsedFile | undefined;

  constructor(path: string, options: Options) {
    this.#file = new WatchedFile(path);
    this.#options = options;
  }

  /** It returns the same object for as long as the file stays the same. */
  read(): ParsedFile {
    const { filter = (found: Content) => found } = this.#options;
    const content = filter(this.#file.read());
    if (!this.#last || this.#last.content !== content) this.#last = this.#parseOrKeep(content);
    return this.#last;
  }

  #parseOrKeep(content: Content): ParsedFile {
    const good = this.#lastGood;
    if (content === undefined && good && this.#options.keepsRulesIfMissing?.())
      return { ...good, content, stale: true };
    const parsed = this.parse(content);
    if (!parsed.broken) {
      this.#lastGood = content === undefined ? undefined : parsed;
      return parsed;
    }
    const isSuspended = !good || this.#options.isAdmins;
    const held = good || typeof content === "string" ? "its denies hold and " : "";
    const consequence = isSuspended
      ? `Until it is mended, ${held}nothing is allowed unasked.`
      : "Its last good rules stay in force.";
    const warnings = parsed.warnings.map((text) => `${text} ${consequence}`);
    const recovered = [...(good?.recovered ?? []), ...(parsed.recovered ?? [])];
    return { ...(good ?? parsed), ...(isSuspended && { broken: true, recovered }), content, stale: true, warnings };
  }

  /** What the file would say if it had this content. */
  parse(content: Content): ParsedFile {
    if (content === undefined)
      return { content, ruleMap: EMPTY_RULE_MAP, settings: {}, bases: [], warnings: [], mistakes: [], broken: false };
    const { path } = this.#file;
    const { origin, preset, home, folder } = this.#options;
    const mistakes: Mistake[] = [];
    const report = (mistake: Mistake): void => void mistakes.push(mistake);
    const source = { file: path, origin, preset, home, folder, report };
    const { node, error } = this.#parseSyntax(content);
    const entries = node?.entries ?? [];
    const permissions = entries.filter(({ key }) => key === "permission").map((entry) => entry.node);
    const ruleMap = readRuleMap(
      permissions.flatMap((one) => one.entries ?? []),
      source,
    );
    const settings = rebaseSettings(readSettings(entries, report), folder);
    const extendsEntry = entries.findLast(({ key }) => key === "extends");
    const bases = [settings.extends ?? []].flat().map((name) => ({ name, line: extendsEntry?.line ?? 1 }));
    const problem = error ?? findNonObject([node, ...permissions]) ?? checkExtends(extendsEntry, settings);
    const recover = (...found: Entry[][]): RuleMap[] =>
      found.filter((one) => one.length).map((one) => readRuleMap(one, { ...source, report: () => {} }));
    const misshapen = findMisshapenRules(entries);
    // A new file that is still empty has no denies to lose. One that was emptied may be in the middle of being saved.
    const isNewAndEmpty = error?.blank && !this.#lastGood;
    if (isNewAndEmpty) report(EMPTY_FILE);
    if (!problem || isNewAndEmpty) {
      const warnings = mistakes.map(({ line, message }) => `${path}:${line}: ${message}`);
      return {
        content,
        preset,
        ruleMap,
        settings,
        lines: new Map(entries.map(({ key, line }) => [key, line])),
        bases,
        warnings,
        mistakes,
        recovered: recover(misshapen),
        broken: false,
      };
    }
    const denies = typeof content === "string" ? recoverDenies(content) : [];
    return {
      content,
      ruleMap,
      settings: settingsOfBrokenFile(settings),
      bases,
      recovered: recover(denies, misshapen),
      warnings: [`Failed to read config at '${path}', line ${problem.line}: ${problem.message}.`],
      mistakes: [],
      broken: true,
    };
  }

  #parseSyntax(content: string | Error): Parsed {
    if (content instanceof Error) return { node: undefined, error: { line: 1, message: content.message } };
    const parsed = (this.#options.parse ?? parseJsonc)(content);
    // An invalid byte in prose or a comment does no harm, but in a rule it would silently change the pattern.
    const damaged = content.includes("\0") || JSON.stringify(parsed.node ?? "").includes("\uFFFD");
    if (!damaged) return parsed;
    const line = lineFinder(content)(content.search(/[\0\uFFFD]/));
    return { ...parsed, error: { line, message: "it is not saved as UTF-8" } };
  }
}

function findNonObject(nodes: readonly (ConfigNode | undefined)[]): Problem | undefined {
  const node = nodes.find((one) => one && !one.entries && one.value !== "");
  return node && { line: node.line, message: "an object of rules is expected" };
}

/** Other invalid settings are ignored. This one breaks the file, because what it was meant to name may hold denies. */
const checkExtends = (entry: Entry | undefined, settings: Settings): Problem | undefined =>
  entry && settings.extends === undefined
    ? { line: entry.line, message: "'extends' takes a preset or a file, or a list of them" }
    : undefined;
