/**
 * pnpm, Go and Cargo keep their downloads in a folder whose path ends up in what they build. So the project's own copy
 * of such a store is mounted over the user's, and a build in the sandbox does not undo one outside.
 */
import fs from "node:fs";
import path from "node:path";
import type { Effect, PackageManager } from "../../effects/effect.ts";
import type { Registries } from "../../network/registries.ts";
import { succeeds } from "../../paths/disk.ts";
import { baseName } from "../../paths/notation.ts";
import { fileNameFor } from "../../text/digest.ts";
import type { Mount } from "../plan/access-map.ts";
import type { Plan } from "../plan/plan.ts";

const MAX_MANIFEST_BYTES = 4 * 1024 * 1024;

interface Facts {
  readonly plan: Plan;
  readonly variables: NodeJS.ProcessEnv;
  readonly registries: Registries;
}

interface Store {
  readonly manager: PackageManager;
  /** The file by which a project shows that it uses this manager. */
  readonly manifest: string;
  /** Builds read from it. So the user's serves, read-only, until the project has something to download. */
  readonly servesBuilds: boolean;
  /** The user's folders. The first holds the packages. */
  folders(facts: Facts): string[];
}

const settingOf = ({ registries }: Facts, manager: PackageManager, key: RegExp): string | undefined =>
  registries.settingsOf(manager).find((setting) => key.test(setting.key))?.value;

/** pnpm refuses to go on with packages that have come from another store. */
function pnpmStore(facts: Facts): string {
  const { paths, git } = facts.plan;
  const { PNPM_HOME, XDG_DATA_HOME = `${paths.home}/.local/share` } = facts.variables;
  const record = paths.disk.readBytes(`${git.top}/node_modules/.modules.yaml`, MAX_MANIFEST_BYTES)?.toString() ?? "";
  const inUse = /storeDir"?: "?(\/.*store)\/v\d+"?,?$/m.exec(record)?.[1];
  if (inUse && paths.kind(inUse) === "folder") return inUse;
  const configured = settingOf(facts, "pnpm", /^store-?dir$/)?.replace(/^~/, () => paths.home);
  return configured ?? `${PNPM_HOME || `${XDG_DATA_HOME}/pnpm`}/store`;
}

function goFolders(facts: Facts): string[] {
  const setting = (name: string): string | undefined =>
    facts.variables[name] || settingOf(facts, "go", new RegExp(`^${name}$`, "i"));
  const [top] = (setting("GOPATH") ?? `${facts.plan.paths.home}/go`).split(":");
  return [setting("GOMODCACHE") ?? `${top}/pkg/mod`, `${top}/pkg/sumdb`];
}

const cargoFolders = ({ variables, plan }: Facts): string[] =>
  ["registry", "git"].map((name) => `${variables.CARGO_HOME || `${plan.paths.home}/.cargo`}/${name}`);

const STORES: readonly Store[] = [
  { manager: "pnpm", manifest: "pnpm-lock.yaml", servesBuilds: false, folders: (facts) => [pnpmStore(facts)] },
  { manager: "go", manifest: "go.mod", servesBuilds: true, folders: goFolders },
  { manager: "cargo", manifest: "Cargo.toml", servesBuilds: true, folders: cargoFolders },
];

/** It lies beside the project's cache and not in it, where a command could replace it with a link to anything. */
const ownCopyOf = ({ dataFolder, paths }: Plan, { manager }: Store, index = 0): string =>
  path.join(dataFolder, "caches", `${fileNameFor(paths.realCwd)}-${manager}`, `${index}`);

const usersFolders = (store: Store, facts: Facts): string[] =>
  store
    .folders(facts)
    .filter(path.isAbsolute)
    .map((folder) => facts.plan.paths.real(folder));

/** By package manager. A store that the rules let commands write stays the user's. */
export function storeMounts(effects: readonly Effect[], facts: Facts): Map<PackageManager, Mount[]> {
  const { plan } = facts;
  const mounts = STORES.filter((store) => usesOwnCopy(store, effects, facts)).map((store) => {
    const own = usersFolders(store, facts).flatMap((real, index): Mount[] => {
      const source = ownCopyOf(plan, store, index);
      const create = (): void => {
        for (const folder of [source, real]) fs.mkdirSync(folder, { recursive: true });
      };
      const isNeeded = plan.accessMap.accessAt(real) !== "write" && !plan.paths.contains(real, plan.paths.realCwd);
      return isNeeded && succeeds(create) ? [{ path: real, access: "write", isFolder: true, source }] : [];
    });
    return [store.manager, own] as const;
  });
  return new Map(mounts);
}

function usesOwnCopy(store: Store, effects: readonly Effect[], facts: Facts): boolean {
  const { paths, git } = facts.plan;
  if (fs.existsSync(ownCopyOf(facts.plan, store))) return true;
  const runs = effects.flatMap((one) =>
    one.kind === "run" && baseName(one.words[0] ?? "") === store.manager ? one : [],
  );
  const isUsed = runs.length > 0 || [paths.realCwd, git.top].some((top) => paths.kind(`${top}/${store.manifest}`));
  if (!isUsed || !store.servesBuilds) return isUsed;
  const [packages = ""] = usersFolders(store, facts);
  return runs.some(({ traits }) => traits.has("network")) || !paths.entries(packages).length;
}

/** After a failure to write to the user's store, gives the project its own. Returns the manager, if it did. */
export function adoptStore(output: string, facts: Facts): PackageManager | undefined {
  if (!/read-only file system/i.test(output)) return undefined;
  const store = STORES.find(
    (one) => !fs.existsSync(ownCopyOf(facts.plan, one)) && one.folders(facts).some((folder) => output.includes(folder)),
  );
  return store && succeeds(() => fs.mkdirSync(ownCopyOf(facts.plan, store), { recursive: true }))
    ? store.manager
    : undefined;
}
