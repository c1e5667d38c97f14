import { KEEP_ALL_LOGS, LOG_LIMITS, LOG_SWITCHES, mergeSettings, type Settings } from "../settings.ts";
import { isTrusted, type TierSnapshot } from "../tier-watcher.ts";
import { RUN_TIER } from "../tiers.ts";
import type { Lock } from "./lock.ts";

/** The settings that no other file can change, each with the lock that decides it. */
export type LockedSettings = ReadonlyMap<keyof Settings, { readonly lock: Lock; readonly value: unknown }>;

/** These let calls through that no rule allows. So a broken file turns them off, and so may an untrusted one. */
const PERMISSIVE_SETTINGS = ["yoloMode", "sandbox"] as const;

/** The settings that apply. Those of a run's policy only fill in what the user has not set. */
export function settingsOf(
  snapshots: readonly TierSnapshot[],
  legacy: readonly Settings[],
  locked: LockedSettings,
): Settings {
  const of = (test: (tier: TierSnapshot["tier"]) => unknown): Settings[] =>
    snapshots.filter(({ tier }) => test(tier)).map(({ trusted }) => trusted.settings);
  const defaults = of((tier) => tier.isAdmins || tier === RUN_TIER);
  const settings = mergeSettings([...defaults, ...legacy, ...of((tier) => !tier.isAdmins && tier !== RUN_TIER)]);
  const switchesOff = (name: keyof Settings) => (one: TierSnapshot) =>
    (!isTrusted(one) || (one.tier === RUN_TIER && name === "yoloMode")) && one.current.settings[name] === false;
  for (const name of PERMISSIVE_SETTINGS) if (snapshots.some(switchesOff(name))) settings[name] = false;
  for (const [name, { value }] of locked) Object.assign(settings, { [name]: value });
  if (!snapshots.some(({ current }) => current.broken)) return settings;
  return { ...settings, ...KEEP_ALL_LOGS, yoloMode: false, sandbox: false };
}

/** Of several locks, the first one that holds a setting decides it. */
export function lockedSettingsOf(locks: readonly Lock[]): LockedSettings {
  return new Map(
    locks
      .toReversed()
      .flatMap((lock) =>
        Object.entries(heldBy(lock.settings)).map(
          ([name, value]) => [name as keyof Settings, { lock, value }] as const,
        ),
      ),
  );
}

/** A log that must be written is no use if another file can make it tiny. So its limits are held too, stated or not. */
function heldBy(settings: Settings): Settings {
  const stated = (names: readonly (keyof Settings)[]): (keyof Settings)[] => names.filter((name) => name in settings);
  const mustBeWritten = settings.permissionReviewLog ?? settings.logAllowed;
  const limits = mustBeWritten ? LOG_LIMITS : stated(LOG_LIMITS);
  return {
    ...(settings.yoloMode === false && { yoloMode: false }),
    ...(settings.sandbox && { sandbox: true }),
    ...(mustBeWritten && { permissionReviewLog: true }),
    ...Object.fromEntries([...stated(LOG_SWITCHES), ...limits].map((name) => [name, settings[name]])),
  };
}

/** It completes "The setting does not apply here, because …". */
export function whyOverridden(locked: LockedSettings, name: keyof Settings): string {
  const file = locked.get(name)?.lock.file;
  return file ? `${file} locks it` : "the project's config sets it, or a config is broken";
}
