import type { Location, Match } from "../effects/effect.ts";
import {
  firstUnknown,
  isArbitrary,
  isKnown,
  isKnownButNumbers,
  startsArbitrary,
  UNKNOWN_WORDS,
  widen,
} from "../effects/placeholders.ts";
import { type Disk, type Entry, type EntryKind, MAX_ENTRIES } from "./disk.ts";
import { baseName, beneath, fold, joinPath, type Notation, parentOf } from "./notation.ts";
import { Resolver } from "./resolver.ts";

/** The machine and the project that calls are judged in. */
export interface MachineInfo {
  readonly cwd: string;
  readonly home: string;
  /** The value of `TMPDIR`. */
  readonly temp?: string;
  /** The system's temporary folder. */
  readonly systemTemp?: string;
  /** The variables that commands inherit. The shell takes them for unknown, but a tool's own folders follow from them. */
  readonly variables?: Readonly<Record<string, string | undefined>>;
  /** Where the host keeps its settings and extensions. */
  readonly agentFolder?: string;
  readonly notation: Notation;
  readonly disk: Disk;
}

/** No longer path can be opened. */
export const MAX_PATH_LENGTH = 4096;

/** Claude Code checks the project out again in each folder of this one, so a relative rule means those files too. */
const WORKTREES = ".claude/worktrees/";

/** Tells where paths lead. It remembers what it saw, so it must not outlive one call. */
export class PathContext {
  readonly cwd: string;
  readonly home: string;
  readonly temp: string | undefined;
  readonly systemTemp: string | undefined;
  readonly agentFolder: string | undefined;
  readonly variables: MachineInfo["variables"];
  readonly notation: Notation;
  readonly disk: Disk;
  readonly #resolver: Resolver;
  readonly #entries = new Map<string, readonly Entry[]>();
  readonly #links = new Map<string, Location[]>();
  readonly #expected = new Map<string, Map<string, EntryKind>>();
  #realCwd: string | undefined;

  constructor({ cwd, home, temp, systemTemp, agentFolder, variables, notation, disk }: MachineInfo) {
    this.cwd = fold(notation.standard(cwd), notation);
    this.home = fold(notation.standard(home), notation);
    this.temp = temp;
    this.variables = variables;
    this.systemTemp = systemTemp && fold(notation.standard(systemTemp), notation);
    this.agentFolder = agentFolder && fold(notation.standard(agentFolder), notation);
    this.notation = notation;
    this.disk = disk;
    this.#resolver = new Resolver(disk, notation, this.cwd);
  }

  get realCwd(): string {
    this.#realCwd ??= this.real(this.cwd);
    return this.#realCwd;
  }

  /** Leaves `..` in place: after a link it means the parent of the link's target. */
  absolute(path: string, base = this.cwd): string {
    const standard = this.notation.standard(path);
    return this.notation.root(standard) ? standard : joinPath(base, standard);
  }

  fold(path: string): string {
    return fold(path, this.notation);
  }

  parent(path: string): string {
    return parentOf(path, this.notation);
  }

  contains(folder: string, path: string): boolean {
    return beneath(folder, path, this.notation) !== undefined;
  }

  real(absolute: string): string {
    return this.#resolver.real(absolute);
  }

  /** What is at a real path, without following a link there. */
  kind(real: string): EntryKind | undefined {
    return this.#resolver.kind(real);
  }

  /** What an absolute path leads to. */
  find(path: string): Location["found"] {
    return this.#found(this.real(path));
  }

  /** The top of the git work tree that a real folder lies in. */
  repositoryAround(folder: string): string | undefined {
    return this.foldersAround(folder).find((around) => this.#resolver.kind(joinPath(around, ".git")));
  }

  /** A real path, and the folders above it, innermost first. */
  foldersAround(real: string): string[] {
    const root = this.notation.root(real);
    const folders: string[] = [];
    for (let end = real.length; end > root.length; end = real.lastIndexOf("/", end - 1)) {
      if (end <= MAX_PATH_LENGTH) folders.push(real.slice(0, end));
    }
    return root ? [...folders, root] : folders;
  }

  /** Takes note of a link that the call is about to make. Returns false if something is there already. */
  expectLink(path: string, target: string): boolean {
    const link = this.withRealParent(path);
    if (this.#resolver.kind(link)) return false;
    this.#resolver.expectLink(link, target);
    this.expect(link, "link");
    return true;
  }

  /** What the link at an absolute path holds, if it is one. */
  linkTarget(path: string): string | undefined {
    return this.#resolver.linkTarget(this.withRealParent(path));
  }

  /** Takes note of an entry that the call may make, so that globs and walks come upon it. */
  expect(real: string, kind: EntryKind): void {
    const folder = this.parent(real);
    if (!isKnown(real) || (this.#resolver.kind(real) && this.disk.kind(real))) return;
    this.#expected.set(folder, (this.#expected.get(folder) ?? new Map()).set(baseName(real), kind));
  }

  entries(real: string): readonly Entry[] {
    const expected = [...(this.#expected.get(real) ?? [])].map(([name, kind]) => ({ name, kind }));
    return expected.length ? expected.concat(this.#onDisk(real)) : this.#onDisk(real);
  }

  #onDisk(folder: string): readonly Entry[] {
    const entries = this.#entries.get(folder) ?? (this.#resolver.kind(folder) ? this.disk.entries(folder) : []);
    this.#entries.set(folder, entries);
    return entries;
  }

  /** `link` names a link itself, as deleting does, and not its target. */
  locate(given: string, base = this.cwd, { link = false } = {}): Location {
    const absolute = startsArbitrary(given) ? given : this.absolute(given, base);
    if (!isKnownButNumbers(absolute)) {
      return {
        ...this.#vague(given, absolute),
        possibleTargets: link ? [] : this.#possibleTargets(this.absolute(given, base)),
      };
    }
    const real = link && !/\/\.{0,2}$/.test(absolute) ? this.withRealParent(absolute) : this.real(absolute);
    return this.at(given, this.fold(absolute), real, this.#found(real));
  }

  /** A location whose real path is known already. */
  at(given: string, written: string, real: string, found: Location["found"]): Location {
    const inProject = beneath(this.realCwd, real, this.notation);
    const asWritten = beneath(this.cwd, written, this.notation);
    const aliases = [written, asWritten, /^\.\/|(^|\/)\.\.(\/|$)/.test(given) && inProject ? undefined : given];
    if (inProject?.startsWith(WORKTREES)) aliases.push(inProject.slice(WORKTREES.length).split(/\/(.+)/s)[1]);
    if (this.notation.windows) aliases.push(real.replace(/::\$DATA$/i, "").replace(/[. ]+$/, ""));
    return {
      given,
      real,
      realNames: this.#comparable([real, inProject]),
      aliases: this.#comparable(aliases),
      outside: inProject === undefined ? "yes" : "no",
      found,
      linked: real !== written && (inProject === undefined || inProject !== asWritten),
    };
  }

  #vague(given: string, absolute: string): Location {
    const firstPlaceholder = firstUnknown(absolute);
    const folderEnd = absolute.lastIndexOf("/", firstPlaceholder) + 1;
    const rest = widen(absolute.slice(folderEnd));
    const folder = absolute.slice(0, folderEnd);
    const apparent =
      folder && this.at(given, joinPath(this.fold(folder), rest), joinPath(this.real(folder), rest), undefined);
    if (apparent && !isArbitrary(absolute) && !/(^|\/)\.\.(\/|$)/.test(rest)) return apparent;
    // Unknown text may hold `../`, so only the end of the path is certain.
    const tail = rest.slice(rest.lastIndexOf(UNKNOWN_WORDS) + 1).replace(/^.*(?:^|\/)\.\.?(?=\/|$)/s, "");
    return {
      given,
      real: UNKNOWN_WORDS + tail,
      realNames: this.#comparable([
        UNKNOWN_WORDS + tail,
        tail.startsWith("/") ? UNKNOWN_WORDS + tail.slice(1) : undefined,
      ]),
      aliases: apparent ? [...apparent.realNames, ...apparent.aliases] : [],
      outside: folder ? this.#outsideBeneath(this.real(folder)) : "maybe",
      found: undefined,
      linked: false,
    };
  }

  /** The known end of a name says nothing of where a link with that name leads. */
  #possibleTargets(absolute: string): string[] {
    const ending = widen(baseName(absolute)).split(UNKNOWN_WORDS).at(-1) ?? "";
    if (!ending || !isKnown(ending)) return [];
    const folder = this.real(absolute.slice(0, absolute.lastIndexOf("/", firstUnknown(absolute)) + 1));
    if (this.#onDisk(folder).length > MAX_ENTRIES) return [UNKNOWN_WORDS];
    return this.#linksIn(folder)
      .filter(({ given }) => given.endsWith(ending))
      .flatMap(({ realNames }) => realNames);
  }

  #linksIn(folder: string): Location[] {
    let links = this.#links.get(folder);
    if (!links) {
      const entries = this.#onDisk(folder).filter(({ name, kind }) => kind === "link" && isKnown(name));
      links = entries.map(({ name }) => this.locate(name, folder));
      this.#links.set(folder, links);
    }
    return links;
  }

  #outsideBeneath(folder: string): Match {
    return this.contains(this.realCwd, folder) || this.contains(folder, this.realCwd) ? "maybe" : "yes";
  }

  #comparable(names: readonly (string | undefined)[]): string[] {
    // As `.`, the project itself would match a rule against dotfiles.
    return names
      .filter((name, index) => name !== undefined && name !== "." && names.indexOf(name) === index)
      .map((name = "") => this.notation.comparable(name));
  }

  withRealParent(path: string): string {
    return joinPath(this.real(path.slice(0, path.lastIndexOf("/") + 1)), baseName(path));
  }

  #found(real: string): Location["found"] {
    const kind = this.#resolver.kind(real);
    return kind === "link" ? "file" : kind;
  }
}
