// Git rewrites a repository's settings whenever a branch gets an upstream, which happens all day while a server runs.
import fs from "node:fs";
import { ignoreErrors, realDisk } from "../../paths/disk.ts";
import { digestOf } from "../../text/digest.ts";

const MAX_BYTES = 256 * 1024;
const IS_GIT_CONFIG = /\/\.git\/(?:modules\/.*\/)?config$/s;
/** After a backslash, the next line belongs to a value. */
const BETWEEN_SECTIONS = /(?<=[^\\\r]\n)(?=\[)/;
/** As git and VS Code write it. */
const UPSTREAM = /^\[branch "[^"\\\n\0]+"\]\n(?:\t(?:remote|merge|vscode-merge-base) = [\w./+@-]+\n)*$/;

/** A digest of git's settings without the branches' upstreams. Any other file has none, nor one with a second name. */
export function digestOfGitConfig(real: string): string | undefined {
  const stats = IS_GIT_CONFIG.test(real) ? ignoreErrors(() => fs.lstatSync(real)) : undefined;
  if (!stats?.isFile() || stats.nlink > 1) return undefined;
  const text = realDisk.readBytes(real, MAX_BYTES)?.toString("latin1");
  if (text === undefined || text.length === MAX_BYTES) return undefined;
  const sections = text.split(BETWEEN_SECTIONS);
  const remotes = new Set(sections.map((section) => /^\[remote "(.*)"\]\n/.exec(section)?.[1]));
  // Git takes a name that is no remote for a folder, whose hooks a push would run.
  const isUpstream = (section: string): boolean =>
    UPSTREAM.test(section) && [...section.matchAll(/\tremote = (.*)/g)].every(([, name]) => remotes.has(name));
  return digestOf(sections.filter((section) => !isUpstream(section)).join(""));
}
