import { archives } from "./families/archives.ts";
import { awk } from "./families/awk.ts";
import { containers } from "./families/containers.ts";
import { databases } from "./families/databases.ts";
import { files } from "./families/files.ts";
import { find } from "./families/find.ts";
import { gh } from "./families/gh.ts";
import { git } from "./families/git.ts";
import { interpreters } from "./families/interpreters.ts";
import { launchers } from "./families/launchers.ts";
import { network } from "./families/network.ts";
import { packages } from "./families/packages.ts";
import { search } from "./families/search.ts";
import { sed } from "./families/sed.ts";
import { shells } from "./families/shells.ts";
import { system } from "./families/system.ts";
import { text } from "./families/text.ts";
import { toolchains } from "./families/toolchains.ts";
import { values } from "./families/values.ts";
import { wrappers } from "./families/wrappers.ts";
import type { Program } from "./form.ts";

export const PROGRAMS: readonly Program[] = [
  archives,
  awk,
  containers,
  databases,
  files,
  find,
  gh,
  git,
  interpreters,
  launchers,
  network,
  packages,
  search,
  sed,
  shells,
  system,
  text,
  toolchains,
  values,
  wrappers,
].flat();

/** Its arguments are guessed at, and its first operand is taken for a subcommand or task. */
const UNKNOWN: Program = { names: "", task: 1 };

const byName = new Map(
  PROGRAMS.flatMap((program) => program.names.split(/\s+/).map((name) => [name, program] as const)),
);

/** A version at the end of a name, as in `python3.12`, makes no other program. Nor does the file system of `mkfs.x`. */
export const programNamed = (name: string): Program =>
  byName.get(name) ?? byName.get(name.replace(/(?<=^mkfs)\..*|(?<=^newfs)_.*|-?\d[\d.]{0,8}$/, "")) ?? UNKNOWN;
