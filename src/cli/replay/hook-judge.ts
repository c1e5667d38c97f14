import path from "node:path";
import type { ApprovalStore } from "../../approvals/store.ts";
import type { ToolCall } from "../../calls/tool-call.ts";
import type { Locations } from "../../config/locations.ts";
import { snapshotProject } from "../../config/trust.ts";
import { type Caller, EvaluationContext } from "../../engine/context.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { HostName } from "../../host-table.ts";
import type { Adapter } from "../../hosts/adapter.ts";
import type { PastPayload } from "../../hosts/history.ts";
import { ADAPTERS } from "../../hosts/index.ts";
import { translate } from "../../hosts/translations.ts";
import { PathContext } from "../../paths/path-context.ts";
import { digestOf } from "../../text/digest.ts";
import { messageOf } from "../../text/display.ts";
import { once } from "../../util/memoise.ts";
import { requireValidConfig, warningsOf } from "../../workspace/open.ts";
import { trustedForHooks } from "../../workspace/trusted-projects.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { type Choices, type Judge, projectOpener } from "./judge.ts";
import { maskAndClip, type Outcome, outcomeOf } from "./outcome.ts";

const MAX_KNOWN = 20_000;

interface Project {
  readonly workspace: Workspace;
  /** No answer is added, because no host tells the hook of one. */
  readonly approvals: ApprovalStore;
  /** The outcomes of recent calls, by their digest. All projects share it. */
  readonly known: Map<string, Outcome>;
}

/** Returns a function that starts the judge of a transcript. It gives each call the verdict that the hook would. */
export function hookJudges(choices: Choices): (host: HostName, file: string) => Judge {
  const { locations, inOneProject, warnings } = choices;
  const known = new Map<string, Outcome>();
  const open = projectOpener(choices, (project) => ({ ...openProject(project, choices), known }));
  // An empty project: where only the user's own config applies, and where no path of another project is inside.
  const nowhere = path.join(locations.home, "unknown-project");
  const checkConfig = once(() => requireValidConfig(open(nowhere).workspace, undefined));
  return (host, file) => {
    checkConfig();
    return (call) => {
      const recorded = call.project && path.isAbsolute(call.project) ? path.resolve(call.project) : nowhere;
      if (recorded === nowhere && !inOneProject)
        warnings.add("project", `${file} does not name its project, so it is judged in an empty one. Use --cwd.`);
      try {
        return judge(ADAPTERS[host], call, recorded, open(inOneProject ? locations.cwd : recorded));
      } catch (error) {
        warnings.add("call", `A call in ${file} cannot be judged: ${maskAndClip(messageOf(error))}.`);
        return undefined;
      }
    };
  };
}

/** Like the hook, it carries on with a project whose config is broken. */
function openProject(locations: Locations, { trusted, warnings }: Choices): Omit<Project, "known"> {
  const note = (message: string): void => warnings.add("config", message);
  const { own, above } = trusted === false ? {} : trustedForHooks(locations);
  const workspace = new Workspace(locations, { own: trusted ? snapshotProject(locations) : own, above });
  for (const warning of warningsOf(workspace, undefined)) note(warning);
  return { workspace, approvals: workspace.approvals(note) };
}

/** `recorded` is the project that the call was made in. It throws if the call cannot be read. */
function judge(adapter: Adapter, past: PastPayload, recorded: string, project: Project): Outcome {
  const { tool, input, fields = {}, followedBy } = past;
  if (!tool) throw new Error("it names no tool");
  const { machine } = project.workspace;
  const payload = { event: adapter.events[0], cwd: folderIn(machine.cwd, recorded, past.cwd), tool, input, fields };
  const call = translate(adapter, payload, new PathContext(machine));
  const outcome = outcomeIn(project, call, adapter.ownFolders(payload, machine.home));
  const passes = outcome.kind === "allowed" || outcome.kind === "left-to-host";
  return followedBy && passes ? judge(adapter, followedBy, recorded, project) : outcome;
}

/** A hook has no memory, so a call that is made again has the same outcome. */
function outcomeIn(
  { workspace, approvals, known }: Project,
  call: ToolCall,
  hostFolders: Caller["hostFolders"],
): Outcome {
  const key = digestOf(JSON.stringify([workspace.machine.cwd, call, hostFolders]));
  const before = known.get(key);
  if (before) return before;
  const context = new EvaluationContext(workspace, approvals, { agent: undefined, hostFolders });
  const evaluation = evaluate({ call }, context);
  const outcome: Outcome = evaluation.leftToHost ? { kind: "left-to-host" } : outcomeOf(evaluation, context);
  if (known.size >= MAX_KNOWN) known.clear();
  // A piece of a string keeps the whole of it in memory, and a copy does not.
  known.set(key, structuredClone(outcome));
  return outcome;
}

/** With `--cwd`, a folder of the recorded project stands for the same folder of the chosen one. */
function folderIn(project: string, recorded: string, given = "."): string {
  const folder = path.resolve(recorded, given);
  const relative = path.relative(recorded, folder);
  return relative.split(path.sep)[0] === ".." ? folder : path.resolve(project, relative);
}
