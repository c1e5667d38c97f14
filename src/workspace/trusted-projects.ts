// What `pi-permit trust` records. A hook has no session to keep a snapshot of the config in, so its digest is stored.
import fs from "node:fs";
import * as v from "valibot";
import type { Locations } from "../config/locations.ts";
import { digestOfFiles, snapshotProject, type Trust, type TrustedFiles, trustAbove } from "../config/trust.ts";
import { messageOf } from "../text/display.ts";
import { updateFile } from "../util/update-file.ts";
import { WatchedFile } from "../util/watched-file.ts";
import { isTrustedAbove, wasTrustedInPi } from "./pi-settings.ts";

/** The files of each folder whose very files the user has trusted, or that the user has trusted in Pi. */
export function trustedForHooks(locations: Locations): Trust {
  const { agentDir, cwd } = locations;
  return {
    own: trustedFilesOf(locations, () => wasTrustedInPi(agentDir, cwd)),
    above: trustAbove(locations, (above) => trustedFilesOf(above, () => isTrustedAbove(agentDir, above.cwd, cwd))),
  };
}

function trustedFilesOf(locations: Locations, isTrustedInPi: () => boolean): TrustedFiles | undefined {
  const { cwd, projectConfig, trustedProjects } = locations;
  if (!fs.existsSync(projectConfig)) return undefined;
  if (isTrustedInPi()) return snapshotProject(locations);
  const digest = readStored(trustedProjects).projects[fs.realpathSync(cwd)];
  const files = digest ? snapshotProject(locations) : undefined;
  return files && digest === digestOfFiles(files) ? files : undefined;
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
