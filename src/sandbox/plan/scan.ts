import fs from "node:fs";
import { kindOf } from "../../paths/disk.ts";
import { baseName, joinPath } from "../../paths/notation.ts";
import { HOST_FOLDERS } from "../../policy/self-protection.ts";
import { type AccessLevel, AccessMap, type Mount } from "./access-map.ts";
import { withDotGit } from "./git.ts";
import type { AccessLookup, PathAccess } from "./path-access.ts";
import { type Area, isVirtual, OTHER, PROJECT, TEMP } from "./roots.ts";
import { type Candidate, type ScanInputs, searchRoot } from "./search.ts";

/** A folder outside the project is hidden whole if more of its entries than this need mounts of their own. */
const MAX_MOUNTS_PER_FOLDER = 20;
/** A denied folder of the project is hidden whole if it has more entries than this. */
const MAX_HIDDEN_ONE_BY_ONE = 20;

/**
 * Finds the access to every path, and throws if the project cannot be searched. After a command, pass its map as
 * `before`. The scan then reads the disk afresh, and covers only what that command could write.
 */
export const scan = (inputs: ScanInputs, before?: AccessMap): AccessMap => new Scanner(inputs, before).run();

class Scanner {
  readonly #inputs: ScanInputs;
  readonly #before: AccessMap | undefined;
  readonly #map = new AccessMap();
  /** These are applied last, so that they override whatever is found at or beneath their paths. */
  readonly #restrictions: Mount[] = [];
  readonly #hiddenProjectFolders: string[] = [];

  constructor(inputs: ScanInputs, before: AccessMap | undefined) {
    this.#inputs = inputs;
    this.#before = before;
  }

  run(): AccessMap {
    const { roots, paths, accessOf } = this.#inputs;
    const toScan = this.#before?.filterWritableWithin(roots.all) ?? roots.all;
    for (const real of toScan.sort((one, other) => one.length - other.length)) {
      const kind = this.#before ? paths.disk.kind(real) : paths.kind(real);
      if (kind !== "folder") this.#map.completeRoots.add(real);
      if (kind === "folder" && real !== "/") this.#addRoot(real, roots.areaOf(real));
      else if (kind && kind !== "folder") this.#addCandidate({ real, kind }, roots.areaOf(real));
    }
    for (const mount of this.#hiddenProjectFolders.flatMap((folder) => hideFileByFile(folder, accessOf)))
      this.#map.set(mount);
    for (const mount of this.#restrictions) this.#map.restrict(mount);
    return this.#map;
  }

  #addRoot(root: string, area: Area): void {
    const access = this.#checkPath(root, true, area);
    const result = access === "none" ? undefined : searchRoot(root, area, this.#inputs, this.#before);
    const candidates = result?.candidates ?? [];
    const hidden = result ? this.#crowdedFolders(root, candidates, area) : [root];
    if (result?.isComplete) this.#map.completeRoots.add(root);
    this.#map.add({ path: root, access, isFolder: true });
    for (const path of hidden) this.#map.add({ path, access: "none", isFolder: true });
    for (const candidate of candidates)
      if (!hidden.some((folder) => candidate.real.startsWith(`${folder}/`))) this.#addCandidate(candidate, area);
  }

  /** The folders that no rule names and that need too many mounts: the root itself, or those directly in `/tmp`. */
  #crowdedFolders(root: string, candidates: readonly Candidate[], area: Area): string[] {
    if (this.#before || candidates.length <= MAX_MOUNTS_PER_FOLDER || (area !== OTHER && area !== TEMP)) return [];
    const { accessOf } = this.#inputs;
    const counts = new Map<string, number>();
    for (const { real, kind } of candidates) {
      const end = area === OTHER ? root.length : real.indexOf("/", root.length + 1);
      const needsMount = accessOf(real, kind === "folder", area).access !== accessOf(root, true, area).access;
      if (needsMount && end > 0) counts.set(real.slice(0, end), (counts.get(real.slice(0, end)) ?? 0) + 1);
    }
    return [...counts].filter(([, count]) => count > MAX_MOUNTS_PER_FOLDER).map(([folder]) => folder);
  }

  #addCandidate({ real, kind }: Candidate, area: Area): void {
    const isFolder = kind !== "file";
    if (kind === "link") this.#addLink(real, area);
    else if (kind === "unsearchable") this.#addUnsearchable(real, area);
    else if (isFolder || !isGitsOwnHead(withDotGit(this.#inputs.git, real)))
      this.#map.add({ path: real, access: this.#checkPath(real, isFolder, area), isFolder });
  }

  /** Hides the folder, because the command could `chmod` it if it is writable, or else may know the names in it. */
  #addUnsearchable(real: string, { ifLarger }: Area): void {
    const stats = fs.lstatSync(real, { throwIfNoEntry: false });
    const canChmod = (this.#before ?? this.#map).accessAt(real) === "write" && stats?.uid === process.getuid?.();
    if (canChmod) this.#map.protectedPaths.set(real, { runsLater: true, isLocked: true });
    if (stats && (canChmod || ifLarger !== "show")) this.#map.add({ path: real, access: "none", isFolder: true });
  }

  /** Returns the access to a path, and records what else follows from the policy's answer. */
  #checkPath(real: string, isFolder: boolean, area: Area): AccessLevel {
    const { paths, accessOf } = this.#inputs;
    const { access, isProtected, runsLater } = accessOf(real, isFolder, area);
    if (isProtected) this.#map.protectedPaths.set(real, { runsLater });
    const isProjectSubfolder = isFolder && area === PROJECT && !paths.contains(real, paths.realCwd);
    if (isProjectSubfolder && access === "none" && !this.#before) this.#hiddenProjectFolders.push(real);
    // All of a host's folder is read-only, so that nothing can be added that the host would run.
    if (isProjectSubfolder && isHostFolder(real)) {
      this.#restrictions.push({ path: real, access: "read", isFolder });
      this.#map.protectedPaths.set(real, { runsLater: true });
    }
    return access;
  }

  /** Ask and deny rules also match a link's own name. They then restrict its target and the entries in that. */
  #addLink(link: string, area: Area): void {
    const { paths, nameFilter, listings } = this.#inputs;
    const real = paths.disk.real(link);
    const names = (real && listings.list(real)?.names) || [];
    const inside = names
      .map((name) => `${link}/${name}`)
      .filter((path) => nameFilter.passesPath([path], baseName(path)));
    const all = [link, ...inside].map((path) => this.#restrictTarget(path, area));
    const runsLater = isHostFolder(link) || all.some((one) => one.runsLater);
    if (runsLater || all.some((one) => one.isProtected))
      this.#map.protectedPaths.set(link, { runsLater, link: paths.disk.linkTarget(link) });
  }

  /** Restricts where `alias` leads, unless it just has its folder's access. Returns the access to `alias`. */
  #restrictTarget(alias: string, area: Area): PathAccess {
    const { paths, accessOf } = this.#inputs;
    const real = paths.disk.real(alias);
    const isFolder = real !== undefined && paths.disk.kind(real) === "folder";
    const inherited = accessOf(paths.parent(alias), true, area);
    const own = accessOf(alias, isFolder, area);
    const access = own.access === "write" && isHostFolder(alias) ? "read" : own.access;
    if (real && real !== "/" && !isVirtual(real) && access !== inherited.access)
      this.#restrictions.push({ path: real, access, isFolder });
    return own;
  }
}

/** A `HEAD` is in `@runs-later` because it turns its folder into a repository. But git has to write its own. */
const isGitsOwnHead = (real: string): boolean => real.endsWith("/HEAD") && real.includes("/.git/");

const isHostFolder = (path: string): boolean => HOST_FOLDERS.includes(baseName(path));

/**
 * Tools such as pytest stop at a folder that cannot be listed. So a denied folder of the project stays listable, with
 * its files hidden, if it is small and no rule names the folder itself. Returns no mounts if it must be hidden whole.
 */
function hideFileByFile(root: string, accessOf: AccessLookup): Mount[] {
  if (accessOf(root, false, PROJECT).access === "none") return [];
  const mountOf = (path: string): Mount[] => {
    const kind = kindOf(fs.lstatSync(path));
    const access = kind === "file" ? accessOf(path, false, PROJECT).access : "read";
    return kind === "link" ? [] : [{ path, access, isFolder: kind === "folder" }];
  };
  const mounts: Mount[] = [{ path: root, access: "read", isFolder: true }];
  try {
    for (const { path, isFolder } of mounts) {
      const names = isFolder ? fs.readdirSync(path) : [];
      if (mounts.length + names.length > MAX_HIDDEN_ONE_BY_ONE + 1) return [];
      mounts.push(...names.flatMap((name) => mountOf(joinPath(path, name))));
    }
    return mounts;
  } catch {
    return [];
  }
}
