import { memoise } from "../util/memoise.ts";
import { CommandIndex } from "./command-index.ts";
import type { Pattern } from "./patterns/pattern.ts";
import { type Direction, isSpecific, type Rule, restricts } from "./rule.ts";

/** The rules under one key of `permission`. The key is itself a pattern, such as `db_*`. */
export interface Section {
  readonly key: Pattern;
  readonly rules: readonly Rule[];
}

const ASK: Rule = { action: "ask", origin: "builtin" };

/** The rules of several config tiers, merged and in order. It never changes, so its lookups are cached. */
export class RuleSet {
  readonly fallback: Rule;
  readonly sections: readonly Section[];
  #commandIndex: CommandIndex | undefined;
  #allowsWriting: boolean | undefined;
  readonly #rulesOn = memoise((direction: Direction | undefined) =>
    memoise((surface: string): readonly Rule[] => {
      const plain = this.sections.filter(({ key }) => key.match([surface]) === "yes");
      const directed = this.sections.filter(({ key }) => direction && key.text === `${surface}_${direction}`);
      return [...plain, ...directed].flatMap((section) => section.rules);
    }),
  );

  constructor(sections: readonly Section[], fallback = ASK) {
    this.sections = sections;
    this.fallback = fallback;
  }

  /** The rules of a surface. Those for one direction, such as `path_read`, come after the plain ones and so win. */
  on(surface: string, direction?: Direction): readonly Rule[] {
    return this.#rulesOn(direction)(surface);
  }

  get commandIndex(): CommandIndex {
    this.#commandIndex ??= new CommandIndex(this.on("bash"));
    return this.#commandIndex;
  }

  /** The rule that decides where no specific one matches. */
  catchAll(surface: string): Rule {
    return this.on(surface).findLast((rule) => !isSpecific(rule)) ?? this.fallback;
  }

  /** Whether the catch-all denies and no later rule makes an exception. */
  readonly deniesAll = memoise((surface: string): boolean => {
    const rules = this.on(surface);
    const catchAll = this.catchAll(surface);
    return [catchAll, ...rules.slice(rules.indexOf(catchAll) + 1)].every(({ action }) => action === "deny");
  });

  /** Whether there is any file that the `write` or `edit` tool may change unasked. */
  get allowsWriting(): boolean {
    this.#allowsWriting ??= ["write", "edit"].some((tool) =>
      [this.catchAll(tool), ...this.on(tool)].some((rule) => !restricts(rule)),
    );
    return this.#allowsWriting;
  }

  /** A copy in which the rules under one key are changed. */
  with(surface: string, change: (rules: readonly Rule[]) => readonly Rule[]): RuleSet {
    const sections = this.sections.map(({ key, rules }) => ({
      key,
      rules: key.text === surface ? change(rules) : rules,
    }));
    return new RuleSet(sections, this.fallback);
  }

  /** For a broken config: a copy that asks wherever this one allows. */
  withoutAllows(): RuleSet {
    const toAsk = (rule: Rule): Rule => (rule.action === "deny" ? rule : { ...rule, action: "ask", whileBroken: true });
    // An allow under `path` can stay, because the call must still pass its own surface.
    const sections = this.sections.map(({ key, rules }) => ({
      key,
      rules: /^path(?:_|$)/.test(key.text) ? rules : rules.map(toAsk),
    }));
    return new RuleSet(sections, toAsk(this.fallback));
  }
}
