import { isDeepStrictEqual } from "node:util";
import { Locations } from "../../config/locations.ts";
import { messageOf } from "../../text/display.ts";
import type { Case, Step } from "./case-file.ts";
import { Rehearsal, type Seen } from "./rehearsal.ts";
import { Stage } from "./stage.ts";

export interface StepResult extends Seen {
  readonly tool?: string;
  readonly input: Step["input"] | string;
  readonly expect: Step["expect"];
  readonly fault?: string;
}

export interface CaseResult {
  readonly id: string;
  readonly where: string;
  readonly passed: boolean;
  readonly steps: readonly StepResult[];
}

export const hasOwnConfig = (one: Case): boolean => one.global !== undefined || one.project !== undefined;

/** A case without a config of its own has that of the `real` project. */
export async function runCase(written: Case, real: Locations): Promise<CaseResult> {
  const stage = new Stage();
  const { id, where } = written;
  try {
    const one = stage.filled(written);
    const own = new Locations(stage);
    stage.write({ [own.globalConfig]: one.global, [own.projectConfig]: one.project, ...one.files });
    const steps = await play(one, stage, hasOwnConfig(one) ? own : new Locations(stage, borrowed(one, stage, real)));
    return { id, where, passed: steps.every(({ fault }) => !fault), steps };
  } catch (error) {
    throw new Error(`${where}: ${messageOf(error)}`);
  } finally {
    stage.remove();
  }
}

/** The real policy files, but for those that the case writes itself. */
function borrowed({ files, steps }: Case, stage: Stage, real: Locations): Partial<Locations> {
  const own = new Locations(stage);
  const written = [files, ...steps.map(({ write }) => write)].flatMap((map) => Object.keys(map ?? {}));
  const kept = (["globalConfig", "projectConfig", "agents", "projectAgents"] as const).filter(
    (key) => !written.some((name) => stage.pathOf(name).startsWith(own[key])),
  );
  return { ...Object.fromEntries(kept.map((key) => [key, real[key]])), configHome: real.home };
}

async function play(one: Case, stage: Stage, locations: Locations): Promise<StepResult[]> {
  const results: StepResult[] = [];
  let session = new Rehearsal(locations, one);
  for (const step of one.steps) {
    stage.write(step.write ?? {});
    if (step.restart) session = new Rehearsal(locations, one);
    if (!step.tool && !step.text) continue;
    const seen = await session.take(step);
    const fault = wrongOutcome(step, seen) ?? missing(step, seen);
    results.push({ tool: step.tool, input: step.input ?? step.text, expect: step.expect, ...seen, fault });
  }
  return results;
}

function wrongOutcome({ expect, answer = "deny", prompts }: Step, seen: Seen): string | undefined {
  const expected = [expect ?? seen.got].flat();
  if (!expected.includes(seen.got)) return `expected ${expected.join(" or ")}, got ${seen.got}`;
  if (expect && seen.got === "ask" && seen.blocked && answer !== "deny") return `the prompt has no answer "${answer}"`;
  return prompts === undefined || prompts === seen.prompts
    ? undefined
    : `expected ${prompts} prompt(s), got ${seen.prompts}`;
}

function missing({ says = [], event }: Step, { said, events }: Seen): string | undefined {
  const unsaid = [says].flat().find((text) => !said.includes(text));
  if (unsaid !== undefined) return `nothing shown says ${JSON.stringify(unsaid)}`;
  const fields = Object.entries(event ?? {});
  const emitted = events.some((one) => fields.every(([key, value]) => isDeepStrictEqual(one[key], value)));
  return !event || emitted ? undefined : `no decision event has ${JSON.stringify(event)}`;
}
