// Helpers for paths as this system writes them, for the gate's own files. The paths of a call go through `PathContext`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { PathContext } from "./path-context.ts";

/** The first file with this name in the absolute folders of `PATH`. */
export const findOnPath = (name: string, accepts: (file: string) => boolean = () => true): string | undefined =>
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => path.isAbsolute(file) && fs.existsSync(file) && accepts(file));

export const isOutsideProject = (file: string, paths: PathContext): boolean =>
  path.isAbsolute(file) && !paths.contains(paths.realCwd, paths.real(file));

/** For a program that the gate starts itself. The agent can write in the project, so one there is skipped. */
export const findProgram = (name: string, paths: PathContext): string | undefined =>
  findOnPath(name, (file) => isOutsideProject(file, paths));

export const expandTilde = (given: string, home = os.homedir()): string => given.replace(/^~(?=[/\\]|$)/, () => home);

/** A folder and those above it, innermost first. */
export const foldersAround = (folder: string): string[] =>
  path.dirname(folder) === folder ? [folder] : [folder, ...foldersAround(path.dirname(folder))];
