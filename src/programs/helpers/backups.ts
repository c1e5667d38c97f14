import { UNKNOWN_NUMBER, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Derivation } from "../actions.ts";
import type { Arguments, ProgramActions } from "../spec.ts";

const NUMBERED = `.~${UNKNOWN_NUMBER}~`;

export const suffixed =
  (...suffixes: readonly string[]): Derivation =>
  (path) =>
    suffixes.filter(Boolean).map((suffix) => path + suffix);

/** The `-i` of GNU sed and Perl. Each `*` stands for the file's path, so the backup can land in any folder. */
export function inPlaceBackup(suffix: string): Derivation {
  if (!suffix.includes("*")) return suffixed(suffix);
  const parts = suffix.split("*");
  // A name with more copies of the path is not worth building.
  return (path) => [parts.length > 16 ? UNKNOWN_TEXT : parts.join(path)];
}

/** The suffixes that GNU's `--backup=method` may use. A method may be abbreviated. */
export function backupSuffixes(method: string | undefined, suffix: string): string[] {
  const is = (...names: string[]): boolean => names.some((name) => method && name.startsWith(method));
  if (is("numbered", "t")) return [NUMBERED];
  // Newer versions ignore a suffix that has a slash.
  const simple = suffix === "" || suffix.includes("/") ? [suffix, "~"] : [suffix];
  return is("simple", "never") ? simple : [...simple, NUMBERED];
}

/** The backups that `cp`, `mv`, `ln`, `install` and `tar` make of a file which they replace. A suffix turns them on. */
export function gnuBackup(
  args: Arguments,
  actions: ProgramActions,
  { flags = "-b --backup", suffixOptions = "-S --suffix", folder = "" } = {},
): Derivation | undefined {
  if (!args.has(flags) && !args.has(suffixOptions)) return undefined;
  const suffix = args.value(suffixOptions) ?? actions.exported("SIMPLE_BACKUP_SUFFIX") ?? "~";
  const suffixes = backupSuffixes(args.value("--backup") || actions.exported("VERSION_CONTROL"), suffix);
  const backups = suffixed(...suffixes);
  if (!folder || suffixes.includes(NUMBERED)) return backups;
  // Version 9.1 of coreutils puts a simple backup of a file in the target folder into the working folder.
  const start = folder.replace(/\/?$/, "/");
  return (path) => [
    ...backups(path),
    ...(path.startsWith(start) ? backups(path.slice(start.length).replace(/^\.\//, "")) : []),
  ];
}
