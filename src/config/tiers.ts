import path from "node:path";
import type { Origin } from "../policy/rule.ts";
import { parseFrontMatter } from "./formats/front-matter.ts";
import { parseJsonc } from "./formats/jsonc.ts";
import type { Parsed } from "./formats/node.ts";
import type { Locations } from "./locations.ts";

/** One level of configuration. */
export interface Tier {
  /** Its name in events, logs and `check`. */
  readonly origin: Origin;
  /** Its file, or nothing if it does not apply to this agent. */
  file(locations: Locations, agent: string | undefined): string | undefined;
  parse(text: string): Parsed;
  /**
   * Its file comes with the project, so it can only tighten the rules unless its folder is trusted. Each folder from the
   * repository's root down to the working folder may have one.
   */
  readonly needsTrust?: boolean;
  /** If its file exists, the standard preset no longer applies by default. */
  readonly replacesDefault?: boolean;
  /** It is the user's own config, which the other tiers build on. The default preset takes its place. */
  readonly isBase?: boolean;
  /** Its file is locked whatever it says, and nothing that a user can write keeps it from being read. */
  readonly isAdmins?: boolean;
}

/** The model can influence an agent's name, so the name must not lead out of the folder. */
const agentFile = (folder: string, agent: string | undefined): string | undefined =>
  agent && !/\.\.|\0/.test(agent) ? path.join(folder, `${agent}.md`) : undefined;

/** From the weakest to the strongest. To add a tier, add a row, and its name to `RuleOrigin` in `api.ts`. */
export const TIERS: readonly Tier[] = [
  {
    origin: "admin",
    file: ({ adminConfig }) => adminConfig,
    parse: parseJsonc,
    isAdmins: true,
  },
  {
    origin: "global",
    file: ({ globalConfig }) => globalConfig,
    parse: parseJsonc,
    replacesDefault: true,
    isBase: true,
  },
  {
    origin: "project",
    file: ({ projectConfig }) => projectConfig,
    parse: parseJsonc,
    replacesDefault: true,
    needsTrust: true,
  },
  {
    origin: "agent",
    file: ({ agents }, agent) => agentFile(agents, agent),
    parse: parseFrontMatter,
  },
  {
    origin: "project-agent",
    file: ({ projectAgents }, agent) => agentFile(projectAgents, agent),
    parse: parseFrontMatter,
    needsTrust: true,
  },
];

/** What `--permit` names. It is not merged with the tiers: it takes their place, and only their restrictions stay. */
export const RUN_TIER: Tier = {
  origin: "run",
  file: ({ runPolicy }) => runPolicy?.file,
  parse: parseJsonc,
  isBase: true,
  needsTrust: true,
};
