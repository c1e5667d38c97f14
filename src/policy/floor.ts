import { RUINS, type Ruin } from "../effects/classes.ts";
import type { Effect, FileAccess, Location } from "../effects/effect.ts";
import { isKnown, startsArbitrary } from "../effects/placeholders.ts";
import type { Place } from "../paths/path-context.ts";
import type { Outcome } from "./rule.ts";

const SYSTEM_FOLDERS = [
  ..."/bin /boot /etc /home /lib /lib64 /opt /root /sbin /usr /var /Applications /Library /System /Users".split(" "),
  ...["C:/Program Files", "C:/Users", "C:/Windows"],
];
const DISK = /^\/dev\/(?:(?:[shv]|xv)d[a-z\uFDD0-\uFDEF]|nvme|mmcblk|r?disk|loop|md\d|dm-|mapper\/|root$)/;

/** Denies the few things that cannot be undone, whatever the rules and the mode. */
export function floorOn(effect: Effect, place: Place): Outcome | undefined {
  const { hearsay } = effect.cause;
  const ruin = effect.kind === "run" ? effect.ruin : effect.kind === "file" && ruinOf(effect, place);
  if (ruin) return outcome(ruin, hearsay ? "hearsay" : doubtOn(effect));
  // In a script on disk, unknown paths are too common to ask about.
  const emptied = effect.kind === "file" && (!hearsay || hearsay.source === "draft") ? effect.ifEmpty : undefined;
  return emptied !== undefined && isVital(emptied, place) ? outcome("wipe", "unknown") : undefined;
}

/** Only its unknown target could tell whether a formatter is given a disk or an image. */
const doubtOn = (effect: Effect): Outcome["doubt"] =>
  effect.kind === "run" &&
  effect.ruin === "disk" &&
  effect.words.some(startsArbitrary) &&
  !effect.words.some((word) => word.startsWith("/dev/"))
    ? "unknown"
    : undefined;

const outcome = (ruin: Ruin, doubt: Outcome["doubt"]): Outcome => ({
  rule: { action: "deny", origin: "builtin", guard: "floor", reason: RUINS[ruin] },
  doubt,
});

function ruinOf(file: FileAccess, place: Place): Ruin | undefined {
  const { access, by, manner, location, listing, tree } = file;
  if (access === "list" || access === "read" || by === "guess" || by === "presence") return undefined;
  const whole = listing ? listing.indiscriminate : !tree?.skips?.length;
  if (access === "delete") return whole && manner !== "rmdir" && isVital(location.real, place) ? "wipe" : undefined;
  if (manner === "attributes") {
    const everything = whole && (listing ?? tree) && place.parent(location.real) === location.real;
    return everything ? "root-modes" : undefined;
  }
  return ruinByWriting(location);
}

function ruinByWriting({ real, aliases }: Location): Ruin | undefined {
  if (real === "/proc/sysrq-trigger") return "shutdown";
  return [real, ...aliases].some((path) => DISK.test(path)) ? "disk" : undefined;
}

const vitalFolders = new WeakMap<Place, readonly string[]>();

/** The root, a system folder, or a folder that holds the home folder. */
function isVital(real: string, place: Place): boolean {
  if (!isKnown(real)) return false;
  let folders = vitalFolders.get(place);
  if (!folders) {
    const named = [place.home, ...SYSTEM_FOLDERS.filter((folder) => place.notation.root(folder))];
    folders = [...new Set([...named, ...named.map((folder) => place.real(folder))])];
    vitalFolders.set(place, folders);
  }
  return folders.some((folder) => place.contains(real, folder)) || place.parent(real) === real;
}
