import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { runPolicyNamed } from "../config/run-policy.ts";
import type { ParentInfo } from "../subagents/parent-info.ts";
import { processRegistry, type RunOptions } from "../subagents/process-registry.ts";

const PERMIT = "permit";
const EXIT_CODE = "refusal-exit-code";

/** Both take a value, because Pi would take the prompt that follows a switch for its value. */
export function registerFlags(pi: ExtensionAPI): void {
  pi.registerFlag(PERMIT, { type: "string", description: "The permission policy for this run: a preset or a file" });
  pi.registerFlag(EXIT_CODE, { type: "string", description: "With -p, exit with this code if a call was refused" });
}

/**
 * What the command line asks for, or else the parent's policy. It throws if a value is wrong. The policy's files are
 * only trusted anew if `renewed`, so that `/new` does not pick up what the agent has written.
 */
export function runOptionsOf(pi: ExtensionAPI, renewed: boolean, parent: ParentInfo | undefined): RunOptions {
  const registry = processRegistry();
  const [permit, code] = [PERMIT, EXIT_CODE].map((name) => pi.getFlag(name)?.toString());
  if (code !== undefined && !(/^[1-9]\d*$/.test(code) && Number(code) < 256))
    throw new Error(`--${EXIT_CODE} takes a number from 1 to 255, and not '${code}'.`);
  if (permit === "") throw new Error(`--${PERMIT} takes a preset or a file.`);
  if ((permit || code) && (renewed || !registry.runOptions))
    registry.runOptions = {
      runPolicy: permit ? runPolicyNamed(permit) : undefined,
      refusalExitCode: Number(code) || undefined,
    };
  const { runPolicy, refusalExitCode } = registry.runOptions ?? {};
  const inherited = parent?.lineage.at(-1)?.runPolicy;
  return { runPolicy: runPolicy ?? (inherited && runPolicyNamed(inherited.file, inherited.digest)), refusalExitCode };
}
