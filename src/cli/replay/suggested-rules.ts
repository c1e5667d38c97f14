import { FILE_TOOLS } from "../../calls/tool-call.ts";
import type { FileAccess, Run } from "../../effects/effect.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { runIsIn } from "../../policy/patterns/command-classes.ts";
import { isSpecific, type RuleResult, restricts } from "../../policy/rule.ts";
import { fromHome } from "../../text/display.ts";

/** An allow rule that would remove prompts. */
export interface SuggestedRule {
  readonly surface: string;
  readonly pattern: string;
}

const LIBRARY_FOLDERS =
  "/usr/include /usr/lib /usr/share /usr/local/go /usr/local/lib ~/go/pkg/mod ~/.cargo/registry ~/.rustup".split(" ");

/** A safe rule that would allow what asks, if there is one. A specific ask is deliberate, so it gets none. */
export function suggestRule(result: RuleResult, context: EvaluationContext): SuggestedRule | undefined {
  const { effect, rule, uncertainty, surface } = result;
  if (uncertainty || rule.guard || rule.lockedBy || isSpecific(rule)) return undefined;
  if (effect.kind === "run") return ruleForCommand(effect, context);
  if (effect.kind !== "file" || context.policy.pathMatcher.isSensitive(effect, "write")) return undefined;
  if (surface === "external_directory") return ruleForOutsidePath(effect, result.direction === "read", context);
  const onlyReads = /^(?:read|list)$/.test(FILE_TOOLS.get(surface) ?? "");
  return onlyReads && effect.location.outside === "no" ? { surface, pattern: "*" } : undefined;
}

function ruleForCommand(run: Run, { policy }: EvaluationContext): SuggestedRule | undefined {
  const allows = (tool: string): boolean => policy.catchAll(tool) === "allow";
  // A class is suggested only if the user lets the file tools do as much.
  const classes = [
    !policy.deniesAll("read") && "read-only",
    allows("write") && allows("edit") && run.genuine && "edits",
    "checks",
    "remote-reads",
  ] as const;
  const id = classes.find((one) => one && runIsIn(one, run, false) === "yes");
  if (id) return { surface: "bash", pattern: `@${id}` };
  const commits = run.work === "local-git" && /^git commit(?: |$)/.test(run.canonicalForms[0] ?? "");
  return commits ? { surface: "bash", pattern: "git commit *" } : undefined;
}

/** Outside the project, only temporary folders and the reading of installed libraries are safe. */
function ruleForOutsidePath(file: FileAccess, reads: boolean, context: EvaluationContext): SuggestedRule | undefined {
  const { policy, paths, config } = context;
  if (policy.pathMatcher.isTemporary(file)) return { surface: "external_directory", pattern: "@temp" };
  // An `external_directory_read` rule would override every ask and deny of `external_directory`, wherever it stands.
  const restricted = config.ruleSets.some((ruleSet) =>
    ruleSet.on("external_directory").some((rule) => isSpecific(rule) && restricts(rule)),
  );
  const path = fromHome(file.location.real, paths.home);
  const folder = reads && !restricted && LIBRARY_FOLDERS.find((one) => path.startsWith(`${one}/`));
  return folder ? { surface: "external_directory_read", pattern: `${folder}/*` } : undefined;
}
