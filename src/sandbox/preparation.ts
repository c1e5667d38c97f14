import path from "node:path";
import type { Effect } from "../effects/effect.ts";
import type { ConfinedLine } from "../engine/confined-line.ts";
import { privateRegistryOf } from "../network/private-registries.ts";
import type { Registries } from "../network/registries.ts";
import { fileNameFor } from "../text/digest.ts";
import type { Confinement } from "./bubblewrap.ts";
import { environmentFor, prepareCache } from "./environment.ts";
import { installGuards } from "./packages/install-guards.ts";
import { packageManagerVariables, visibleSettings } from "./packages/settings.ts";
import { storeMounts } from "./packages/stores.ts";
import { needsStubFile } from "./plan/obstacles.ts";
import type { Plan } from "./plan/plan.ts";
import type { Journal } from "./review/journal.ts";
import { stubFoldersOf } from "./stubs.ts";

interface Circumstances {
  /** Those that the command would have outside. */
  readonly variables: NodeJS.ProcessEnv;
  readonly registries: Registries;
  readonly hasNetwork: boolean;
}

/** Creates what a command needs on the disk, and adds it to the plan. */
export function prepare(plan: Plan, line: ConfinedLine, journal: Journal, given: Circumstances): Confinement {
  const { variables: inherited, registries, hasNetwork } = given;
  const { paths, accessMap, dataFolder } = plan;
  const cache = path.join(dataFolder, "caches", fileNameFor(paths.realCwd));
  prepareCache(cache, paths.home);
  accessMap.set({ path: cache, access: "write", isFolder: true });
  addStubs(plan, line, journal);
  const settings = visibleSettings(plan, inherited);
  for (const mount of settings.mounts) accessMap.set(mount);
  const stores = hasNetwork ? storeMounts(line.effects, { ...given, plan }) : undefined;
  for (const mount of [...(stores?.values() ?? [])].flat()) accessMap.set(mount);
  const pnpmStore = stores?.get("pnpm")?.[0]?.path;
  const mayInstall = (manager: "npm" | "pnpm"): boolean =>
    hasNetwork && !privateRegistryOf(manager, line.command, registries, paths);
  // `which npm` should tell the truth.
  const guards = line.runsCode ? installGuards(plan, inherited, mayInstall, pnpmStore) : undefined;
  if (guards) accessMap.set({ path: guards, access: "read", isFolder: true });
  const canUseTemp = accessMap.accessAt(paths.real(paths.absolute(inherited.TMPDIR || "/tmp"))) === "write";
  const environment = {
    ...environmentFor(inherited, cache, canUseTemp, settings.variables),
    ...packageManagerVariables(hasNetwork, pnpmStore),
    ...(line.effects.some(runsUvTool) && { UV_TOOL_DIR: path.join(cache, "uv-tools") }),
    ...(guards && { PATH: `${guards}:${inherited.PATH}` }),
  };
  return { ...accessMap.toMounts(), cwd: paths.realCwd, environment };
}

/** It must be able to write to the folder of tools. Other lines keep the user's, so that they find those tools. */
const runsUvTool = (effect: Effect): boolean =>
  effect.kind === "run" && effect.canonicalForms.some((form) => /^(?:uvx|uv tool (?:run|uvx)) /.test(form));

/** A line without code gets no stub folders, so that `ls -a` tells the truth. */
function addStubs(plan: Plan, line: ConfinedLine, journal: Journal): void {
  const { accessMap, openings, paths } = plan;
  // One that exists may be the stub of another session.
  const isWanted = (folder: string): boolean =>
    accessMap.accessAt(folder) === "write" || paths.kind(folder) === "folder";
  const wanted = line.runsCode ? stubFoldersOf(plan).filter(isWanted) : [];
  for (const folder of journal.createStubs(wanted, "folder")) {
    accessMap.add({ path: folder, access: "read", isFolder: true });
    accessMap.protectedPaths.set(folder, { runsLater: true });
  }
  const files = openings.flatMap(({ file }) => (needsStubFile(file, line, plan) ? file.location.real : []));
  for (const file of journal.createStubs(files, "file"))
    accessMap.set({ path: file, access: "write", isFolder: false });
}
