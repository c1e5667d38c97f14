import type { RuleSet } from "../../policy/rule-set.ts";
import type { ResolvedConfig } from "../extends.ts";
import { mergeRuleMaps } from "../merging.ts";
import type { Settings } from "../settings.ts";
import { isDeliberate, keepOnly } from "./restrictions.ts";

/** A locked file, together with all that it extends. */
export interface Lock {
  readonly file: string;
  readonly files: ReadonlySet<string>;
  /** Its denies and specific asks, with its own exceptions to them. */
  readonly ruleSets: readonly RuleSet[];
  readonly settings: Settings;
  /** It is in a project that is not trusted, or has changed since, so it can only tighten. */
  readonly untrusted?: boolean;
}

export function lockOf(
  file: string,
  files: ReadonlySet<string>,
  { ruleMap, recovered, settings }: Pick<ResolvedConfig, "ruleMap" | "recovered" | "settings">,
): Lock {
  const ruleSets = [ruleMap, ...recovered].map((one) => keepOnly(mergeRuleMaps([one]), isDeliberate, file));
  return { file, files, ruleSets, settings };
}

/** These change what a call is taken to do, so another file could use them to hide a call from a lock's rules. */
const DECLARATIONS = ["shellTools", "commandEffects", "piInfrastructureReadPaths"] as const;

export const declaresTheSame = (one: Settings, other: Settings): boolean =>
  DECLARATIONS.every((name) => JSON.stringify(one[name]) === JSON.stringify(other[name]));
