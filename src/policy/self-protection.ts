import type { Effect, FileAccess } from "../effects/effect.ts";
import { isKnownButNumbers } from "../effects/placeholders.ts";
import { HOSTS } from "../host-table.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import { memoise } from "../util/memoise.ts";
import { Pattern } from "./patterns/pattern.ts";
import type { RuleMatch } from "./rule.ts";

/** These are protected in every folder, because a host that is started there takes its gate or hooks from them. */
const IN_ANY_FOLDER = [
  ...[".pi/settings.json", ".pi/agents", ".pi/extensions/pi-permission-system", ".pi/agent/pi-permissions.jsonc"],
  ...Object.values(HOSTS).flatMap(({ folder, protectedFiles }) => protectedFiles.map((name) => `${folder}/${name}`)),
];

/** `.pi`, `.claude` and the like. */
export const HOST_FOLDERS = [".pi", ...Object.values(HOSTS).map(({ folder }) => folder)];

const SYSTEM_FOLDERS = Object.values(HOSTS).flatMap(({ systemFolders }) => systemFolders);

const ask = (reason: string): RuleMatch => ({ rule: { action: "ask", origin: "builtin", guard: "own-files", reason } });
const CHANGES_FILE = ask("changes a file that the permission gate depends on");
const RECONFIGURES = ask("removes or reconfigures the permission gate");

/** In lower case, because many disks ignore case. It ends in `/`, so that `startsWith` compares whole names. */
const keyOf = (path: string): string => joinPath(path, "").toLowerCase();

interface OwnFile {
  readonly path: string;
  readonly key: string;
}

const ownFileAt = (path: string): OwnFile => ({ path, key: keyOf(path) });

const regexOf = (name: string): string => keyOf(name).replaceAll(".", "\\.").replaceAll("*", "[^/]*");
const PROTECTED_NAME = new RegExp(`(?:^|/)(?:${IN_ANY_FOLDER.map(regexOf).join("|")})`);

const overlap = (key: string, other: string): boolean => key.startsWith(other) || other.startsWith(key);

const isChange = ({ access, by }: FileAccess): boolean => access !== "list" && access !== "read" && by !== "workdir";

/** Makes every change to the gate's own files ask a person, so that an agent cannot loosen its own rules. */
export class SelfProtection {
  readonly #paths: PathContext;
  readonly #given: readonly string[];
  #resolved: OwnFile[] | undefined;
  /** A recursive access asks about thousands of paths in one folder, so the own files near each folder are cached. */
  readonly #nearFolder = memoise((folder: string) => this.#ownFiles.filter(({ key }) => overlap(key, folder)));

  /** `files` are the files and folders to protect besides those that are known by their names. */
  constructor(paths: PathContext, files: readonly string[]) {
    this.#paths = paths;
    this.#given = files;
  }

  /** All that is protected, as patterns. */
  get patterns(): Pattern[] {
    const anywhere = [...HOST_FOLDERS, ...IN_ANY_FOLDER, ".pi/extensions", ".pi/agent"].map(
      (name) => new Pattern(`*/${name}`, ""),
    );
    return [...anywhere, ...this.#ownFiles.map(({ path }) => new Pattern("", "", () => path))];
  }

  match(effect: Effect): RuleMatch | undefined {
    if (effect.kind === "run") return effect.reconfigures ? RECONFIGURES : undefined;
    if (effect.kind !== "file" || !isChange(effect) || effect.listing || effect.operation === "restore")
      return undefined;
    return this.#isOwnFile(effect) || this.#changesParentFolder(effect) ? CHANGES_FILE : undefined;
  }

  /** Whether a recursive change to a folder could reach one of the gate's files. */
  mayReachOwnFile(folder: FileAccess): boolean {
    const folderKey = keyOf(folder.location.real);
    return isChange(folder) && this.#near(folderKey).some(({ key }) => overlap(key, folderKey));
  }

  #isOwnFile({ location: { real, aliases, found }, by }: FileAccess): boolean {
    if (by === "guess" && found === "folder") return false;
    return [...new Set([real, ...aliases])]
      .map(keyOf)
      .some((key) => PROTECTED_NAME.test(key) || this.#near(key).some((own) => key.startsWith(own.key)));
  }

  /** Whether a folder that holds an own file is moved or deleted, or one such as `.pi` is replaced or unpacked into. */
  #changesParentFolder({ access, location: { real, found }, by, operation, tree }: FileAccess): boolean {
    if (by === "guess" || operation === "mkdir" || !isKnownButNumbers(real)) return false;
    const paths = this.#paths;
    const folderKey = keyOf(real);
    const names = baseName(real).startsWith(".") || paths.parent(real) === real ? IN_ANY_FOLDER : [];
    const inside = this.#near(folderKey)
      .concat(names.map((name) => ownFileAt(joinPath(paths.parent(real), name))))
      .filter(({ key }) => key.startsWith(folderKey));
    if (access !== "delete")
      return inside.length > 0 && ![paths.realCwd, paths.real(paths.home)].some((one) => paths.contains(real, one));
    // A delete that is not recursive leaves a folder's files alone. One such as `git clean` is checked file by file.
    if (tree ? tree.skips?.length : found === "folder") return false;
    const isSelected = (path: string): boolean =>
      tree?.selects?.({ name: baseName(path), path: path.slice(real.length + 1), depth: 1, kind: "file" }) !== false;
    return inside.some(({ path }) => paths.fileOrFolder(path) && isSelected(path));
  }

  /** The own files that are above or beneath the folder in which a path lies. */
  #near(key: string): readonly OwnFile[] {
    return this.#nearFolder(key.slice(0, key.lastIndexOf("/", key.length - 2) + 1));
  }

  /** Each by its written and its real path, because a link to one can be deleted as well as written through. */
  get #ownFiles(): OwnFile[] {
    const paths = this.#paths;
    this.#resolved ??= [
      ...this.#given.map((path) => paths.normalise(paths.absolute(path))),
      ...SYSTEM_FOLDERS.filter((folder) => paths.notation.root(folder)),
      ...[paths.realCwd, paths.real(paths.home)].flatMap((folder) =>
        IN_ANY_FOLDER.map((name) => joinPath(folder, name)),
      ),
    ].flatMap((path) => [...new Set([path, paths.real(path)])].map(ownFileAt));
    return this.#resolved;
  }
}
