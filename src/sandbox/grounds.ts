import path from "node:path";
import { projectRoot } from "../approvals/project.ts";
import type { PathContext } from "../paths/path-context.ts";

/** A kind of folder, and how far the files in it are held against the rules. */
export interface Ground {
  /** How many of its folders are searched, the shallow ones first. */
  readonly folders: number;
  /** What becomes of one that has more. */
  readonly ifLarger: "refuse" | "hide" | "show";
  /** Only a specific rule makes it writable. */
  readonly guarded?: boolean;
  /** Nothing runs without it, so a catch-all deny of what is outside leaves it readable. */
  readonly needed?: boolean;
}

export const PROJECT: Ground = { folders: 20_000, ifLarger: "refuse" };
export const OTHER: Ground = { folders: 50, ifLarger: "hide" };
/** One of the other folders that a rule or the command names. */
const NAMED: Ground = { folders: 5000, ifLarger: "hide" };
export const TEMP: Ground = { folders: 100, ifLarger: "show" };
const SETTINGS: Ground = { folders: 20, ifLarger: "show", guarded: true };
const TOOLS: Ground = { folders: 1, ifLarger: "show", guarded: true, needed: true };
const SYSTEM: Ground = { ...TOOLS, folders: 0 };

const words = (list: string): string[] => list.split(/\s+/);

const SYSTEM_FOLDERS = words("bin boot etc gnu lib lib32 lib64 libx32 nix opt run sbin snap sys usr var");
const DATA_AMONG_SYSTEM = words("/run/media /run/secrets /var/backups /var/home /var/mail /var/tmp /var/www");
const TOOLS_AT_HOME = words(".cargo .m2/repository .rustup go");
const TOOL_VARIABLES = words(`ANDROID_HOME CARGO_HOME CONDA_PREFIX GOMODCACHE GOPATH GOROOT JAVA_HOME LD_LIBRARY_PATH
  NODE_PATH PYENV_ROOT PYTHONPATH RUSTUP_HOME VIRTUAL_ENV`);

/** The sandbox has its own of these. */
export const isVirtual = (real: string): boolean => /^\/(?:proc|sys|dev(?!\/shm\/))(?:\/|$)/.test(real);

/** Which ground each path lies on. The deepest folder that is listed decides. */
export class Grounds {
  /** The project, with the rest of its repository. */
  readonly project: string;
  readonly #paths: PathContext;
  readonly #store: string;
  readonly #roots = new Map<string, Ground>([["/", SYSTEM]]);

  /** `store` is the sandbox's own folder, which lies on none. */
  constructor(paths: PathContext, store: string) {
    const home = paths.real(paths.home);
    this.project = projectRoot(paths);
    if (this.project === "/") throw new Error("the project is the root of the file system");
    this.#paths = paths;
    this.#store = store;
    const [top, atHome] = [this.#foldersIn("/"), this.#foldersIn(home)];
    const settings = atHome.filter((folder) => path.basename(folder).startsWith("."));
    this.#add(OTHER, [...top, ...DATA_AMONG_SYSTEM, home, ...atHome]);
    this.#add(
      SYSTEM,
      top.filter((folder) => SYSTEM_FOLDERS.includes(folder.slice(1))),
    );
    this.#add(SETTINGS, [...settings, ...this.#linkedSettings(home), paths.agentFolder ?? "/"]);
    this.#add(
      TOOLS,
      this.#toolchains(home).filter((folder) => this.at(folder) !== SYSTEM),
    );
    this.#add(TEMP, ["/tmp", paths.systemTemp ?? "/tmp"]);
    this.#roots.set(this.project, PROJECT).set(paths.realCwd, PROJECT);
  }

  get roots(): ReadonlyMap<string, Ground> {
    return this.#roots;
  }

  /** Has a path looked at by itself, wherever it lies. */
  name(real: string): void {
    const ground = this.at(real);
    if (real === "/" || isVirtual(real) || this.#paths.contains(this.#store, real)) return;
    this.#roots.set(real, ground === OTHER ? NAMED : ground === SYSTEM ? TOOLS : ground);
  }

  /** Whether the search of a folder above it leaves it out. */
  isApart(real: string): boolean {
    return real === this.#store || this.#roots.has(real);
  }

  at(real: string): Ground {
    return this.#roots.get(this.rootOf(real)) ?? OTHER;
  }

  rootOf(real: string): string {
    let folder = real;
    while (!this.#roots.has(folder)) folder = this.#paths.parent(folder);
    return folder;
  }

  #add(ground: Ground, folders: readonly string[]): void {
    for (const real of folders.map((folder) => this.#paths.real(folder)))
      if (real !== "/" && !isVirtual(real) && !this.#paths.contains(this.project, real)) this.#roots.set(real, ground);
  }

  #foldersIn(folder: string): string[] {
    const folders = this.#paths.entries(folder).filter(({ kind }) => kind === "folder");
    return folders.map(({ name }) => path.join(folder, name));
  }

  /** Many keep their dotfiles in a repository, and link to them. */
  #linkedSettings(home: string): string[] {
    const paths = this.#paths;
    const links = paths.entries(home).filter(({ name, kind }) => kind === "link" && name.startsWith("."));
    const targets = links.map(({ name }) => paths.real(path.join(home, name)));
    return targets.filter(
      (real) => !this.#roots.has(real) && !paths.contains(real, home) && !paths.contains(real, this.project),
    );
  }

  /** None that holds the home folder or the project counts, for it would show their neighbours. */
  #toolchains(home: string): string[] {
    const paths = this.#paths;
    const listed = (name: string): string[] => (paths.variables?.[name] ?? "").split(":").filter(path.isAbsolute);
    const programs = [...listed("PATH"), path.dirname(process.execPath)];
    return [
      ...programs,
      ...programs.filter((folder) => /\/(?:\.?bin|shims)\/?$/.test(folder)).map(path.dirname),
      ...TOOL_VARIABLES.flatMap(listed),
      ...TOOLS_AT_HOME.map((name) => path.join(home, name)),
      ...paths.foldersAround(paths.realCwd).map((folder) => path.join(folder, "node_modules")),
      path.join(paths.agentFolder ?? "/", "bin"),
      ...this.#sharedGitFolder(),
    ]
      .map((folder) => paths.real(folder))
      .filter((folder) => !paths.contains(folder, home) && !paths.contains(folder, this.project));
  }

  /** A linked worktree or a submodule keeps its repository elsewhere. */
  #sharedGitFolder(): string[] {
    const pointer = this.#paths.disk.bytes(path.join(this.project, ".git"), 4096)?.toString() ?? "";
    const [, folder] = /^gitdir: (.*?\.git)\/(?:worktrees|modules)\//.exec(pointer) ?? [];
    return folder ? [path.resolve(this.project, folder)] : [];
  }
}
