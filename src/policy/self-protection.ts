import type { Effect, FileAccess } from "../effects/effect.ts";
import { isKnownButNumbers } from "../effects/placeholders.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import { Pattern } from "./patterns/pattern.ts";
import type { RuleMatch } from "./rule.ts";

/** In whatever folder these lie, a host that is started there takes its gate or its hooks from them. */
const IN_ANY_FOLDER = `.pi/settings.json .pi/agents .pi/extensions/pi-permission-system .pi/agent/pi-permissions.jsonc
  .claude/settings.json .claude/settings.local.json .codex/config.toml .codex/hooks.json .gemini/settings.json
  .gemini/trustedFolders.json`.split(/\s+/);

/** The folders that those lie in. */
export const HOST_FOLDERS = [...new Set(IN_ANY_FOLDER.map((path) => path.slice(0, path.indexOf("/"))))];

const outcome = (reason: string): RuleMatch => ({
  rule: { action: "ask", origin: "builtin", guard: "own-files", reason },
});
const CHANGES_FILE = outcome("changes a file that the permission gate depends on");
const RECONFIGURES = outcome("removes or reconfigures the permission gate");

/** Many disks ignore letter case, and a file that is yet to be made has no true case to look up. */
const comparable = (path: string): string => joinPath(path, "").toLowerCase();

interface Keyed {
  readonly path: string;
  readonly key: string;
}

const keyed = (path: string): Keyed => ({ path, key: comparable(path) });

const NAMED = new RegExp(`(?:^|/)(?:${IN_ANY_FOLDER.map(comparable).join("|").replaceAll(".", "\\.")})`);

/** Has a person asked about each change to the gate itself. */
export class SelfProtection {
  readonly #paths: PathContext;
  readonly #given: readonly string[];
  readonly #byFolder = new Map<string, readonly Keyed[]>();
  #resolved: Keyed[] | undefined;

  /** `paths` are the files and folders that have no fixed name. */
  constructor(paths: PathContext, files: readonly string[]) {
    this.#paths = paths;
    this.#given = files;
  }

  /** All of them, as patterns. */
  get patterns(): Pattern[] {
    const anywhere = [...HOST_FOLDERS, ...IN_ANY_FOLDER, ".pi/extensions", ".pi/agent"].map(
      (name) => new Pattern(`*/${name}`, ""),
    );
    return [...anywhere, ...this.#own.map(({ path }) => new Pattern("", "", () => path))];
  }

  guardOn(effect: Effect): RuleMatch | undefined {
    if (effect.kind === "run") return effect.reconfigures ? RECONFIGURES : undefined;
    const lands = effect.kind === "file" && changes(effect) && !effect.listing && effect.operation !== "restore";
    return lands && (this.#isOwn(effect) || this.#replacesHolder(effect)) ? CHANGES_FILE : undefined;
  }

  /** Whether a walk beneath a folder could come upon one. */
  mayReach(file: FileAccess): boolean {
    const folder = comparable(file.location.real);
    return changes(file) && this.#near(folder).some(({ key }) => key.startsWith(folder) || folder.startsWith(key));
  }

  #isOwn({ location: { real, aliases, found }, by }: FileAccess): boolean {
    if (by === "guess" && found === "folder") return false;
    return [...new Set([real, ...aliases])]
      .map(comparable)
      .some((path) => NAMED.test(path) || this.#near(path).some((own) => path.startsWith(own.key)));
  }

  /** A folder that holds one is moved or deleted whole; or one such as `.pi` is replaced, filled or locked. */
  #replacesHolder({ access, location: { real, found }, by, operation, tree }: FileAccess): boolean {
    if (by === "guess" || operation === "mkdir" || !isKnownButNumbers(real)) return false;
    const paths = this.#paths;
    const folder = comparable(real);
    const inside = baseName(real).startsWith(".") || paths.parent(real) === real ? IN_ANY_FOLDER : [];
    const nearby = inside.map((name) => keyed(joinPath(paths.parent(real), name)));
    const held = this.#near(folder)
      .concat(nearby)
      .filter(({ key }) => key.startsWith(folder));
    if (access !== "delete")
      return held.length > 0 && ![paths.realCwd, paths.real(paths.home)].some((one) => paths.contains(real, one));
    // Where git's files decide what is taken, the walk tells.
    if (tree ? tree.skips?.length : found === "folder") return false;
    const isTaken = (path: string): boolean =>
      tree?.selects?.({ name: baseName(path), path: path.slice(real.length + 1), depth: 1, kind: "file" }) !== false;
    return held.some(({ path }) => paths.find(path) && isTaken(path));
  }

  /** Those above and beneath the folder that a path lies in. A walk asks about thousands of paths in one folder. */
  #near(path: string): readonly Keyed[] {
    const folder = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
    const near =
      this.#byFolder.get(folder) ?? this.#own.filter(({ key }) => key.startsWith(folder) || folder.startsWith(key));
    this.#byFolder.set(folder, near);
    return near;
  }

  /** Each as it is written and as it really is, for a link to one can be deleted as well as written through. */
  get #own(): Keyed[] {
    const paths = this.#paths;
    this.#resolved ??= [
      ...this.#given.map((path) => paths.fold(paths.absolute(path))),
      ...[paths.realCwd, paths.real(paths.home)].flatMap((folder) =>
        IN_ANY_FOLDER.map((name) => joinPath(folder, name)),
      ),
    ].flatMap((path) => [...new Set([path, paths.real(path)])].map(keyed));
    return this.#resolved;
  }
}

const changes = ({ access, by }: FileAccess): boolean => access !== "list" && access !== "read" && by !== "workdir";
