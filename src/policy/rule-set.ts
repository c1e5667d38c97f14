import type { Effect, Run } from "../effects/effect.ts";
import type { Pattern } from "./patterns/pattern.ts";
import { type Direction, isSpecific, type Rule, restricts } from "./rule.ts";
import { RuleIndex } from "./rule-index.ts";

/** The rules under one key of `permission`. The key is itself a pattern. */
export interface Section {
  readonly key: Pattern;
  readonly rules: readonly Rule[];
}

const ASK: Rule = { action: "ask", origin: "builtin" };

/** The rules of all scopes, merged and in order. */
export class RuleSet {
  readonly fallback: Rule;
  readonly sections: readonly Section[];
  readonly #bySurface: Record<Direction | "plain", Map<string, readonly Rule[]>> = {
    plain: new Map(),
    read: new Map(),
    write: new Map(),
  };
  readonly #closed = new Map<string, boolean>();
  #commands: RuleIndex | undefined;
  #plumbing: readonly Rule[] | undefined;
  #letsWrite: boolean | undefined;

  constructor(sections: readonly Section[], fallback = ASK) {
    this.sections = sections;
    this.fallback = fallback;
  }

  /** The same rules, but for those under one key. */
  with(surface: string, change: (rules: readonly Rule[]) => readonly Rule[]): RuleSet {
    const sections = this.sections.map(({ key, rules }) => ({
      key,
      rules: key.text === surface ? change(rules) : rules,
    }));
    return new RuleSet(sections, this.fallback);
  }

  /** The rules written for a surface. Those for one direction come after the plain ones, and so win. */
  on(surface: string, direction?: Direction): readonly Rule[] {
    const known = this.#bySurface[direction ?? "plain"];
    let rules = known.get(surface);
    if (!rules) {
      const plain = this.sections.filter(({ key }) => key.match([surface]) === "yes");
      const directed = this.sections.filter(({ key }) => direction && key.text === `${surface}_${direction}`);
      rules = [...plain, ...directed].flatMap((section) => section.rules);
      known.set(surface, rules);
    }
    return rules;
  }

  /** The `bash` rules that could match a command. */
  onCommand({ canonicalForms, typedForms, aliasForms }: Run): readonly Rule[] {
    return this.#index.rulesFor(canonicalForms, typedForms, aliasForms);
  }

  get #index(): RuleIndex {
    this.#commands ??= new RuleIndex(this.on("bash"));
    return this.#commands;
  }

  /** About how many comparisons it takes to rule on an effect. */
  weightOf(effect: Effect): number {
    if (effect.kind === "run") return this.#index.weightFor(effect.canonicalForms[0] ?? "");
    if (effect.kind === "pipe-or-redirect") return 4 * this.onOperators.length;
    if (effect.kind !== "file") return 4 * this.on("bash").length + this.#onFiles("read") + this.#onFiles("write");
    return this.#onFiles(effect.access === "read" || effect.access === "list" ? "read" : "write");
  }

  #onFiles(direction: Direction): number {
    const tools = direction === "read" ? this.on("read").length : this.on("write").length + this.on("edit").length;
    return tools + this.on("path", direction).length + this.on("external_directory", direction).length;
  }

  /** The specific patterns that bind a command's files. */
  get pathPatterns(): Pattern[] {
    const directed = ["path", "external_directory"].flatMap((surface) => [
      this.on(surface, "read"),
      this.on(surface, "write"),
    ]);
    const rules = [...directed, this.on("read"), this.on("write"), this.on("edit")].flat();
    return [...new Set(rules.filter(isSpecific).flatMap(({ pattern }) => pattern ?? []))];
  }

  /** Those that could match a pipeline or a redirection. */
  get onOperators(): readonly Rule[] {
    this.#plumbing ??= this.on("bash").filter(({ pattern }) => !pattern || /^\*+$|^@|[<>|]/.test(pattern.text));
    return this.#plumbing;
  }

  /** The rule that decides where no specific one matches. */
  catchAll(surface: string): Rule {
    return this.on(surface).findLast((rule) => !isSpecific(rule)) ?? this.fallback;
  }

  /** Whether nothing at all can pass a surface. */
  deniesAll(surface: string): boolean {
    let closed = this.#closed.get(surface);
    if (closed === undefined) {
      const [rules, catchAll] = [this.on(surface), this.catchAll(surface)];
      closed = [catchAll, ...rules.slice(rules.indexOf(catchAll) + 1)].every(({ action }) => action === "deny");
      this.#closed.set(surface, closed);
    }
    return closed;
  }

  /** Whether the `write` or `edit` tool may change any file unasked. */
  get letsWrite(): boolean {
    this.#letsWrite ??= ["write", "edit"].some((tool) =>
      [this.catchAll(tool), ...this.on(tool)].some((rule) => !restricts(rule)),
    );
    return this.#letsWrite;
  }

  /** The same rules, asking wherever these allow. */
  grantingNothing(): RuleSet {
    const capped = (rule: Rule): Rule => (rule.action === "allow" ? { ...rule, action: "ask" } : rule);
    // An allow on a `path` surface grants nothing as it is.
    const sections = this.sections.map(({ key, rules }) => ({
      key,
      rules: /^path(?:_|$)/.test(key.text) ? rules : rules.map(capped),
    }));
    return new RuleSet(sections, capped(this.fallback));
  }
}
