import { fromHome, messageOf } from "../../text/display.ts";
import { asWord } from "../../text/quoting.ts";
import { didYouMean } from "../../text/suggestion.ts";
import { type Command, type ParsedArgs, UsageError } from "../command.ts";
import type { Output } from "../output.ts";
import { CWD_OPTION, locationsOf } from "../policy-options.ts";
import { AGENT_NAMES, AGENTS, type AgentName } from "./agents/index.ts";
import { type Only, planImport } from "./plan.ts";
import { type Report, showPreview, showWritten, toJson } from "./report.ts";
import { saveFiles } from "./saving.ts";

export const importRules: Command = {
  summary: "Turn another agent's rules into a config",
  usage: ["[OPTIONS] AGENT"],
  details: `AGENT is ${AGENT_NAMES.join(", ")}. It prints the config with the agent's
    user and project rules in it, and lists each rule that does not carry over
    exactly. A project's rules stay in the project.`,
  options: {
    write: { description: "Merge the rules into the config, and keep a backup" },
    user: { description: "Only the user's rules" },
    project: { description: "Only the project's rules" },
    ...CWD_OPTION,
  },
  examples: ["claude", "--write --user codex"],

  async run(args, { out }) {
    await runImport(parseAgent(args), args, out, args.has("write"));
    return 0;
  },
};

export async function runImport(name: AgentName, args: ParsedArgs, out: Output, writes: boolean): Promise<void> {
  const report = reportFor(name, args);
  const backups = writes ? await saveFiles(report.files) : undefined;
  const { agent, locations, files, notes } = report;
  const userFolder = fromHome(agent.userFolder(locations.home), locations.home);
  const place = { user: `in ${userFolder}`, project: "in this folder" };
  const only = onlyOf(args);
  if (args.has("json")) out.json({ agent: name, ...toJson(report, backups) });
  else if (!files.length && !notes.length)
    out.line(`${agent.title} has no rules ${only ? place[only] : `${place.user} or ${place.project}`}.`);
  else if (backups) showWritten(out, report, backups);
  else showPreview(out, report, ["pi-permit import", name, ...optionsOf(args)].join(" "));
}

function parseAgent(args: ParsedArgs): AgentName {
  const [given] = args.operandsUpTo(1);
  const name = AGENT_NAMES.find((one) => one === given);
  if (name) return name;
  const problem = given ? `Unknown agent '${given}'` : "Give an agent";
  throw new UsageError(`${problem}. The agents are ${AGENT_NAMES.join(", ")}.${didYouMean(given ?? "", AGENT_NAMES)}`);
}

function onlyOf(args: ParsedArgs): Only {
  if (args.has("user") && args.has("project")) throw new UsageError("--user and --project exclude each other.");
  return (["user", "project"] as const).find((scope) => args.has(scope));
}

const optionsOf = (args: ParsedArgs): string[] => [
  ...(onlyOf(args) ? [`--${onlyOf(args)}`] : []),
  ...(args.has("cwd") ? [`--cwd ${asWord(args.value("cwd") ?? "")}`] : []),
];

function reportFor(name: AgentName, args: ParsedArgs): Report {
  const [agent, locations, only] = [AGENTS[name], locationsOf(args), onlyOf(args)];
  try {
    return { agent, locations, ...planImport(agent, locations, only) };
  } catch (error) {
    throw new Error(`${messageOf(error)} Nothing has been written.`);
  }
}
