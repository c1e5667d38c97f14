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
import type { Program } from "./spec.ts";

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

const byName = new Map(
  PROGRAMS.flatMap((program) => program.names.split(/\s+/).map((name) => [name, program] as const)),
);

export const entryNamed = (name: string): Program | undefined => byName.get(name);
