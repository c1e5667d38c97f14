import fs from "node:fs";
import path from "node:path";
import { Extension } from "./extends.ts";
import type { Locations } from "./locations.ts";
import { PolicyFile, type Reading } from "./config-file.ts";
import { type Content, WatchedFile } from "../util/watched-file.ts";

/** The project's files as they were when the user trusted them, by path. Only these may loosen anything. */
export type TrustedFiles = ReadonlyMap<string, Content>;

export function snapshotProject({
  projectConfig,
  projectAgents,
  oldProject,
  home,
  configHome,
}: Locations): TrustedFiles {
  const agents = listed(projectAgents).filter((name) => name.endsWith(".md"));
  const files = [oldProject, ...agents.map((name) => path.join(projectAgents, name))];
  const read = (file: string): Reading => new PolicyFile(file, "project", home).read();
  const { readings } = new Extension(read, configHome).of(projectConfig, read(projectConfig));
  return new Map([
    ...files.map((file) => [file, new WatchedFile(file).read()] as const),
    ...[...readings].map(([file, { content }]) => [file, content] as const),
  ]);
}

function listed(folder: string): string[] {
  try {
    return fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  } catch {
    return [];
  }
}
