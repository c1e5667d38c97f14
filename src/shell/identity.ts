import { isKnown, isKnownButNumbers, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import { baseName, beneath } from "../paths/notation.ts";
import { programNamed } from "../programs/index.ts";
import type { Program } from "../programs/spec.ts";
import { isSystemProgram } from "../programs/system-paths.ts";
import { STEPS_PER_FILE } from "./limits.ts";
import type { Line } from "./line.ts";
import type { Shell } from "./shell.ts";

/** Which program a command's first word names. */
export interface Identity {
  readonly program: Program;
  /** The name under which the program is known. */
  readonly name: string;
  /** Its real path, if it was named by one. */
  readonly file?: string;
  /** The ways to write it, which all mean the same. The last is the fullest. */
  readonly forms: readonly string[];
  /** Its name without the folder, and the name of what it is a link to or a copy of. */
  readonly aliases: readonly string[];
  /** It is the program that its name suggests. */
  readonly genuine: boolean;
}

export function identify(line: Line, word: string, shell: Shell): Identity {
  const { notation } = line.paths;
  const path = notation.standard(word);
  const base = baseName(path);
  const name = notation.windows ? base.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "") : base;
  const { cwd } = shell;
  if (!path.includes("/")) return byName(word, name, onOwnPath(line, word, shell));
  const absolute = line.paths.absolute(path, cwd);
  if (isKnownButNumbers(absolute)) return byPath(line, word, name, absolute);
  return {
    program: programNamed(name),
    name,
    forms: [word],
    aliases: [isKnown(name) ? name : UNKNOWN_WORDS],
    genuine: false,
  };
}

function byName(word: string, written: string, file: string | undefined): Identity {
  if (!isKnown(word))
    return { program: programNamed(""), name: written, file, forms: [UNKNOWN_WORDS], aliases: [], genuine: false };
  // macOS and Windows find a program in any letter case.
  const name = programNamed(written).names ? written : written.toLowerCase();
  return {
    program: programNamed(name),
    name,
    file,
    forms: [quoted(word)],
    aliases: synonymsOf(name).filter((alias) => alias !== word),
    genuine: name === written,
  };
}

/** The file that a name finds in the folders that the line has put on `PATH`. */
function onOwnPath(line: Line, name: string, shell: Shell): string | undefined {
  if (!shell.items("PATH") || !isKnown(name)) return undefined;
  const folders = shell.value("PATH").split(":").filter(isKnown);
  const { paths, drafts } = line;
  line.spend(STEPS_PER_FILE * folders.length);
  const files = folders.map((folder) => paths.real(paths.absolute(`${folder || "."}/${name}`, shell.cwd)));
  return files.find((file) => !isSystemProgram(file) && (paths.find(file) === "file" || drafts.isWritten(file)));
}

function byPath({ paths, drafts }: Line, word: string, written: string, absolute: string): Identity {
  const file = paths.real(absolute);
  // A rule for `scripts/*` must not be met by `scripts/../other`.
  const climbs = /\/\.\.\//.test(word);
  const folded = absolute.includes("/../") ? file : paths.fold(absolute);
  const relative = beneath(paths.cwd, folded, paths.notation);
  const forms = [
    ...(relative?.includes("/") ? [relative] : []),
    ...(relative ? [`./${relative}`] : []),
    ...(climbs ? [] : [word]),
    folded,
  ];
  const origin = baseName(drafts.originOf(file));
  const name = programNamed(written).names ? written : origin;
  return {
    program: programNamed(name),
    name,
    file,
    forms: forms.map(quoted),
    aliases: [...synonymsOf(written), origin, file],
    genuine: isSystemProgram(folded),
  };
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
const quoted = (word: string): string => (/\s/.test(word) ? `'${word}'` : word);
