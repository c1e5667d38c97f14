import type { Confinement, Level, Zone } from "./backend.ts";

const STRICTNESS: readonly Level[] = ["write", "read", "none"];

/** The access to every path of the machine at one moment. */
export class Layout {
  /** The entries that the policy would not let a command make, each with what it holds if it is a link. */
  readonly locked = new Map<string, string | undefined>();
  /** The roots of which all is known: they were searched to the end, or are no folder. */
  readonly known = new Set<string>();
  readonly #zones = new Map<string, Zone>();

  /** Where two zones have one path, the stricter holds. */
  add(zone: Zone): void {
    const known = this.#zones.get(zone.path);
    if (!known || isStricter(zone.access, known.access)) this.#zones.set(zone.path, zone);
  }

  /** Gives a path, and all beneath it, no more than this access. */
  limit(zone: Zone): void {
    for (const inner of this.#zones.values())
      if (inner.path.startsWith(`${zone.path}/`)) this.add({ ...inner, access: zone.access });
    if (isStricter(zone.access, this.accessAt(zone.path))) this.add(zone);
  }

  set(zone: Zone): void {
    this.#zones.set(zone.path, zone);
  }

  accessAt(real: string): Level {
    return this.#around(real)?.access ?? "read";
  }

  get mounts(): Pick<Confinement, "zones" | "pinned"> {
    const zones = [...this.#zones.values()]
      .filter(({ path, access }) => access !== this.accessAt(above(path)))
      .sort((one, other) => (one.path < other.path ? -1 : 1));
    const mounted = new Set(zones.map(({ path }) => path));
    const links = [...this.locked].filter(([, target]) => target !== undefined).map(([link]) => link);
    const pinned = new Set<string>();
    for (const start of [...mounted, ...links]) {
      for (let folder = above(start); this.accessAt(folder) === "write"; folder = above(folder))
        if (!mounted.has(folder)) pinned.add(folder);
    }
    return { zones, pinned: [...pinned].sort() };
  }

  /** Whether anything at or beneath a path can be written. */
  letsWriteWithin(): (real: string) => boolean {
    const holders = new Set<string>();
    for (const { path, access } of this.#zones.values())
      for (let folder = path; access === "write" && folder; folder = above(folder)) holders.add(folder);
    return (real) => holders.has(real) || this.accessAt(real) === "write";
  }

  #around(real: string): Zone | undefined {
    let paths = real;
    while (paths && !this.#zones.has(paths)) paths = above(paths);
    return this.#zones.get(paths);
  }
}

/** The root is the empty text. */
const above = (path: string): string => path.slice(0, path.lastIndexOf("/"));

const isStricter = (one: Level, other: Level): boolean => STRICTNESS.indexOf(one) > STRICTNESS.indexOf(other);
