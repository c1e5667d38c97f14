import type { Mistake } from "../../config/formats/node.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import type { Rule } from "../../policy/rule.ts";

export interface Finding {
  readonly kind:
    | Mistake["kind"]
    | "never-wins"
    | "lifted-by-class"
    | "lifts-deny"
    | "locked"
    | "never-matches"
    | "grants-danger"
    | "grants-code"
    | "folder-without-star"
    | "class-would-replace";
  readonly file: string;
  readonly line: number;
  readonly surface?: string;
  readonly pattern?: string;
  readonly message: string;
  readonly fix: string;
  /** Commands that demonstrate the problem. */
  readonly examples?: readonly string[];
}

export type Diagnosis = Pick<Finding, "kind" | "message" | "fix" | "examples">;

/** A rule that the user wrote and so can change, unlike that of a preset. */
export type UserRule = Rule & Required<Pick<Rule, "source">> & { readonly pattern: Pattern };

export const isUserRule = (rule: Rule): rule is UserRule => Boolean(rule.source && rule.pattern && !rule.preset);

export const findingAt = ({ source, pattern }: UserRule, surface: string, diagnosis: Diagnosis): Finding => ({
  file: source.file,
  line: source.line,
  surface,
  pattern: pattern.text,
  ...diagnosis,
});

/** The rule as it is written in its file. */
export const quoteRule = ({ pattern, action }: Rule): string => `${JSON.stringify(pattern?.text ?? "*")}: "${action}"`;

export const isClass = ({ commandClass, pathClass, hostClass }: Pattern): boolean =>
  Boolean(commandClass ?? pathClass ?? hostClass);
