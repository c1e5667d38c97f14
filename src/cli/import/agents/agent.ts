import fs from "node:fs";
import path from "node:path";
import type { Action } from "../../../policy/rule.ts";
import type { ImportOrigin, RuleList, SourceRule } from "../rule-list.ts";
import type { Field } from "../syntax/field.ts";
import { isOutsideProject, patternsOfGlob } from "../syntax/globs.ts";

/** Whose rules are read: the user's, or those that one folder of a project holds. */
export interface Scope {
  readonly home: string;
  readonly project?: string;
}

/** Another coding agent whose rules can be imported. */
export interface Agent {
  readonly title: string;
  /** Where it keeps the user's settings. */
  userFolder(home: string): string;
  /** Where an administrator's rules are. They are not imported. */
  readonly systemFolders: readonly string[];
  /** How the gate differs from it, whatever the rules. */
  readonly differences: readonly string[];
  /** It throws for a broken file, with the line. */
  read(scope: Scope, list: RuleList): void;
}

export const READING_TOOLS = ["read", "grep", "find", "ls"];
export const WRITING_TOOLS = ["write", "edit"];

export const YOLO_ADVICE =
  'For fewer prompts, set "sandbox": true. "yoloMode": true is nearer, but lifts your asks too.';
export const PLAN_MODE = "A session leaves plan mode when you say so, so edits ask. To deny them, extend read-only.";

/** The files of a folder that end in `ending`, by name. A file stands for itself. */
export function filesIn(folder: string, ending: string): string[] {
  const stats = fs.existsSync(folder) ? fs.statSync(folder) : undefined;
  if (!stats?.isDirectory()) return stats ? [folder] : [];
  const names = fs.readdirSync(folder).filter((name) => name.toLowerCase().endsWith(ending));
  return names.sort().map((name) => path.join(folder, name));
}

/** What happens to an edit of the project that no other rule matches. */
export function setEditMode(list: RuleList, origin: ImportOrigin, action: Action): void {
  const rule = list.from(origin, action, { isDefault: true });
  rule.addAsIs(WRITING_TOOLS, ["*"]);
  rule.addAsIs(["bash"], ["@edits"]);
}

const OUTSIDE = { read: "external_directory_read", edit: "external_directory" };

/** A path outside the project has to pass `external_directory` too. */
export function allowPaths(rule: SourceRule, patterns: readonly string[], access: keyof typeof OUTSIDE): void {
  rule.add(access === "read" ? READING_TOOLS : WRITING_TOOLS, patterns);
  rule.add([OUTSIDE[access]], patterns.filter(isOutsideProject));
}

/** For a folder that is added to the project. Its name is no glob. */
export function allowFolder(list: RuleList, folder: Field, access: keyof typeof OUTSIDE): void {
  const rule = list.from(folder.origin(), "allow");
  const glob = folder.text().replace(/[\\*?[\]{}]/g, "\\$&");
  if (isOutsideProject(glob)) rule.add([OUTSIDE[access]], patternsOfGlob(rule, glob));
}
