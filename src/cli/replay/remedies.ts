import { FILE_TOOLS } from "../../calls/tool-call.ts";
import type { FileAccess, Run } from "../../effects/effect.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { runIsIn } from "../../policy/patterns/command-classes.ts";
import { isSpecific, type RuleResult, restricts } from "../../policy/rule.ts";
import { fromHome } from "../../text/display.ts";

/** An allow that would spare prompts. */
export interface Remedy {
  readonly surface: string;
  readonly pattern: string;
}

/** Commands outside the harmless classes that have no dangerous form, and that send nothing of the project's. */
const ROUTINE = new Set(
  `git commit, git fetch, git ls-remote, gh pr view, gh pr list, gh pr diff, gh pr checks, gh pr status, gh issue view,
  gh issue list, gh run view, gh run list, gh run watch, gh repo view, npm view, npm outdated`.split(/,\s+/),
);

const INSTALLED =
  "/usr/include /usr/lib /usr/share /usr/local/go /usr/local/lib ~/go/pkg/mod ~/.cargo/registry ~/.rustup".split(" ");

/** The safe allow that would settle an ask, if there is one. What a rule asks about by name is meant to ask. */
export function remedyFor(result: RuleResult, context: EvaluationContext): Remedy | undefined {
  const { effect, rule, uncertainty, surface } = result;
  if (uncertainty || rule.guard || isSpecific(rule)) return undefined;
  if (effect.kind === "run") return forCommand(effect, context);
  if (effect.kind !== "file" || context.policy.pathMatcher.isSensitive(effect, "write")) return undefined;
  if (surface === "external_directory") return forOutside(result, effect, context);
  return /^(?:read|list)$/.test(FILE_TOOLS.get(surface) ?? "") && effect.location.outside === "no"
    ? { surface, pattern: "*" }
    : undefined;
}

function forCommand(run: Run, { policy }: EvaluationContext): Remedy | undefined {
  const lets = (tool: string): boolean => policy.catchAll(tool) === "allow";
  // Each class is only as safe as what the user lets the file tools do.
  const classes = [
    !policy.deniesAll("read") && "read-only",
    lets("write") && lets("edit") && run.genuine && "edits",
    "checks",
  ] as const;
  const id = classes.find((one) => one && runIsIn(one, run, false) === "yes");
  if (id) return { surface: "bash", pattern: `@${id}` };
  const start = run.prefix?.join(" ") ?? "";
  const routine =
    ROUTINE.has(start) && run.genuine && !run.dangers.size && `${run.canonicalForms[0]} `.startsWith(`${start} `);
  return routine ? { surface: "bash", pattern: `${start} *` } : undefined;
}

/** Scratch space, or reading what is installed. */
function forOutside(
  { direction }: RuleResult,
  file: FileAccess,
  { policy, paths, config }: EvaluationContext,
): Remedy | undefined {
  if (policy.pathMatcher.isTemporary(file)) return { surface: "external_directory", pattern: "@temp" };
  // A rule for one direction wins over the plain ones, wherever it stands.
  const guarded = config.ruleSets.some((ruleSet) =>
    ruleSet.on("external_directory").some((rule) => isSpecific(rule) && restricts(rule)),
  );
  const path = fromHome(file.location.real, paths.home);
  const folder = direction === "read" && !guarded && INSTALLED.find((one) => path.startsWith(`${one}/`));
  return folder ? { surface: "external_directory_read", pattern: `${folder}/*` } : undefined;
}
