import fs from "node:fs";
import { baseName } from "../paths/notation.ts";
import { HOST_FOLDERS } from "../policy/own-files.ts";
import type { Level, Zone } from "./backend.ts";
import { type Ground, isVirtual, OTHER, PROJECT } from "./grounds.ts";
import { Layout } from "./layout.ts";
import { type Diligence, type Find, Search } from "./search.ts";
import type { Terms } from "./terms.ts";

/** Hiding a folder that nothing names is quicker than setting more of its files apart. */
const MAX_SET_APART = 20;

/** A `HEAD` runs later because it makes a repository of its folder. Git has to write its own. */
const isGitsHead = (real: string): boolean => real.endsWith("/HEAD") && real.includes("/.git/");

const isHostFolder = (path: string): boolean => HOST_FOLDERS.includes(baseName(path));

/** Turns the policy's patterns into the paths on disk that they mean, for the kernel takes no patterns. */
export class Survey {
  readonly #terms: Terms;
  readonly #search: Search;
  readonly #diligence: Diligence;
  readonly #layout = new Layout();
  /** Restrictions that hold whatever else is found at or beneath their path. */
  readonly #limits: Zone[] = [];

  constructor(terms: Terms, diligence: Diligence = { budget: ({ folders }) => folders }) {
    this.#terms = terms;
    this.#diligence = diligence;
    this.#search = new Search(terms, diligence);
  }

  /** Throws if the project cannot be searched. */
  take(): Layout {
    const { grounds, place } = this.#terms;
    const roots = [...grounds.roots].filter(([root]) => this.#diligence.concerns?.(root) ?? true);
    for (const [real, ground] of roots.sort(([one], [other]) => one.length - other.length)) {
      const kind = this.#diligence.afterwards ? place.disk.kind(real) : place.kind(real);
      if (!kind) this.#layout.absent.add(real);
      else if (kind !== "folder") this.#place({ real, kind }, ground);
      else if (real !== "/") this.#root(real, ground);
    }
    for (const zone of this.#limits) this.#layout.limit(zone);
    return this.#layout;
  }

  #root(root: string, ground: Ground): void {
    const access = this.#accessTo(root, true, ground);
    const all = access === "none" ? undefined : this.#search.beneath(root, ground);
    const differs = ({ real, kind }: Find): boolean =>
      this.#terms.rights.at(real, kind === "folder", ground).access !== access;
    const found = ground === OTHER && all && all.filter(differs).length > MAX_SET_APART ? undefined : all;
    this.#layout.add({ path: root, access: found ? access : "none", folder: true });
    for (const find of found ?? []) this.#place(find, ground);
  }

  #place({ real, kind }: Find, ground: Ground): void {
    const folder = kind !== "file";
    if (kind === "link") this.#link(real, ground);
    else if (kind === "closed") this.#closed(real, ground);
    else if (folder || !isGitsHead(real))
      this.#layout.add({ path: real, access: this.#accessTo(real, folder, ground), folder });
  }

  /** A command could open it up if it is writable, and may know the names in it if not. */
  #closed(real: string, { ifLarger }: Ground): void {
    const stats = fs.lstatSync(real, { throwIfNoEntry: false });
    const mayOpen = this.#layout.accessAt(real) === "write" && stats?.uid === process.getuid?.();
    if (stats && (mayOpen || ifLarger !== "show")) this.#layout.add({ path: real, access: "none", folder: true });
  }

  #accessTo(real: string, folder: boolean, ground: Ground): Level {
    const { place } = this.#terms;
    const { access, locked } = this.#terms.rights.at(real, folder, ground);
    if (locked) this.#layout.locked.set(real, { conclusive: ground.ifLarger !== "show" });
    // A host's folder is closed whole, so that nothing can be added that the host would run.
    if (folder && ground === PROJECT && isHostFolder(real) && !place.contains(real, place.realCwd))
      this.#limits.push({ path: real, access: "read", folder });
    return access;
  }

  /** A restricting rule sees a link's name. So it binds what the link leads to, and the names directly in that. */
  #link(link: string, ground: Ground): void {
    const { place, telltales, listings } = this.#terms;
    const real = place.disk.real(link);
    const names = (real && listings.of(real)?.names) || [];
    const inside = names.map((name) => `${link}/${name}`).filter((path) => telltales.singleOut(path, baseName(path)));
    const locks = [link, ...inside].map((path) => this.#bind(path, ground));
    if (locks.includes(true))
      this.#layout.locked.set(link, { link: place.disk.linkTarget(link), conclusive: ground.ifLarger !== "show" });
  }

  /** Returns whether the name is locked. What holds for all its neighbours says nothing of its target. */
  #bind(written: string, ground: Ground): boolean {
    const { place } = this.#terms;
    const real = place.disk.real(written);
    const folder = real !== undefined && place.disk.kind(real) === "folder";
    const usual = this.#terms.rights.at(place.parent(written), true, ground);
    const own = this.#terms.rights.at(written, folder, ground);
    const access = own.access === "write" && isHostFolder(written) ? "read" : own.access;
    if (real && real !== "/" && !isVirtual(real) && access !== usual.access)
      this.#limits.push({ path: real, access, folder });
    return own.locked || isHostFolder(written);
  }
}
