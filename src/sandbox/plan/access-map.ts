export type AccessLevel = "none" | "read" | "write";

/** A real path with its access, which also applies to everything beneath it that has no mount of its own. */
export interface Mount {
  readonly path: string;
  readonly access: AccessLevel;
  readonly isFolder: boolean;
  /** Another file that is shown in its place. */
  readonly source?: string;
}

/** Whether it shows something other than what is at its path. */
export const isCover = ({ access, source }: Mount): boolean => access === "none" || source !== undefined;

/** Why a command may not write a path. */
export interface Protection {
  /** It could run later or steer the gate. */
  readonly runsLater: boolean;
  /** Its target, if it is a link. */
  readonly link?: string;
  /** It is a folder of the user's that cannot be listed. */
  readonly isLocked?: boolean;
}

export interface MountTable {
  /** Outer paths come first. Whatever is under none of them is read-only. */
  readonly mounts: readonly Mount[];
  /** Writable folders that must not be renamed, or the rules would no longer match the restricted paths in them. */
  readonly pinnedFolders: readonly string[];
}

/** Each mount delays the start of a command by half a millisecond, and by more when there are many. */
const MAX_MOUNTS = 500;
const STRICTNESS: readonly AccessLevel[] = ["write", "read", "none"];

/** The access to every path of the machine at one moment. */
export class AccessMap {
  /** The existing paths that a command would not be allowed to create. */
  readonly protectedPaths = new Map<string, Protection>();
  /** The roots that were searched to the end, or are not folders. Only there can a later scan tell what is new. */
  readonly completeRoots = new Set<string>();
  readonly #mounts = new Map<string, Mount>();

  static of(mounts: readonly Mount[], completeRoots: readonly string[]): AccessMap {
    const map = new AccessMap();
    for (const mount of mounts) map.set(mount);
    for (const root of completeRoots) map.completeRoots.add(root);
    return map;
  }

  get hiddenPaths(): string[] {
    return [...this.#mounts.values()].filter(({ access }) => access === "none").map(({ path }) => path);
  }

  /** Whether anything beneath a folder has another access than the folder, or is a link that holds it in place. */
  variesIn(folder: string): boolean {
    const access = this.accessAt(folder);
    const isBeneath = (path: string): boolean => path.startsWith(`${folder}/`);
    return (
      [...this.#mounts.values()].some((mount) => mount.access !== access && isBeneath(mount.path)) ||
      [...this.protectedPaths].some(([path, { link }]) => link !== undefined && isBeneath(path))
    );
  }

  /** If the path already has a mount, the stricter one wins. */
  add(mount: Mount): void {
    const existing = this.#mounts.get(mount.path);
    if (!existing || isStricter(mount.access, existing.access)) this.set(mount);
  }

  /** Gives a path, and everything beneath it, no more than this access. */
  restrict(mount: Mount): void {
    for (const inner of this.#mounts.values())
      if (inner.path.startsWith(`${mount.path}/`)) this.add({ ...inner, access: mount.access });
    if (isStricter(mount.access, this.accessAt(mount.path))) this.add(mount);
  }

  set(mount: Mount): void {
    this.#mounts.set(mount.path, mount);
  }

  accessAt(real: string): AccessLevel {
    let path = real;
    while (path && !this.#mounts.has(path)) path = parentOf(path);
    return this.#mounts.get(path)?.access ?? "read";
  }

  /** Leaves out the paths that have the same access as their parent. Throws if there are still too many. */
  toMounts(): MountTable {
    const mounts = [...this.#mounts.values()]
      .filter(({ path, access, source }) => source || access !== this.accessAt(parentOf(path)))
      .sort((one, other) => (one.path < other.path ? -1 : 1));
    const mounted = new Set(mounts.map(({ path }) => path));
    const links = [...this.protectedPaths].filter(([, { link }]) => link !== undefined).map(([path]) => path);
    const pinned = new Set<string>();
    for (const start of [...mounted, ...links]) {
      for (let folder = parentOf(start); this.accessAt(folder) === "write"; folder = parentOf(folder))
        if (!mounted.has(folder)) pinned.add(folder);
    }
    if (mounts.length + pinned.size <= MAX_MOUNTS) return { mounts, pinnedFolders: [...pinned].sort() };
    // The path in the middle is likely to be in the folder that has the most.
    const example = mounts[mounts.length >> 1]?.path;
    throw new Error(`the rules set more than ${MAX_MOUNTS} files and folders apart, such as ${example}`);
  }

  /** Keeps the paths that are writable or have something writable beneath them. */
  filterWritableWithin(reals: readonly string[]): string[] {
    const ancestors = new Set<string>();
    for (const { path, access } of this.#mounts.values())
      for (let folder = path; access === "write" && folder; folder = parentOf(folder)) ancestors.add(folder);
    return reals.filter((real) => ancestors.has(real) || this.accessAt(real) === "write");
  }
}

/** The parent of `/usr` is the empty string. */
const parentOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));

const isStricter = (a: AccessLevel, b: AccessLevel): boolean => STRICTNESS.indexOf(a) > STRICTNESS.indexOf(b);
