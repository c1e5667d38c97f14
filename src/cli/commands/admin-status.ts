import fs from "node:fs";
import type { EffectiveConfig } from "../../config/config.ts";
import { ignoreErrors, realDisk } from "../../paths/disk.ts";
import { foldersAround } from "../../paths/native.ts";

const GROUP_OR_OTHERS_WRITE = 0o022;
const STICKY = 0o1000;

export interface AdminStatus {
  readonly file: string;
  readonly found: boolean;
  readonly broken: boolean;
  /** The ways in which someone other than root could change it. */
  readonly problems: readonly string[];
}

/** What `doctor` says about the administrator's file and those that it extends. */
export function adminStatus(file: string, { files, locks }: EffectiveConfig): AdminStatus {
  const own = [...(locks.find((lock) => lock.file === file)?.files ?? [])];
  const written = own.filter((one) => !files.get(one)?.preset);
  const around = written.flatMap((one) => [one, realDisk.real(one) ?? one]).flatMap(foldersAround);
  return {
    file,
    found: own.length > 0,
    broken: own.some((one) => files.get(one)?.stale || files.get(one)?.content === undefined),
    problems: process.platform === "win32" ? [] : [...new Set(around)].flatMap(whoElseCanWrite),
  };
}

/** Whoever can write a folder can replace what is in it, unless the folder is sticky. */
function whoElseCanWrite(path: string): string[] {
  const stats = ignoreErrors(() => fs.statSync(path));
  if (!stats) return [];
  const isOpen = stats.mode & GROUP_OR_OTHERS_WRITE && !(stats.isDirectory() && stats.mode & STICKY);
  const cause = isOpen ? "is writable by its group or by everyone" : stats.uid && "does not belong to root";
  return cause ? [`Others can write the administrator's rules, because ${path} ${cause}.`] : [];
}
