import type { Locations } from "../config/locations.ts";
import { EvaluationContext } from "../engine/context.ts";
import { HOST_NAMES, HOSTS } from "../host-table.ts";
import { diagnoseHost } from "../hosts/setup/diagnose.ts";
import { diagnosePi } from "../hosts/setup/diagnose-pi.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { messageOf } from "../text/display.ts";
import { openWorkspace } from "../workspace/open.ts";
import type { Command } from "./command.ts";
import type { Output, Piece } from "./output.ts";
import { CWD_OPTION, locationsOf } from "./policy-options.ts";

interface Finding {
  readonly host: string;
  readonly title: string;
  readonly found: boolean;
  readonly inForce: boolean;
  readonly problems: readonly string[];
}

export const doctor: Command = {
  summary: "Say for Pi and each other host whether the gate is in force",
  forms: ["[OPTIONS]"],
  details: `It reads each host's settings for this folder, puts a trial call to each hook,
    and asks Codex whether it trusts it. Exits 1 if a host that you have is not
    gated, or a config is broken.`,
  options: CWD_OPTION,
  examples: [""],

  async run(given, { out }) {
    given.atMost(0);
    const locations = locationsOf(given);
    const hosts = await Promise.all([
      finding("pi", "Pi", async () => diagnosePi(locations)),
      ...HOST_NAMES.map((host) => finding(host, HOSTS[host].title, () => diagnoseHost(host, locations))),
    ]);
    const { broken, warnings } = policyIn(locations);
    if (given.has("json")) out.json({ hosts, warnings });
    else show(out, hosts, warnings);
    return broken || !hosts.some(({ found }) => found) || hosts.some(({ problems }) => problems.length) ? 1 : 0;
  },
};

async function finding(host: string, title: string, examine: () => Promise<string[] | undefined>): Promise<Finding> {
  const problems = await examine().catch((error) => [messageOf(error)]);
  return { host, title, found: problems !== undefined, inForce: problems?.length === 0, problems: problems ?? [] };
}

function policyIn(locations: Locations): { broken: boolean; warnings: string[] } {
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  try {
    const workspace = openWorkspace(locations);
    const context = new EvaluationContext(workspace, workspace.approvals(warn), { agent: undefined });
    const { settings, broken } = context.config;
    if (settings.yoloMode) warn("Yolo mode is on, so what would ask is allowed.");
    if (settings.sandbox) new Sandbox(locations.sandbox, warn).isReady(context);
    return { broken, warnings: [...context.config.warnings, ...warnings] };
  } catch (error) {
    return { broken: true, warnings: [messageOf(error)] };
  }
}

function stateOf({ found, inForce }: Finding): Piece {
  if (!found) return ["faint", "not found"];
  return inForce ? ["allow", "in force"] : ["deny", "NOT in force"];
}

function show(out: Output, hosts: readonly Finding[], warnings: readonly string[]): void {
  for (const host of hosts) {
    out.line(host.title.padEnd(13), stateOf(host));
    for (const problem of host.problems) out.line(`  ${problem}`);
  }
  for (const warning of warnings) out.line(["ask", "warning: "], warning);
}
