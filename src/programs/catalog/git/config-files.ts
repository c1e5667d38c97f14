import { isKnown, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { settingsInFile, settingsInVariables, UNKNOWN_SETTING } from "../../git-settings.ts";
import { type Surroundings, variableIn } from "../../matching/hints.ts";

/** The `-c` options that git's variables stand for. A file that replaces the user's settings is looked into. */
export function optionsFromVariables(words: readonly string[], surroundings: Surroundings): string[] {
  const files = ["GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"].flatMap((name) => variableIn(surroundings, name) || []);
  // After `-C`, a relative path leads to another file.
  const textsOf = (file: string): string[] =>
    words.includes("-C") && !file.startsWith("/") ? [UNKNOWN_TEXT] : surroundings.texts(file);
  const inFiles = files
    .filter((file) => file !== "/dev/null")
    .flatMap((file) => [`include.path=${file}`, ...settingsInUse(textsOf(file), words)]);
  return [...inFiles, ...settingsInVariables(surroundings.environment)].flatMap((setting) => ["-c", setting]);
}

/** Leaves out the aliases that the command does not use. */
function settingsInUse(texts: readonly string[], words: readonly string[]): string[] {
  const settings = texts.flatMap(settingsInFile);
  if (!texts.every(isKnown) || settings.some((setting) => /^include(?:if)?\./.test(setting)))
    settings.push(UNKNOWN_SETTING);
  const byAlias = new Map<string | undefined, string[]>();
  for (const setting of settings) {
    const alias = /^alias\.([^.=]*)/.exec(setting)?.[1];
    byAlias.get(alias)?.push(setting) ?? byAlias.set(alias, [setting]);
  }
  const used = new Set(words.every(isKnown) ? [undefined, ...words.map((word) => word.toLowerCase())] : byAlias.keys());
  for (const alias of used)
    for (const setting of byAlias.get(alias) ?? []) for (const word of setting.split(/[^\w-]+/)) used.add(word);
  return [...used].flatMap((alias) => byAlias.get(alias) ?? []);
}
