import fs from "node:fs";
import path from "node:path";
import { type Content, WatchedFile } from "../util/watched-file.ts";
import { ConfigFile, type ParsedFile } from "./config-file.ts";
import { ExtendsResolver } from "./extends.ts";
import type { Locations } from "./locations.ts";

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
  const read = (file: string): ParsedFile => new ConfigFile(file, "project", home).read();
  const { readings } = new ExtendsResolver(read, configHome).of(projectConfig, read(projectConfig));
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
