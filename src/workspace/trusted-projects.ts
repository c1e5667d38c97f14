// What `pi-permit trust` records. A hook has no session to keep a snapshot of the config in, so its digest is stored.
import fs from "node:fs";
import * as v from "valibot";
import type { Locations } from "../config/locations.ts";
import { snapshotProject, type TrustedFiles } from "../config/trust.ts";
import { digestOf } from "../text/digest.ts";
import { messageOf } from "../text/display.ts";
import { updateFile } from "../util/update-file.ts";
import { WatchedFile } from "../util/watched-file.ts";
import { wasTrustedInPi } from "./pi-settings.ts";

const digestOfFiles = (files: TrustedFiles): string =>
  digestOf(JSON.stringify([...files.values()].filter((content) => content !== undefined).map(String)));

/** The project's files, if the user has trusted these very files, or has trusted the folder in Pi. */
export function trustedForHooks(locations: Locations): TrustedFiles | undefined {
  const { agentDir, cwd, projectConfig, trustedProjects } = locations;
  if (!fs.existsSync(projectConfig)) return undefined;
  const files = snapshotProject(locations);
  if (wasTrustedInPi(agentDir, cwd)) return files;
  const digest = readStored(trustedProjects).projects[fs.realpathSync(cwd)];
  return digest && digest === digestOfFiles(files) ? files : undefined;
}

export function setTrustedForHooks(locations: Locations, trusted: boolean): Promise<void> {
  return updateFile(locations.trustedProjects, () => {
    const stored = readStored(locations.trustedProjects);
    const digest = trusted ? digestOfFiles(snapshotProject(locations)) : undefined;
    const projects = { ...stored.projects, [fs.realpathSync(locations.cwd)]: digest };
    return `${JSON.stringify({ ...stored, projects }, null, 2)}\n`;
  });
}

function readStored(file: string): { version: 1; projects: Record<string, string> } {
  const content = new WatchedFile(file).read();
  try {
    if (content instanceof Error) throw content;
    const format = v.looseObject({ version: v.literal(1), projects: v.record(v.string(), v.string()) });
    return content === undefined ? { version: 1, projects: {} } : v.parse(format, JSON.parse(content));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
