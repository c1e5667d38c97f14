import type { FileAccess } from "../../effects/effect.ts";
import { sanitize } from "../../effects/placeholders.ts";
import { joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import type { Policy } from "../../policy/policy.ts";
import { isSpecific, type RuleResult } from "../../policy/rule.ts";
import { UNNAMED_FILE } from "../../policy/surfaces/files.ts";
import type { AccessLevel } from "./access-map.ts";
import type { Area } from "./roots.ts";

export interface PathAccess {
  readonly access: AccessLevel;
  /** The `write` tool could not create the path without a prompt, or the path is in `@runs-later`. */
  readonly isProtected: boolean;
}

/** What the policy lets a confined command do with a path. A folder counts as a file in it that no rule names. */
export type AccessLookup = (path: string, isFolder: boolean, area: Area) => PathAccess;

const MAX_CACHED = 100_000;

export function accessLookupFor(policy: Policy, paths: PathContext): AccessLookup {
  const cache = new Map<string, PathAccess>();
  return (path, isFolder, area) => {
    const file = isFolder ? joinPath(path, UNNAMED_FILE) : path;
    const key = `${area.needsRuleToWrite}${area.isEssential}${file}`;
    if (cache.size > MAX_CACHED) cache.clear();
    const result = cache.get(key) ?? matchPolicy(sanitize(file), area, policy, paths);
    cache.set(key, result);
    return result;
  };
}

function matchPolicy(file: string, area: Area, policy: Policy, paths: PathContext): PathAccess {
  const location = paths.locateResolved(file, file, file, "file");
  const write: FileAccess = { kind: "file", cause: { text: "" }, access: "write", by: "redirection", location };
  const writeResults = policy.match(write);
  const isProtected = writeResults.some(({ action }) => action !== "allow") || policy.pathMatcher.runsLater(write);
  const readResults = policy.match({ ...write, access: "read", by: "program" });
  if (readResults.some((result) => forbidsReading(result, area))) return { access: "none", isProtected };
  const isWritable = !isProtected && (!area.needsRuleToWrite || writeResults.some(isSpecificExternalRule));
  return { access: isWritable ? "write" : "read", isProtected };
}

const forbidsReading = ({ action, rule }: RuleResult, { isEssential }: Area): boolean =>
  isSpecific(rule) ? action !== "allow" : action === "deny" && !isEssential;

const isSpecificExternalRule = ({ surface, rule }: RuleResult): boolean =>
  surface === "external_directory" && isSpecific(rule);
