import { posix } from "node:path";

/** How a system writes paths. Inside the gate every path uses `/`, and a Windows drive is `C:/`. */
export interface Notation {
  readonly windows: boolean;
  /** Rewrites separators and drives to the gate's form. */
  standard(path: string): string;
  /** The form in which paths and patterns are compared. */
  comparable(path: string): string;
  /** The root of an absolute path in standard form, else the empty string. */
  root(path: string): string;
}

export const POSIX: Notation = {
  windows: false,
  standard: (path) => path,
  comparable: (path) => path,
  root: (path) => (path.startsWith("/") ? "/" : ""),
};

export const WINDOWS: Notation = {
  windows: true,
  standard: (path) =>
    path
      .replace(/^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)/i, "$1:/")
      .replaceAll("\\", "/")
      .replace(/^\/\/[?.]\/(?=[a-z]:)/i, "")
      .replace(/^[a-z]:/, (drive) => drive.toUpperCase()),
  comparable: (path) => path.replaceAll("\\", "/").toLowerCase(),
  root: (path) => /^(?:[a-z]:\/|\/\/[^/]+\/[^/]+\/|\/)/i.exec(path)?.[0] ?? "",
};

export const joinPath = (folder: string, name: string): string =>
  folder.endsWith("/") ? folder + name : `${folder}/${name}`;

export const baseName = (path: string): string => posix.basename(path);

/** Whether a path is absolute and has no `.`, `..` or extra slash. Most paths are, and skip the slow normalising. */
const isNormalised = (path: string): boolean => path.startsWith("/") && !/\/\.{0,2}(?:\/|$)/.test(path);

/** Removes `.` and `..` from an absolute path as text, without regard to links. */
export function normalise(path: string, notation: Notation): string {
  if (isNormalised(path)) return path;
  const root = notation.root(path);
  return root + posix.normalize(`/${path.slice(root.length)}`).replace(/^\/|\/$/g, "");
}

export const parentOf = (path: string, notation: Notation): string =>
  isNormalised(path) ? path.slice(0, path.lastIndexOf("/") || 1) : normalise(joinPath(path, ".."), notation);

/** The path relative to a folder, `.` for the folder itself, and nothing if it lies elsewhere. */
export function relativeTo(folder: string, path: string, notation: Notation): string | undefined {
  if (notation.comparable(path) === notation.comparable(folder)) return ".";
  const start = folder.endsWith("/") ? folder.length : folder.length + 1;
  const within =
    path[start - 1] === "/" && notation.comparable(path.slice(0, folder.length)) === notation.comparable(folder);
  return within ? path.slice(start) : undefined;
}
