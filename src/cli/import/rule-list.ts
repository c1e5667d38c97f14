import { ACTIONS, type Action } from "../../policy/rule.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";

/** Half of what the gate accepts, so that an import cannot make it deny every call. */
export const MAX_IMPORTED_RULES = 10_000;

const MAX_PATTERN_LENGTH = 2000;

/** The key of `permission` that holds the fallback. */
export const FALLBACK = "*";

/** It matches everything, as `*` does. But it stands where it is written, and so after the rules of a preset. */
export const EVERYTHING = "**";

export const isCatchAll = (pattern: string): boolean => /^\*+$/.test(pattern);

/** A rule or a setting as another agent's file has it. */
export interface ImportOrigin {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

export interface ImportedRule {
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason?: string;
  /** It is a catch-all or a class, and the rules that the config has already are exceptions to it. */
  readonly isDefault?: boolean;
  /** It is not the other agent's, but repeats a rule that is in force already. */
  readonly isRepeated?: boolean;
  readonly origin: ImportOrigin;
}

/** Says that something did not carry over exactly, and why. */
export interface Note {
  readonly kind: "left-out" | "stricter" | "remark";
  readonly why: string;
  readonly origin: ImportOrigin;
  readonly action?: Action;
}

type Decision = Omit<ImportedRule, "surface" | "pattern">;

/** What one agent's files say for the user or for one project, as our rules. The last one that matches wins. */
export class RuleList {
  readonly rules: ImportedRule[] = [];
  readonly notes: Note[] = [];

  /** Starts on one rule of the other agent, which may become several of ours or none. */
  from(origin: ImportOrigin, action: Action, more: Pick<Decision, "reason" | "isDefault"> = {}): SourceRule {
    return new SourceRule(this, { origin, action, ...more });
  }

  note(kind: Note["kind"], origin: ImportOrigin, why: string, action?: Action): void {
    this.notes.push({ kind, origin, why, action });
  }
}

export class SourceRule {
  readonly action: Action;
  readonly allows: boolean;
  readonly #list: RuleList;
  readonly #decision: Decision;

  constructor(list: RuleList, decision: Decision) {
    this.action = decision.action;
    this.allows = decision.action === "allow";
    this.#list = list;
    this.#decision = decision;
  }

  /** For one item of a list that the rule holds. */
  shownAs(text: string): SourceRule {
    return new SourceRule(this.#list, { ...this.#decision, origin: { ...this.#decision.origin, text } });
  }

  /** For patterns that hold the other agent's text. */
  add(surfaces: readonly string[], patterns: readonly string[]): void {
    if (patterns.some((pattern) => /^@[\w-]+$/.test(pattern))) this.leaveOut("Here it would name a class.");
    else if (patterns.some(({ length }) => length > MAX_PATTERN_LENGTH))
      this.leaveOut(`It is longer than ${MAX_PATTERN_LENGTH} characters.`);
    else this.addAsIs(surfaces, patterns, false);
  }

  addAsIs(surfaces: readonly string[], patterns: readonly string[], isDefault = this.#decision.isDefault): void {
    const { rules } = this.#list;
    const { file, line } = this.#decision.origin;
    if (rules.length + surfaces.length * patterns.length > MAX_IMPORTED_RULES)
      throw new Error(`${file}:${line}: an import is limited to ${MAX_IMPORTED_RULES} rules.`);
    for (const surface of surfaces)
      for (const pattern of patterns) rules.push({ ...this.#decision, surface, pattern, isDefault });
  }

  /** For a rule about every call of some tools. Under `mcp`, any specific rule would beat a catch-all. */
  addWhole(surfaces: readonly string[]): void {
    for (const surface of surfaces) {
      const restriction = surface === "mcp" ? "*:*" : EVERYTHING;
      this.addAsIs([surface], [this.allows ? "*" : restriction]);
    }
  }

  /** For a tool that has no surface. One that is merely named like a surface must not open it. */
  addOtherTool(name: string): void {
    if (!SURFACES.has(name) || this.widen(`No tool has that name there. Here it means the surface "${name}".`))
      this.addWhole([name]);
  }

  leaveOut(why: string): void {
    this.note("left-out", why);
  }

  note(kind: Note["kind"], why: string): void {
    this.#list.note(kind, this.#decision.origin, why, this.action);
  }

  /** An allow may never widen, so it is left out. An ask or a deny may. Returns whether to go on with the rule. */
  widen(why: string): boolean {
    this.note(this.allows ? "left-out" : "stricter", why);
    return !this.allows;
  }
}

/** For an agent in which the strictest of the matching rules wins, on every surface or on those that are given. */
export function putStrictestLast({ rules }: RuleList, surfaces?: readonly string[]): void {
  const rank = ({ surface, isDefault, action }: ImportedRule): number =>
    isDefault || surfaces?.includes(surface) === false ? -1 : ACTIONS.indexOf(action);
  rules.sort((one, other) => rank(one) - rank(other));
}
