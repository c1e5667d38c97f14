import fs from "node:fs";
import { baseName } from "../paths/notation.ts";
import { HOST_FOLDERS } from "../policy/self-protection.ts";
import type { Level, Zone } from "./backend.ts";
import { type Ground, isVirtual, OTHER, PROJECT, TEMP } from "./grounds.ts";
import { Layout } from "./layout.ts";
import { type Find, Search } from "./search.ts";
import { fileByFile } from "./small-folders.ts";
import type { Terms } from "./terms.ts";

const MAX_SET_APART = 20;

/** A `HEAD` runs later because it makes a repository of its folder. Git has to write its own. */
const isGitsHead = (real: string): boolean => real.endsWith("/HEAD") && real.includes("/.git/");

const isHostFolder = (path: string): boolean => HOST_FOLDERS.includes(baseName(path));

/** Turns the policy's patterns into the paths on disk that they mean, for the kernel takes no patterns. */
export class Survey {
  readonly #terms: Terms;
  readonly #search: Search;
  readonly #before: Layout | undefined;
  readonly #layout = new Layout();
  /** Restrictions that hold whatever else is found at or beneath their path. */
  readonly #limits: Zone[] = [];
  /** The project's folders that the rules hide. */
  readonly #denied: string[] = [];

  /** With the layout that a command ran in, only what that could write is looked at, and afresh. */
  constructor(terms: Terms, before?: Layout) {
    this.#terms = terms;
    this.#before = before;
    this.#search = new Search(terms, before);
  }

  /** Throws if the project cannot be searched. */
  take(): Layout {
    const { grounds, paths } = this.#terms;
    const concerns = this.#before?.letsWriteWithin();
    const roots = [...grounds.roots].filter(([root]) => concerns?.(root) ?? true);
    for (const [real, ground] of roots.sort(([one], [other]) => one.length - other.length)) {
      const kind = this.#before ? paths.disk.kind(real) : paths.kind(real);
      if (kind !== "folder") this.#layout.known.add(real);
      if (kind === "folder" && real !== "/") this.#root(real, ground);
      else if (kind && kind !== "folder") this.#paths({ real, kind }, ground);
    }
    for (const zone of this.#denied.flatMap((folder) => fileByFile(this.#terms, folder) ?? [])) this.#layout.set(zone);
    for (const zone of this.#limits) this.#layout.limit(zone);
    return this.#layout;
  }

  #root(root: string, ground: Ground): void {
    const access = this.#accessTo(root, true, ground);
    const findings = access === "none" ? undefined : this.#search.beneath(root, ground);
    const finds = findings?.finds ?? [];
    const hidden = findings ? this.#crowded(root, finds, ground) : [root];
    if (findings?.complete) this.#layout.known.add(root);
    this.#layout.add({ path: root, access, folder: true });
    for (const path of hidden) this.#layout.add({ path, access: "none", folder: true });
    for (const find of finds)
      if (!hidden.some((folder) => find.real.startsWith(`${folder}/`))) this.#paths(find, ground);
  }

  /** The folders that are quicker to hide than to set so many files apart in. Nothing names them. */
  #crowded(root: string, finds: readonly Find[], ground: Ground): string[] {
    if (this.#before || finds.length <= MAX_SET_APART || (ground !== OTHER && ground !== TEMP)) return [];
    const { rights } = this.#terms;
    const counts = new Map<string, number>();
    for (const { real, kind } of finds) {
      const end = ground === OTHER ? root.length : real.indexOf("/", root.length + 1);
      const differs = rights.at(real, kind === "folder", ground).access !== rights.at(root, true, ground).access;
      if (differs && end > 0) counts.set(real.slice(0, end), (counts.get(real.slice(0, end)) ?? 0) + 1);
    }
    return [...counts].filter(([, count]) => count > MAX_SET_APART).map(([folder]) => folder);
  }

  #paths({ real, kind }: Find, ground: Ground): void {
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
    const { paths } = this.#terms;
    const { access, locked } = this.#terms.rights.at(real, folder, ground);
    if (locked) this.#layout.locked.set(real, undefined);
    const isInner = folder && ground === PROJECT && !paths.contains(real, paths.realCwd);
    if (isInner && access === "none" && !this.#before) this.#denied.push(real);
    // A host's folder is closed whole, so that nothing can be added that the host would run.
    if (isInner && isHostFolder(real)) this.#limits.push({ path: real, access: "read", folder });
    return access;
  }

  /** A restricting rule sees a link's name. So it binds what the link leads to, and the names directly in that. */
  #link(link: string, ground: Ground): void {
    const { paths, telltales, listings } = this.#terms;
    const real = paths.disk.real(link);
    const names = (real && listings.of(real)?.names) || [];
    const inside = names.map((name) => `${link}/${name}`).filter((path) => telltales.singleOut(path, baseName(path)));
    const locks = [link, ...inside].map((path) => this.#bind(path, ground));
    if (locks.includes(true)) this.#layout.locked.set(link, paths.disk.linkTarget(link));
  }

  /** Returns whether the name is locked. What holds for all its neighbours says nothing of its target. */
  #bind(written: string, ground: Ground): boolean {
    const { paths } = this.#terms;
    const real = paths.disk.real(written);
    const folder = real !== undefined && paths.disk.kind(real) === "folder";
    const usual = this.#terms.rights.at(paths.parent(written), true, ground);
    const own = this.#terms.rights.at(written, folder, ground);
    const access = own.access === "write" && isHostFolder(written) ? "read" : own.access;
    if (real && real !== "/" && !isVirtual(real) && access !== usual.access)
      this.#limits.push({ path: real, access, folder });
    return own.locked || isHostFolder(written);
  }
}
