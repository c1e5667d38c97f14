import type { Mistake } from "../../config/formats/node.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import type { Rule } from "../../policy/rule.ts";

export interface Finding {
  readonly kind:
    | Mistake["kind"]
    | "never-wins"
    | "lifted-by-class"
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
  /** Commands that show it. */
  readonly examples?: readonly string[];
}

export type Remark = Pick<Finding, "kind" | "message" | "fix" | "examples">;

/** A rule that the user wrote, and so can change. */
export type Written = Rule & Required<Pick<Rule, "source">> & { readonly pattern: Pattern };

export const isWritten = (rule: Rule): rule is Written => Boolean(rule.source && rule.pattern && !rule.preset);

export const findingOn = ({ source, pattern }: Written, surface: string, remark: Remark): Finding => ({
  file: source.file,
  line: source.line,
  surface,
  pattern: pattern.text,
  ...remark,
});

/** As it stands in the file. */
export const quoted = ({ pattern, action }: Rule): string => `${JSON.stringify(pattern?.text ?? "*")}: "${action}"`;

export const isClass = ({ commandClass, pathClass }: Pattern): boolean => Boolean(commandClass ?? pathClass);
