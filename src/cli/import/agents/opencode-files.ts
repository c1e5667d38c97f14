// Where OpenCode keeps its rules.
import fs from "node:fs";
import path from "node:path";
import { foldersAbove } from "../../../config/folders-above.ts";
import { WatchedFile } from "../../../util/watched-file.ts";
import type { ImportOrigin } from "../rule-list.ts";
import { filesIn, type Scope } from "./agent.ts";

const NAMES = ["opencode.json", "opencode.jsonc"];

export const userFolder = (home: string): string =>
  path.join(process.env.XDG_CONFIG_HOME || path.join(home, ".config"), "opencode");

/** The folders that hold the scope's files, the weakest first. */
function foldersOf({ home, project }: Scope): string[] {
  const { OPENCODE_CONFIG_DIR: named } = process.env;
  const users = [userFolder(home), path.join(home, ".opencode"), ...(named ? [path.resolve(named)] : [])];
  return project === undefined
    ? users
    : [project, path.join(project, ".opencode")].filter((one) => !users.includes(one));
}

export function filesOf(scope: Scope): string[] {
  const files = foldersOf(scope).flatMap((folder) => NAMES.map((name) => path.join(folder, name)));
  const { OPENCODE_CONFIG: named } = process.env;
  if (scope.project !== undefined) return files;
  return [path.join(userFolder(scope.home), "config.json"), ...files, ...(named ? [path.resolve(named)] : [])];
}

/** The Markdown files of agents, and variables that hold rules. */
export function unreadSources(scope: Scope): ImportOrigin[] {
  const agents = foldersOf(scope)
    .filter((folder) => folder !== scope.project)
    .flatMap((folder) => ["agent", "agents"].flatMap((name) => filesIn(path.join(folder, name), ".md")))
    .filter((file) => /^(?:permissions?|tools):/m.test(String(new WatchedFile(file).read())));
  const variables = ["OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"].filter(
    (name) => !scope.project && process.env[name],
  );
  return [
    ...agents.map((file) => ({ file, line: 1, text: "The front matter" })),
    ...variables.map((name) => ({ file: `$${name}`, line: 1, text: "The variable" })),
  ];
}

/** OpenCode's paths start at the repository's root, and those of a project's config here at its own folder. */
export function pathsFromProject({ home, project }: Scope): (pattern: string) => string {
  const [root] = project === undefined ? [] : foldersAbove(project, home);
  return (pattern) =>
    root && project && /^[\w.]/.test(pattern)
      ? path.relative(fs.realpathSync(project), path.join(root, pattern)) || "."
      : pattern;
}
