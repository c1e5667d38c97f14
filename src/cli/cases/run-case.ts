import { isDeepStrictEqual } from "node:util";
import { type Locations, locationsIn } from "../../config/locations.ts";
import { messageOf } from "../../text/display.ts";
import type { Case, Step } from "./case-file.ts";
import { type Observation, startCaseSession } from "./case-session.ts";
import { TempHome } from "./temp-home.ts";

interface StepResult extends Observation, Pick<Step, "tool" | "expect"> {
  readonly input: Step["input"] | string;
  /** Why the step failed, if it did. */
  readonly fault?: string;
}

export interface CaseResult extends Pick<Case, "id" | "where"> {
  readonly passed: boolean;
  readonly steps: readonly StepResult[];
}

export const hasOwnConfig = ({ global, project }: Case): boolean => global !== undefined || project !== undefined;

/** A case without a config of its own uses the config of the `real` project. */
export async function runCase(template: Case, real: Locations): Promise<CaseResult> {
  const home = new TempHome();
  const { id, where } = template;
  try {
    const testCase = home.fillIn(template);
    const own = locationsIn(home);
    home.write({ [own.globalConfig]: testCase.global, [own.projectConfig]: testCase.project, ...testCase.files });
    const locations = hasOwnConfig(testCase) ? own : withRealConfig(testCase, home, real);
    const steps = await runSteps(testCase, home, { ...locations, runPolicy: real.runPolicy });
    return { id, where, passed: steps.every(({ fault }) => !fault), steps };
  } catch (error) {
    throw new Error(`${where}: ${messageOf(error)}`);
  } finally {
    home.remove();
  }
}

/** The locations of the temporary home, but with each real config file that the case does not write itself. */
function withRealConfig({ files, steps }: Case, home: TempHome, real: Locations): Locations {
  const own = locationsIn(home);
  const written = [files, ...steps.map(({ write }) => write)].flatMap((map) => Object.keys(map ?? {}));
  const kept = (["globalConfig", "projectConfig", "agents", "projectAgents"] as const).filter(
    (key) => !written.some((name) => home.pathOf(name).startsWith(own[key])),
  );
  const foldersAbove = written.some((name) => name.includes(".pi/")) ? undefined : real.foldersAbove;
  const overrides = Object.fromEntries(kept.map((key) => [key, real[key]]));
  return locationsIn(home, { ...overrides, foldersAbove, configHome: real.home });
}

async function runSteps(testCase: Case, home: TempHome, locations: Locations): Promise<StepResult[]> {
  const results: StepResult[] = [];
  let play = startCaseSession(locations, testCase);
  for (const step of testCase.steps) {
    home.write(step.write ?? {});
    if (step.restart) play = startCaseSession(locations, testCase);
    if (!step.tool && !step.text) continue;
    const observed = await play(step);
    const fault = unmetExpectation(step, observed);
    results.push({ tool: step.tool, input: step.input ?? step.text, expect: step.expect, ...observed, fault });
  }
  return results;
}

function unmetExpectation(step: Step, { got, blocked, prompts, said, events }: Observation): string | undefined {
  const { expect, answer = "deny", says = [], event } = step;
  const expected = [expect ?? got].flat();
  if (!expected.includes(got)) return `expected ${expected.join(" or ")}, got ${got}`;
  if (expect && got === "ask" && blocked && answer !== "deny") return `the prompt has no answer "${answer}"`;
  if ((step.prompts ?? prompts) !== prompts) return `expected ${step.prompts} prompt(s), got ${prompts}`;
  const unsaid = [says].flat().find((text) => !said.includes(text));
  if (unsaid !== undefined) return `nothing shown says ${JSON.stringify(unsaid)}`;
  const fields = Object.entries(event ?? {});
  const emitted = events.some((one) => fields.every(([key, value]) => isDeepStrictEqual(one[key], value)));
  return !event || emitted ? undefined : `no decision event has ${JSON.stringify(event)}`;
}
