// What npm, pnpm, yarn and bun need in the sandbox: their settings, without the credentials.
import fs from "node:fs";
import path from "node:path";
import { fileNameFor } from "../../text/digest.ts";
import { maskSecrets } from "../../text/masking.ts";
import { writeAtomically } from "../../util/update-file.ts";
import type { Mount } from "../plan/access-map.ts";
import { trackedAmong } from "../plan/git.ts";
import type { Plan } from "../plan/plan.ts";

const MAX_SETTINGS_BYTES = 256 * 1024;
const IN_PROJECT = [".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"];
const IN_HOME = [".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"];
const IN_CONFIG_HOME = ["pnpm/rc", "pnpm/auth.ini", ".bunfig.toml"];

/** A line of an `.npmrc` or a `.yarnrc`, with its key. */
const SETTING = /^\s*"?([@/\w-][^\s="]*)"?(?:\s*=|\s+["\w])/;
const CREDENTIAL_KEY = /(?:^|:)(?:_\w+|key|cert|otp|username|email)(?:\[\])?$|token|passw|secret|credential/i;
/** In YAML and TOML. The third form is a YAML value that starts on the next line. */
const CREDENTIAL_VALUE =
  /((?:token|password|authIdent)["']?\s*[=:]\s*)(?:"[^"]*"|'[^']*'|[>|][+-]?(?:\n +[^\s:]+$)+|[^\s,]+)/gim;
/** Some registries take the token as a part of the path. */
const TOKEN_IN_URL = /(?<!\/)\/(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Z])[\w-]{20,}(?=\/)/g;
const IS_STRUCTURED = /\.(?:yml|toml)$/;

export const packageManagerVariables = (hasNetwork: boolean, pnpmStore: string | undefined): NodeJS.ProcessEnv => ({
  // By default, pnpm installs before it runs a script if it finds anything out of date.
  pnpm_config_verify_deps_before_run: "warn",
  // Left to itself, it picks another store where it cannot link files.
  ...(pnpmStore && { pnpm_config_store_dir: pnpmStore }),
  // Otherwise they take over a minute to find out that a host is refused.
  ...(hasNetwork ? QUICK_RETRIES : { pnpm_config_fetch_retries: "0", npm_config_fetch_retries: "0" }),
});

const QUICK_RETRIES = Object.fromEntries(
  ["npm", "pnpm"].flatMap((name) => ["min", "max"].map((end) => [`${name}_config_fetch_retry_${end}timeout`, "1000"])),
);

interface SettingsFile {
  readonly name: string;
  readonly real: string;
  readonly text: string;
}

export interface VisibleSettings {
  readonly mounts: readonly Mount[];
  /** The variables that the settings use. Yarn fails if one is missing. */
  readonly variables: ReadonlySet<string>;
}

/** Copies without the credentials take the place of the user's settings, and of the project's if those are hidden. */
export function visibleSettings(plan: Plan, inherited: NodeJS.ProcessEnv): VisibleSettings {
  const { paths, git, dataFolder, openings } = plan;
  const configHome = inherited.XDG_CONFIG_HOME || path.join(paths.home, ".config");
  const ofUser = [
    ...IN_HOME.map((name) => path.join(paths.home, name)),
    ...IN_CONFIG_HOME.map((name) => path.join(configHome, name)),
    ...[inherited.npm_config_userconfig, inherited.NPM_CONFIG_USERCONFIG].flatMap((file) => file || []),
  ];
  const ofProject = [git.top, paths.realCwd].flatMap((folder) => IN_PROJECT.map((name) => path.join(folder, name)));
  const files = [...new Set([...ofUser, ...ofProject])].flatMap((name) => {
    const bytes = paths.disk.readBytes(name, MAX_SETTINGS_BYTES);
    return bytes ? [{ name, real: paths.real(paths.absolute(name)), text: new TextDecoder().decode(bytes) }] : [];
  });
  const mounts = files.flatMap(({ name, real, text }): Mount[] => {
    const isOpened = openings.some(({ file }) => file.location.real === real && file.access !== "list");
    // Git would take the copy for a change, and could commit it.
    if (isOpened || trackedAmong([real], git, paths).length) return [];
    const shown = shownOf({ name, real, text }, ofUser.includes(name), plan);
    if (shown === undefined) return [];
    const source = stored(path.join(dataFolder, "settings", fileNameFor(shown)), shown, 0o400);
    return [{ path: real, access: "read", isFolder: false, source }];
  });
  const variables = files.flatMap(({ text }) => [...text.matchAll(/\$\{?(\w+)/g)].map(([, name = ""]) => name));
  return { mounts, variables: new Set(variables) };
}

/** Nothing if the file is to be left as the rules have it. */
function shownOf({ name, real, text }: SettingsFile, isUsers: boolean, plan: Plan): string | undefined {
  if (plan.accessMap.accessAt(real) !== "none") return isUsers ? withoutCredentials(name, text) : undefined;
  // A command could link one of these names to any hidden file. Only a user's dotfiles link to a file of the same name.
  const isGenuine =
    real === plan.paths.withRealParent(name) || (isUsers && real.endsWith(path.basename(name).slice(1)));
  if (!isGenuine) return undefined;
  const { isDeniedByName } = plan.accessOf(real, false, plan.roots.areaOf(real));
  return isDeniedByName || IS_STRUCTURED.test(name) ? "" : withoutCredentials(name, text);
}

/** Comments go too, because people keep old tokens in them. */
function withoutCredentials(name: string, text: string): string {
  const lines = text
    .replace(/(:\/\/)[^\s/"']*@/g, "$1")
    .replace(TOKEN_IN_URL, "/redacted")
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/(?:^|\s)[#;][^"']*$|^\s*[#;].*/, ""));
  if (IS_STRUCTURED.test(name)) return lines.join("\n").replace(CREDENTIAL_VALUE, '$1""');
  const isHarmless = (line: string): boolean =>
    !CREDENTIAL_KEY.test(SETTING.exec(line)?.[1] ?? "_unknown") && maskSecrets(line) === line;
  return `${lines.filter(isHarmless).join("\n")}\n`;
}

/** The file's path is made from its content, so one that exists is up to date. */
export function stored(file: string, text: string, mode: number): string {
  if (!fs.existsSync(file)) writeAtomically(file, text, mode);
  return file;
}
