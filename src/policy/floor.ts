import { FLOOR_VIOLATIONS, type FloorViolation } from "../effects/classes.ts";
import type { Effect, FileAccess, Location } from "../effects/effect.ts";
import { isKnown, startsArbitrary } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { RuleMatch } from "./rule.ts";

const SYSTEM_FOLDERS = [
  ..."/bin /boot /etc /home /lib /lib64 /opt /root /sbin /usr /var /Applications /Library /System /Users".split(" "),
  ...["C:/Program Files", "C:/Users", "C:/Windows"],
];
const DISK = /^\/dev\/(?:(?:[shv]|xv)d[a-z\uFDD0-\uFDEF]|nvme|mmcblk|r?disk|loop|md\d|dm-|mapper\/|root$)/;

/** Denies the few things that cannot be undone, whatever the rules and the mode. */
export function floorOn(effect: Effect, paths: PathContext): RuleMatch | undefined {
  const { indirect } = effect.cause;
  const floorViolation =
    effect.kind === "run" ? effect.floorViolation : effect.kind === "file" && floorViolationOf(effect, paths);
  if (floorViolation) return outcome(floorViolation, indirect ? "indirect" : uncertaintyOf(effect));
  // In a script on disk, unknown paths are too common to ask about.
  const emptied =
    effect.kind === "file" && (!indirect || indirect.source === "pending-script") ? effect.ifEmpty : undefined;
  return emptied !== undefined && isVital(emptied, paths) ? outcome("wipe", "unknown") : undefined;
}

/** Only its unknown target could tell whether a formatter is given a disk or an image. */
const uncertaintyOf = (effect: Effect): RuleMatch["uncertainty"] =>
  effect.kind === "run" &&
  effect.floorViolation === "disk" &&
  effect.words.some(startsArbitrary) &&
  !effect.words.some((word) => word.startsWith("/dev/"))
    ? "unknown"
    : undefined;

const outcome = (floorViolation: FloorViolation, uncertainty: RuleMatch["uncertainty"]): RuleMatch => ({
  rule: { action: "deny", origin: "builtin", guard: "floor", reason: FLOOR_VIOLATIONS[floorViolation] },
  uncertainty,
});

function floorViolationOf(file: FileAccess, paths: PathContext): FloorViolation | undefined {
  const { access, by, operation, location, listing, tree } = file;
  if (access === "list" || access === "read" || by === "guess" || by === "workdir") return undefined;
  const whole = listing ? listing.unfiltered : !tree?.skips?.length;
  if (access === "delete") return whole && operation !== "rmdir" && isVital(location.real, paths) ? "wipe" : undefined;
  if (operation === "attributes") {
    const everything = whole && (listing ?? tree) && paths.parent(location.real) === location.real;
    return everything ? "root-modes" : undefined;
  }
  return violationByWriting(location);
}

function violationByWriting({ real, aliases }: Location): FloorViolation | undefined {
  if (real === "/proc/sysrq-trigger") return "shutdown";
  return [real, ...aliases].some((path) => DISK.test(path)) ? "disk" : undefined;
}

const vitalFolders = new WeakMap<PathContext, readonly string[]>();

/** The root, a system folder, or a folder that holds the home folder. */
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
