// The settings that git takes from variables. They concern every program, because any program may run git.
import { asOneWord, isKnown, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { memoise } from "../util/memoise.ts";

/** The variables that hold settings themselves, as opposed to the name of a file of settings. */
export const holdsGitSettings = (name: string): boolean =>
  /^GIT_CONFIG_(?:COUNT|PARAMETERS|(?:KEY|VALUE)_\d+)$/.test(name);

export const UNKNOWN_SETTING = `${UNKNOWN_TEXT}=${UNKNOWN_TEXT}`;

/** As `-c` takes it. An `=` can only stand in a subsection, whose name does not matter here. */
const settingOf = (key: string, value: string | undefined): string =>
  key.replaceAll("=", "_") + (value === undefined ? "" : `=${value}`);

/** The settings in a list of `NAME=value`, as `key=value`. */
export function settingsInVariables(environment: readonly string[]): string[] {
  const variables = new Map<string, string>();
  for (const variable of environment) {
    const [start, name] = /^GIT_CONFIG_(\w+)=/.exec(variable) ?? [];
    if (start && name) variables.set(name, asOneWord(variable.slice(start.length)));
  }
  // What the line does not set may be inherited.
  const count = variables.get("COUNT") ?? UNKNOWN_TEXT;
  const numbers = new Set([...variables.keys()].flatMap((name) => /^(?:KEY|VALUE)_(\d+)$/.exec(name)?.[1] ?? []));
  const numbered = [...numbers]
    .filter((number) => !/^\d*$/.test(count) || Number(number) < Number(count))
    .sort((a, b) => Number(a) - Number(b))
    .map((number) =>
      settingOf(variables.get(`KEY_${number}`) ?? UNKNOWN_TEXT, variables.get(`VALUE_${number}`) ?? UNKNOWN_TEXT),
    );
  return [...numbered, ...parseParameters(variables.get("PARAMETERS") ?? "")];
}

/** `'key=value'`, `'key'='value'` or `'key'=`, where `'\''` is a quote and `'\!'` is an exclamation mark. */
const PARAMETER = /'([^']*(?:'\\['!]'[^']*)*)'(=(?:'([^']*(?:'\\['!]'[^']*)*)')?)?(?:\s+|$)/gy;

const unquote = (text: string): string => text.replace(/'\\(['!])'/g, "$1");

function parseParameters(text: string): string[] {
  const found = [...text.matchAll(PARAMETER)];
  const settings = found.map(([, first = "", equals, value]) =>
    equals ? settingOf(unquote(first), value && unquote(value)) : unquote(first).replace(/^[^=]*/, (key) => key.trim()),
  );
  // Unknown text may close the quote and add any setting.
  const isWhole = isKnown(text) && found.reduce((sum, [all]) => sum + all.length, 0) === text.length;
  return isWhole ? settings : [...settings, UNKNOWN_SETTING];
}

const keysIn = memoise((list: string): ReadonlySet<string> => new Set(list.toLowerCase().split(/\s+/)));

/** In a list of keys, `*` is any subsection, and a section stands for all its keys. */
export function hasKey(list: string, key: string): boolean {
  const [section = "", ...rest] = key.toLowerCase().split(".");
  return keysIn(list).has(section) || keysIn(list).has(`${section}.${rest.length > 1 ? "*." : ""}${rest.at(-1)}`);
}

export const COSMETIC_KEYS = `color column advice i18n user.name user.email author committer status grep core.quotePath
  core.abbrev core.autocrlf core.eol core.safecrlf core.fileMode core.ignoreCase core.whitespace core.longPaths
  core.precomposeUnicode core.preloadIndex core.untrackedCache core.commentChar diff.algorithm diff.context
  diff.interHunkContext diff.renames diff.renameLimit diff.noPrefix diff.mnemonicPrefix diff.srcPrefix diff.dstPrefix
  diff.relative diff.colorMoved diff.colorMovedWS diff.indentHeuristic diff.submodule diff.ignoreSubmodules
  diff.suppressBlankEmpty diff.wordRegex diff.wsErrorHighlight log.date log.decorate log.abbrevCommit log.follow
  log.mailmap log.showRoot log.showSignature format.pretty pretty blame.date blame.showEmail blame.coloring branch.sort
  tag.sort versionsort.suffix init.defaultBranch commit.gpgSign tag.gpgSign merge.conflictStyle gc.auto
  maintenance.auto`;

export const isCosmetic = (setting: string): boolean =>
  isKnown(setting) &&
  (hasKey(COSMETIC_KEYS, setting.split("=", 1)[0] ?? "") || /^core\.pager=(?:cat)?$/i.test(setting));

const SECTION = /\[([\w.-]+)(?:\s+"((?:[^"\\\n]|\\.)*)")?\]/;
const ENTRY = /([a-z][\w-]*)[ \t]*(?:=((?:[^"\\\n#;]|\\\r?[\s\S]|"(?:[^"\\\n]|\\\r?[\s\S])*")*))?/;
const ITEM = new RegExp(`[#;].*|${SECTION.source}|${ENTRY.source}`, "gi");
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** The settings in the text of one of git's config files, as `key=value`. */
export function settingsInFile(text: string): string[] {
  const settings: string[] = [];
  let prefix = "";
  for (const [, section, subsection, key, value] of text.matchAll(ITEM)) {
    if (section) prefix = section.toLowerCase() + (subsection ? `.${subsection.replace(/\\(.)/g, "$1")}` : "");
    const plain = value?.trim().replace(/"|\\\r?([\s\S])/g, (_, char = "") => ESCAPES[char] ?? char);
    if (key) settings.push(settingOf(`${prefix}.${key.toLowerCase()}`, plain));
  }
  return settings;
}
