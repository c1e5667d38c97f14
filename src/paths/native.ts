// Helpers for paths as this system writes them, for the gate's own files. The paths of a call go through `PathContext`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** The first file with this name in the absolute folders of `PATH`. */
export const findOnPath = (name: string, accepts: (file: string) => boolean = () => true): string | undefined =>
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => path.isAbsolute(file) && fs.existsSync(file) && accepts(file));

export const expandTilde = (given: string, home = os.homedir()): string => given.replace(/^~(?=[/\\]|$)/, () => home);

/** A folder and those above it, innermost first. */
export const foldersAround = (folder: string): string[] =>
  path.dirname(folder) === folder ? [folder] : [folder, ...foldersAround(path.dirname(folder))];
