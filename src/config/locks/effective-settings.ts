import { KEEP_ALL_LOGS, LOG_LIMITS, LOG_SWITCHES, mergeSettings, type Settings } from "../settings.ts";
import { isTrusted, type TierSnapshot } from "../tier-watcher.ts";
import { RUN_TIER } from "../tiers.ts";
import type { Lock } from "./lock.ts";

/** The settings that no other file can change, each with the lock that decides it. */
export type LockedSettings = ReadonlyMap<keyof Settings, { readonly lock: Lock; readonly value: unknown }>;

/** These let calls through that no rule allows. So a broken file turns them off, and so may an untrusted one. */
const PERMISSIVE_SETTINGS = ["yoloMode", "sandbox"] as const;

export interface EffectiveSettings {
  readonly settings: Settings;
  readonly lockedSettings: LockedSettings;
  /** Only a lock keeps the sandbox on, in a broken config or an untrusted project. So it answers no ask. */
  readonly onlyConfines: boolean;
}

/** Those of a run's policy only fill in what the user has not set. */
export function effectiveSettings(
  snapshots: readonly TierSnapshot[],
  legacy: readonly Settings[],
  locks: readonly Lock[],
): EffectiveSettings {
  const isDefault = ({ tier }: TierSnapshot): boolean => Boolean(tier.isAdmins) || tier === RUN_TIER;
  const of = (some: TierSnapshot[]): Settings[] => some.map(({ trusted }) => trusted.settings);
  const own = snapshots.filter((one) => !isDefault(one));
  const settings = mergeSettings([...of(snapshots.filter(isDefault)), ...legacy, ...of(own)]);
  const isBroken = snapshots.some(({ current }) => current.broken);
  const switchesOff = (name: keyof Settings) => (one: TierSnapshot) =>
    (!isTrusted(one) || (one.tier === RUN_TIER && name === "yoloMode")) && one.current.settings[name] === false;
  for (const name of PERMISSIVE_SETTINGS) if (isBroken || snapshots.some(switchesOff(name))) settings[name] = false;

  const lockedSettings = lockedSettingsOf(locks);
  const sandboxLock = sandboxLockOf({ lockedSettings });
  const onlyConfines = sandboxLock !== undefined && !settings.sandbox && (isBroken || Boolean(sandboxLock.untrusted));
  for (const [name, { value }] of lockedSettings) Object.assign(settings, { [name]: value });
  return { settings: isBroken ? { ...settings, ...KEEP_ALL_LOGS } : settings, lockedSettings, onlyConfines };
}

/** Of several locks, the first one that holds a setting decides it. */
function lockedSettingsOf(locks: readonly Lock[]): LockedSettings {
  return new Map(
    locks
      .toReversed()
      .flatMap((lock) =>
        Object.entries(heldBy(lock)).map(([name, value]) => [name as keyof Settings, { lock, value }] as const),
      ),
  );
}

/**
 * A log that must be written is no use if another file can make it tiny. So its limits are held too, stated or not. An
 * untrusted lock can have more logged, but cannot switch the log off or shorten it.
 */
function heldBy({ settings, untrusted }: Lock): Settings {
  const stated = (names: readonly (keyof Settings)[]): (keyof Settings)[] => names.filter((name) => name in settings);
  const mustBeWritten = settings.permissionReviewLog ?? settings.logAllowed;
  const ofLog = untrusted
    ? stated(["logAllowed"]).filter((name) => settings[name])
    : [...stated(LOG_SWITCHES), ...(mustBeWritten ? LOG_LIMITS : stated(LOG_LIMITS))];
  return {
    ...(settings.yoloMode === false && { yoloMode: false }),
    ...(settings.sandbox && { sandbox: true }),
    ...(mustBeWritten && { permissionReviewLog: true }),
    ...Object.fromEntries(ofLog.map((name) => [name, settings[name]])),
  };
}

export const sandboxLockOf = ({ lockedSettings }: Pick<EffectiveSettings, "lockedSettings">): Lock | undefined =>
  lockedSettings.get("sandbox")?.lock;

/** It completes "The setting does not apply here, because …". */
export function whyOverridden(locked: LockedSettings, name: keyof Settings): string {
  const file = locked.get(name)?.lock.file;
  return file ? `${file} locks it` : "the project's config sets it, or a config is broken";
}
