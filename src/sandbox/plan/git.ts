import path from "node:path";
import { Project, projectRoot } from "../../approvals/project.ts";
import type { Run } from "../../effects/effect.ts";
import { Repository } from "../../paths/git/repository.ts";
import { expandTilde, findProgram } from "../../paths/native.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { settingsInFile } from "../../programs/git-settings.ts";

const MAX_SETTINGS_BYTES = 1024 * 1024;
const MAX_MILLISECONDS = 1500;
const INCLUDE = /^include(?:if\..*)?\.path=(.+)/s;

/** Where git keeps the project's data and settings. */
export interface GitPaths {
  /** The top of the work tree. */
  readonly top: string;
  /** The repository, which the project's linked worktrees share. It may lie outside the project. */
  readonly folder: string | undefined;
  /** The hooks and the further settings that the settings point to. They run later, whatever their names. */
  readonly runLater: readonly string[];
  /** The files that the settings name. Git would silently go on without one that is hidden. */
  readonly named: readonly string[];
}

export function gitPathsOf(paths: PathContext): GitPaths {
  const top = projectRoot(paths);
  const folder = repositoryOf(paths, top);
  const userFolder = paths.variables?.XDG_CONFIG_HOME || `${paths.home}/.config`;
  const files = [`${userFolder}/git/config`, `${paths.home}/.gitconfig`, ...(folder ? [`${folder}/config`] : [])];
  const found = (key: RegExp, setting: string, base: string): string[] => {
    const value = key.exec(setting)?.[1];
    return value ? [paths.real(path.resolve(base, expandTilde(value, paths.home)))] : [];
  };
  const settingsIn = (file: string): string[] =>
    settingsInFile(paths.disk.readBytes(file, MAX_SETTINGS_BYTES)?.toString() ?? "");
  const own = files.map((file) => ({ base: path.dirname(file), settings: settingsIn(file) }));
  const included = own.flatMap(({ base, settings }) => settings.flatMap((one) => found(INCLUDE, one, base)));
  const all = [...own.flatMap(({ settings }) => settings), ...included.flatMap(settingsIn)];
  const hooks = all.flatMap((one) => found(/^core\.hookspath=(.+)/s, one, top));
  const runLater = [...included, ...hooks].filter((real) => !paths.contains(real, paths.realCwd));
  const others = all.flatMap((one) => found(/^(?:core\.(?:excludes|attributes)file|commit\.template)=(.+)/s, one, top));
  return { top, folder, runLater, named: [...runLater, ...others] };
}

/** A command can write a `.git` file. So one counts only if it leads to the worktree's own repository or submodule. */
function repositoryOf(paths: PathContext, top: string): string | undefined {
  const kind = paths.kind(`${top}/.git`);
  if (kind !== "file") return kind === "folder" ? `${top}/.git` : undefined;
  const { gitFolder } = new Repository(paths, top);
  if (new Project(paths).id !== top) return path.dirname(path.dirname(gitFolder));
  const [, superproject] = /^(.*?)\/\.git\/modules\//.exec(gitFolder) ?? [];
  return superproject && paths.contains(superproject, top) ? gitFolder : undefined;
}

/** The rules know git's files by the name `.git`, which a bare repository does not have. */
export const withDotGit = ({ folder }: GitPaths, real: string): string =>
  folder && !/\/\.git(?:\/|$)/.test(folder) && real.startsWith(`${folder}/`)
    ? `${folder}/.git${real.slice(folder.length)}`
    : real;

const SEES_WORK_TREE =
  /^git (?:status|diff|add|commit|stash|ls-files|describe|grep|blame|restore|checkout|reset|rm|mv)\b/;

/** A tracked file that is hidden, if a command would take it for changed. It is relative to the top of the work tree. */
export function misjudgedBy(
  run: Run,
  hidden: readonly string[],
  git: GitPaths,
  paths: PathContext,
): string | undefined {
  const [tracked] = run.canonicalForms.some((form) => SEES_WORK_TREE.test(form))
    ? trackedAmong(hidden, git, paths)
    : [];
  return tracked && path.relative(git.top, tracked);
}

let lastAnswer: { readonly key: string; readonly tracked: string[] } | undefined;

/** Those of some files and folders that git tracks. Reading a large index is slow, so the last answer is kept. */
export function trackedAmong(reals: readonly string[], { top, folder }: GitPaths, paths: PathContext): string[] {
  const inProject = reals.filter((real) => real.startsWith(`${top}/`));
  if (!folder || !inProject.length) return [];
  const repository = new Repository(paths, top);
  const key = `${paths.disk.times(`${repository.gitFolder}/index`)?.changed}\0${inProject.join("\0")}`;
  if (lastAnswer?.key === key) return lastAnswer.tracked;
  const index = repository.index();
  const entryAt = (real: string): unknown =>
    real
      .slice(top.length + 1)
      .split("/")
      .reduce<unknown>((tree, name) => (tree instanceof Map ? tree.get(name) : undefined), index);
  lastAnswer = { key, tracked: inProject.filter((real) => index === "unreadable" || entryAt(real)) };
  return lastAnswer.tracked;
}

/** Only git can tell, because of its conditional includes. Reading a setting runs nothing of the repository's. */
export function willSign({ signsIfSet: key, words, readOnly }: Run, folder: string, paths: PathContext): boolean {
  const program = key && !readOnly && findProgram("git", paths);
  if (!program) return false;
  const overrides = words.filter((word, index) => words[index - 1] === "-c" && word.toLowerCase().startsWith(key));
  const args = ["-C", folder, ...overrides.flatMap((one) => ["-c", one]), "config", "--type=bool", "--get", key];
  const { stdout } = process.getBuiltinModule("node:child_process").spawnSync(program, args, {
    cwd: "/",
    env: { ...paths.variables, PATH: process.env.PATH, HOME: paths.home },
    encoding: "utf8",
    timeout: MAX_MILLISECONDS,
    killSignal: "SIGKILL",
  });
  return stdout === "true\n";
}
