import type { Disk, EntryKind } from "./disk.ts";
import { joinPath, type Notation, parentOf } from "./notation.ts";

const MAX_LINKS = 40;

interface Resolved {
  readonly real: string;
  readonly exists: boolean;
}

const isWithin = (folder: string, path: string): boolean =>
  folder !== "" && (path[folder.length] ?? "/") === "/" && path.startsWith(folder);

/** Resolves absolute paths as the kernel would, through dangling links and folders that do not exist yet. */
export class Resolver {
  readonly #disk: Disk;
  readonly #notation: Notation;
  readonly #cwd: string;
  readonly #kinds = new Map<string, EntryKind | "absent">();
  readonly #resolved = new Map<string, Resolved>();
  readonly #expectedLinks = new Map<string, string>();
  #realCwd: string | undefined;

  constructor(disk: Disk, notation: Notation, cwd: string) {
    this.#disk = disk;
    this.#notation = notation;
    this.#cwd = cwd;
  }

  real(path: string): string {
    return (this.#resolved.get(path) ?? this.#remember(path, this.#resolveFromParent(path) ?? this.#walk(path))).real;
  }

  /** What is at a real path, without following a link there. */
  kind(real: string): EntryKind | undefined {
    let kind = this.#kinds.get(real);
    if (!kind) {
      kind = this.#containsProject(real) ? "folder" : (this.#disk.kind(real) ?? "absent");
      this.#kinds.set(real, kind);
    }
    return kind === "absent" ? undefined : kind;
  }

  linkTarget(real: string): string | undefined {
    if (this.kind(real) !== "link") return undefined;
    const target = this.#expectedLinks.get(real) ?? this.#disk.linkTarget(real);
    return target && this.#notation.standard(target);
  }

  addPendingLink(real: string, target: string): void {
    this.#kinds.set(real, "link");
    this.#expectedLinks.set(real, target);
    this.#resolved.clear();
  }

  #remember(path: string, resolved: Resolved): Resolved {
    this.#resolved.set(path, resolved);
    return resolved;
  }

  /** A shortcut for the usual case: the last name is not a link, and its folder has been resolved before. */
  #resolveFromParent(path: string): Resolved | undefined {
    const cut = path.lastIndexOf("/");
    const name = path.slice(cut + 1);
    if (cut <= this.#notation.root(path).length || path === this.#cwd || /^\.{0,2}$/.test(name)) return undefined;
    const start = path.slice(0, cut);
    const folder = this.#resolved.get(start) ?? this.#remember(start, this.#walk(start));
    const real = joinPath(folder.real, name);
    if (!folder.exists) this.#kinds.set(real, this.#kinds.get(real) ?? "absent");
    const kind = folder.exists ? this.kind(real) : undefined;
    if (kind === "link") return undefined;
    return kind ? { real: this.#inTrueCase(real), exists: true } : { real, exists: false };
  }

  #walk(path: string): Resolved {
    if (this.#containsProject(path)) return { real: path, exists: true };
    const project = isWithin(this.#cwd, path) ? this.#realProject() : undefined;
    let reached = project || this.#notation.root(path);
    const start = project ? this.#cwd : reached;
    const remaining = path.slice(start.length).split("/").reverse();
    const missing: string[] = [];
    let links = 0;
    for (let name = remaining.pop(); name !== undefined; name = remaining.pop()) {
      const step = this.#step(reached, missing, name);
      const target = step !== reached && links < MAX_LINKS ? this.linkTarget(step) : undefined;
      if (target === undefined) {
        reached = step;
        continue;
      }
      links++;
      const root = this.#notation.root(target);
      reached = root || reached;
      remaining.push(...target.slice(root.length).split("/").reverse());
    }
    const existing = this.#inTrueCase(reached);
    return { real: missing.length ? joinPath(existing, missing.join("/")) : existing, exists: !missing.length };
  }

  /** Goes on by one name. From the first name that does not exist, names are collected in `missing` instead. */
  #step(reached: string, missing: string[], name: string): string {
    if (name === "" || name === ".") return reached;
    if (name === "..") return missing.pop() === undefined ? parentOf(reached, this.#notation) : reached;
    const next = missing.length ? undefined : joinPath(reached, name);
    if (next && this.kind(next)) return next;
    missing.push(name);
    return reached;
  }

  /** Resolves the working folder in one call, and not name by name. It is the empty string if the folder is gone. */
  #realProject(): string {
    this.#realCwd ??= this.#notation.standard(this.#disk.real(this.#cwd) ?? "");
    return this.#realCwd;
  }

  #containsProject(real: string): boolean {
    return isWithin(real, this.#realProject());
  }

  #inTrueCase(real: string): string {
    return this.#notation.standard(this.#disk.trueCase(real));
  }
}
