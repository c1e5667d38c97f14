import fs from "node:fs";
import path from "node:path";
import type { Locations } from "./locations.ts";
import { type Content, WatchedFile } from "./watched-file.ts";

/** The project's files as they were when the user trusted them, by path. Only these may loosen anything. */
export type TrustedFiles = ReadonlyMap<string, Content>;

export function snapshotProject({ projectConfig, projectAgents, oldProject }: Locations): TrustedFiles {
  const agents = listed(projectAgents).filter((name) => name.endsWith(".md"));
  const files = [projectConfig, oldProject, ...agents.map((name) => path.join(projectAgents, name))];
  return new Map(files.map((file) => [file, new WatchedFile(file).read()]));
}

function listed(folder: string): string[] {
  try {
    return fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  } catch {
    return [];
  }
}
