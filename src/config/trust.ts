import fs from "node:fs";
import path from "node:path";
import { digestOf } from "../text/digest.ts";
import { type Content, WatchedFile } from "../util/watched-file.ts";
import { ConfigFile } from "./config-file.ts";
import { type ResolvedConfig, resolveExtends } from "./extends.ts";
import { type Locations, locationsAbove } from "./locations.ts";

/** The project's files as they were when the user trusted them, by path. Only these versions may loosen the rules. */
export type TrustedFiles = ReadonlyMap<string, Content>;

/** What may loosen the rules. A folder that is missing here can only tighten them. */
export interface Trust {
  /** The files of the working folder. */
  readonly own?: TrustedFiles;
  /** The files of the folders above it, by folder. */
  readonly above?: ReadonlyMap<string, TrustedFiles>;
}

/** A folder whose `.pi` may hold rules. */
export interface ProjectFolder {
  readonly locations: Locations;
  readonly trusted: TrustedFiles | undefined;
  /** Its path, unless it is the working folder. */
  readonly above?: string;
}

/** Asks `filesOf` about each folder above the working folder. */
export function trustAbove(
  locations: Locations,
  filesOf: (above: Locations) => TrustedFiles | undefined,
): Trust["above"] {
  return new Map(
    locationsAbove(locations).flatMap((above) => {
      const files = filesOf(above);
      return files ? [[above.cwd, files] as const] : [];
    }),
  );
}

/** `trusted-projects.json` stores a digest of the result, so the order of the files must not change. */
export function snapshotProject(locations: Locations): TrustedFiles {
  const { projectConfig, projectAgents, oldProject, configHome } = locations;
  const agents = namesBeneath(projectAgents).filter((name) => name.endsWith(".md"));
  const others = [oldProject, ...agents.map((name) => path.join(projectAgents, name))];
  return new Map([
    ...others.map((file) => [file, new WatchedFile(file).read()] as const),
    ...contentsOf(readOnce(projectConfig, configHome)),
  ]);
}

/** A config and the files that it extends, as they are now. */
export const readOnce = (config: string, home: string): ResolvedConfig =>
  resolveExtends(config, (file) => new ConfigFile(file, { origin: "project", home }).read(), home);

export const contentsOf = ({ files }: ResolvedConfig): TrustedFiles =>
  new Map([...files].map(([file, { content }]) => [file, content]));

export const digestOfFiles = (files: TrustedFiles): string =>
  digestOf(JSON.stringify([...files.values()].filter((content) => content !== undefined).map(String)));

function namesBeneath(folder: string): string[] {
  try {
    return fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  } catch {
    return [];
  }
}
