import { FLOOR_VIOLATIONS, type FloorViolation } from "../effects/classes.ts";
import type { Effect, FileAccess, Location, Run } from "../effects/effect.ts";
import { isKnown, startsArbitrary } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { RuleMatch } from "./rule.ts";

const SYSTEM_FOLDERS = [
  ..."/bin /boot /etc /home /lib /lib64 /opt /root /sbin /usr /var".split(" "),
  ..."/Applications /Library /System /System/Volumes/Data /Users /private/etc /private/var /var/root".split(" "),
  ...["C:/Program Files", "C:/Users", "C:/Windows"],
];
const DISK = /^\/dev\/(?:(?:[shv]|xv)d[a-z\uFDD0-\uFDEF]|nvme|mmcblk|r?disk|loop|md\d|dm-|mapper\/|root$)/;

/** The floor denies the few things that cannot be undone, whatever the rules and the mode. */
export function matchFloor(effect: Effect, paths: PathContext): RuleMatch | undefined {
  if (effect.kind === "run") return matchRun(effect);
  return effect.kind === "file" ? matchFile(effect, paths) : undefined;
}

const deny = (violation: FloorViolation, uncertainty: RuleMatch["uncertainty"]): RuleMatch => ({
  rule: { action: "deny", origin: "builtin", guard: "floor", reason: FLOOR_VIOLATIONS[violation] },
  uncertainty,
});

function matchRun({ floorViolation, words, cause }: Run): RuleMatch | undefined {
  if (!floorViolation) return undefined;
  if (cause.indirect) return deny(floorViolation, "indirect");
  // `mkfs "$x"` may format a harmless image file.
  const targetIsUnknown = words.some(startsArbitrary) && !words.some((word) => word.startsWith("/dev/"));
  return deny(floorViolation, floorViolation === "disk" && targetIsUnknown ? "maybe" : undefined);
}

function matchFile(file: FileAccess, paths: PathContext): RuleMatch | undefined {
  const { indirect } = file.cause;
  const violation = violationOf(file, paths);
  if (violation) return deny(violation, indirect && "indirect");
  // Unknown paths are too common in scripts on disk to ask about them.
  if (indirect && indirect.source !== "pending-script") return undefined;
  return file.ifEmpty !== undefined && isVital(file.ifEmpty, paths) ? deny("wipe", "maybe") : undefined;
}

function violationOf(file: FileAccess, paths: PathContext): FloorViolation | undefined {
  const { access, by, operation, location, listing, tree } = file;
  if (access === "list" || access === "read" || by === "guess" || by === "workdir") return undefined;
  const unfiltered = listing ? listing.unfiltered : !tree?.skips?.length;
  if (access === "delete")
    return unfiltered && operation !== "rmdir" && isVital(location.real, paths) ? "wipe" : undefined;
  if (operation === "attributes") {
    const everyFile = unfiltered && (listing ?? tree) && paths.parent(location.real) === location.real;
    return everyFile ? "root-modes" : undefined;
  }
  return violationByWriting(location);
}

function violationByWriting({ real, aliases }: Location): FloorViolation | undefined {
  if (real === "/proc/sysrq-trigger") return "shutdown";
  return [real, ...aliases].some((path) => DISK.test(path)) ? "disk" : undefined;
}

const vitalFolders = new WeakMap<PathContext, readonly string[]>();

/** Whether a path is the root, or is or holds a system folder or the home folder. */
function isVital(real: string, paths: PathContext): boolean {
  if (!isKnown(real)) return false;
  let folders = vitalFolders.get(paths);
  if (!folders) {
    const named = [paths.home, ...SYSTEM_FOLDERS.filter((folder) => paths.notation.root(folder))];
    folders = [...new Set([...named, ...named.map((folder) => paths.real(folder))])];
    vitalFolders.set(paths, folders);
  }
  return folders.some((folder) => paths.contains(real, folder)) || paths.parent(real) === real;
}
