// The other agents and gates on this machine, and what to do about each.

import fs from "node:fs";
import path from "node:path";
import type { Locations } from "../../config/locations.ts";
import { HOST_NAMES } from "../../host-table.ts";
import { historyFilesOf } from "../../hosts/history-files.ts";
import { hookMode } from "../../hosts/setup/diagnose.ts";
import { gatesInPi } from "../../hosts/setup/diagnose-pi.ts";
import { packageFile } from "../../package-files.ts";
import { ignoreErrors } from "../../paths/disk.ts";
import { findOnPath } from "../../paths/native.ts";
import { messageOf, plural } from "../../text/display.ts";
import { asWord } from "../../text/quoting.ts";
import { AGENT_NAMES, AGENTS, type AgentName } from "../import/agents/index.ts";
import { countNewRules } from "../import/plan.ts";

interface Step {
  readonly command: string;
  readonly purpose: string;
}

interface Found {
  readonly name: string;
  readonly title: string;
  readonly steps: readonly Step[];
}

export const findOthers = (locations: Locations): Found[] => [
  ...findPeer(locations),
  ...AGENT_NAMES.flatMap((name) => findAgent(name, locations)),
];

export function describeFound(found: readonly Found[]): string[] {
  const width = Math.max(0, ...found.flatMap(({ steps }) => steps.map(({ command }) => command.length)));
  return found.flatMap(({ title, steps }) => [
    "",
    `Found ${title}. Next:`,
    ...steps.map(({ command, purpose }) => `  ${command.padEnd(width)}  # ${purpose}`),
  ]);
}

function findPeer(locations: Locations): Found[] {
  // Broken settings of Pi do not stop `init`. `doctor` reports them.
  const { hasOurs, peers = [] } = ignoreErrors(() => gatesInPi(locations)) ?? {};
  const ownFolder = path.dirname(packageFile("package.json"));
  const steps = [
    { command: "pi-permit replay pi", purpose: "see how past calls would be decided" },
    ...(hasOurs ? [] : [{ command: `pi install ${asWord(ownFolder)}`, purpose: "add this gate to Pi" }]),
    ...peers.map(({ source, isLocal }) => ({
      command: `pi remove ${isLocal ? "-l " : ""}${asWord(source)}`,
      purpose: "this gate reads its config",
    })),
  ];
  return peers.length ? [{ name: "peer", title: "@gotgenes/pi-permission-system", steps }] : [];
}

function findAgent(name: AgentName, locations: Locations): Found[] {
  const { title, userFolder } = AGENTS[name];
  const host = HOST_NAMES.find((one) => one === name);
  const importing = importStep(name, locations);
  if (!importing.length && !findOnPath(name) && !fs.existsSync(userFolder(locations.home))) return [];
  const replay = { command: `pi-permit replay ${name}`, purpose: "see what the gate would have asked and stopped" };
  const install = { command: `pi-permit install ${name}`, purpose: "put the gate in front of it" };
  const steps = [
    ...(host && historyFilesOf(host, locations.home).length ? [replay] : []),
    ...importing,
    ...(host && !hookMode(host, locations) ? [install] : []),
  ];
  return steps.length ? [{ name, title, steps }] : [];
}

/** A broken file of another agent does not stop `init`. */
function importStep(name: AgentName, locations: Locations): Step[] {
  const command = `pi-permit import ${name}`;
  try {
    const count = countNewRules(AGENTS[name], locations);
    return count ? [{ command, purpose: `preview ${plural(count, "rule")}, then add --write` }] : [];
  } catch (error) {
    return [{ command, purpose: `first mend ${messageOf(error)}` }];
  }
}
