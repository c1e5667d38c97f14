import { isKnown, isKnownButNumbers, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { withoutPrivate } from "../../paths/macos-links.ts";
import { baseName, relativeTo } from "../../paths/notation.ts";
import { programNamed } from "../../programs/index.ts";
import type { Program } from "../../programs/spec.ts";
import { isSystemProgram } from "../../programs/system-paths.ts";
import type { LineAnalysis } from "../analysis.ts";
import { STEPS_PER_FILE } from "../limits.ts";
import type { Shell } from "../state/shell.ts";

/** Which program a command's first word names. */
export interface ResolvedProgram {
  readonly program: Program;
  /** The name under which the program is known. */
  readonly name: string;
  /** Its real path, if it was named by a path or found on a `PATH` that the line has set. */
  readonly file?: string;
  /** Equivalent ways to write its name. The last is the most complete. */
  readonly forms: readonly string[];
  /** Its name without the folder, and the name of what it is a link to or a copy of. */
  readonly aliases: readonly string[];
  /** It is the program that its name suggests. */
  readonly genuine: boolean;
}

export function resolveProgram(analysis: LineAnalysis, word: string, shell: Shell): ResolvedProgram {
  const { notation } = analysis.paths;
  const path = notation.standard(word);
  const base = baseName(path);
  const name = notation.windows ? base.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "") : base;
  if (!path.includes("/")) return resolveByName(word, name, findOnModifiedPath(analysis, word, shell));
  const absolute = analysis.paths.absolute(path, shell.cwd);
  if (isKnownButNumbers(absolute)) return resolveByPath(analysis, word, name, absolute);
  const aliases = [isKnown(name) ? name : UNKNOWN_WORDS];
  return { program: programNamed(name), name, forms: [word], aliases, genuine: false };
}

function resolveByName(word: string, typedName: string, file: string | undefined): ResolvedProgram {
  if (!isKnown(word))
    return { program: programNamed(""), name: typedName, file, forms: [UNKNOWN_WORDS], aliases: [], genuine: false };
  // macOS and Windows find a program in any letter case.
  const name = programNamed(typedName).names ? typedName : typedName.toLowerCase();
  const aliases = synonymsOf(name).filter((alias) => alias !== word);
  return { program: programNamed(name), name, file, forms: [quoteName(word)], aliases, genuine: name === typedName };
}

/** The file that a name resolves to in the folders that the line has put on `PATH`. */
function findOnModifiedPath(analysis: LineAnalysis, name: string, shell: Shell): string | undefined {
  if (!shell.items("PATH") || !isKnown(name)) return undefined;
  const folders = shell.value("PATH").split(":").filter(isKnown);
  const { paths, pendingWrites } = analysis;
  analysis.budget.spend(STEPS_PER_FILE * folders.length);
  const files = folders.map((folder) => paths.real(paths.absolute(`${folder || "."}/${name}`, shell.cwd)));
  return files.find(
    (file) => !isSystemProgram(file) && (paths.fileOrFolder(file) === "file" || pendingWrites.isWritten(file)),
  );
}

function resolveByPath(analysis: LineAnalysis, word: string, typedName: string, absolute: string): ResolvedProgram {
  const { paths, pendingWrites } = analysis;
  const file = paths.real(absolute);
  // `scripts/../other` must not match a rule for `scripts/*`, so such a word is not one of the forms.
  const climbs = word.includes("/../");
  const folded = absolute.includes("/../") ? file : paths.normalise(absolute);
  const usual = withoutPrivate(folded, paths);
  const relative = relativeTo(withoutPrivate(paths.cwd, paths), usual, paths.notation);
  const forms = [
    ...(relative?.includes("/") ? [relative] : []),
    ...(relative ? [`./${relative}`] : []),
    ...(climbs ? [] : [word]),
    ...(usual === folded ? [] : [usual]),
    folded,
  ];
  const origin = baseName(pendingWrites.originOf(file));
  const name = programNamed(typedName).names ? typedName : origin;
  const aliases = [...synonymsOf(typedName), origin, file];
  const genuine = isSystemProgram(folded);
  return { program: programNamed(name), name, file, forms: forms.map(quoteName), aliases, genuine };
}

/** `pip3` is also `pip`, and `git-push` is `git push`. */
function synonymsOf(name: string): string[] {
  if (!/[\d-]/.test(name)) return [name];
  const unversioned = name.replace(/\d[\d.]{0,8}$/, "");
  const [, parent = "", subcommand] = /^(\w+)-(.+)$/.exec(name) ?? [];
  const versionless = programNamed(name).names && programNamed(unversioned) === programNamed(name);
  return [
    name,
    ...(versionless ? [unversioned] : []),
    ...(programNamed(parent).subcommands ? [`${parent} ${subcommand}`] : []),
  ];
}

/** A program's name with a blank in it must not read as a program and its argument. */
const quoteName = (word: string): string => (/\s/.test(word) ? `'${word}'` : word);
