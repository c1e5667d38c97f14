import fs from "node:fs";
import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import { expandTilde, findOnPath } from "../../paths/native.ts";
import { isOldPi, oldPiMessage } from "../../pi-version.ts";
import { Glob } from "../../text/glob.ts";
import { asObject, type JsonObject, stringAt } from "../../util/json.ts";
import { isTrustedByPi, readPiFile } from "../../workspace/pi-settings.ts";

const PACKAGE_NAME = "pi-permission-system";
const PEER = `@gotgenes/${PACKAGE_NAME}`;
const EXTENSION = "src/extension.ts";

/** A package or an extension that Pi loads. */
interface Source {
  readonly settings: string;
  /** As `pi remove` takes it. */
  readonly source: string;
  readonly folder: string;
  readonly name: string | undefined;
  readonly options: JsonObject;
}

/** The reasons in Pi's settings why it would start without the gate. It returns nothing if the user lacks Pi. */
export function diagnosePi({ cwd, agentDir }: BaseFolders): string[] | undefined {
  const piFolders = [agentDir, ...(isTrustedByPi(agentDir, cwd) ? [path.join(cwd, ".pi")] : [])];
  const sources = piFolders.flatMap(sourcesIn);
  const ours = sources.filter(({ name }) => name === PACKAGE_NAME);
  const peer = sources
    .filter(({ name }) => name === PEER)
    .map(({ settings }) => `${settings} also loads ${PEER}. Remove it.`);
  // A project's entry replaces the user's.
  const deciding = ours.findLast(({ options }) => options.autoload !== false || options.extensions);
  if (deciding) return [...checkSource(deciding), ...checkVersion(), ...peer];
  const hasPi = findOnPath("pi") || fs.existsSync(path.join(agentDir, "settings.json"));
  return hasPi
    ? [`${path.join(agentDir, "settings.json")} does not load the gate. Add it with: pi install`, ...peer]
    : undefined;
}

/** It reads the package that the `pi` on the PATH belongs to, which is quicker than starting it. */
function checkVersion(): string[] {
  const command = findOnPath("pi");
  const [folder] = (command && /^.*[/\\]pi-coding-agent(?=[/\\])/.exec(fs.realpathSync(command))) || [];
  const version = folder && stringAt(readPiFile(path.join(folder, "package.json")), "version");
  return version && isOldPi(version) ? [`Every call is blocked. ${oldPiMessage(version)}`] : [];
}

/** Where Pi's settings, or the project's, load this package and the one that it replaces. */
export function gatesInPi({ cwd, agentDir }: BaseFolders): {
  hasOurs: boolean;
  peers: { source: string; isLocal: boolean }[];
} {
  const local = path.join(cwd, ".pi");
  const sources = [agentDir, local].flatMap(sourcesIn);
  const peers = sources.filter(({ name }) => name === PEER);
  return {
    hasOurs: sources.some(({ name }) => name === PACKAGE_NAME),
    peers: peers.map(({ source, settings }) => ({ source, isLocal: path.dirname(settings) === local })),
  };
}

function checkSource({ settings, folder, options }: Source): string[] {
  if (isFilteredOut(options.extensions)) return [`${settings} filters the gate's extension out. See: pi config`];
  return fs.existsSync(path.join(folder, EXTENSION)) ? [] : [`${settings} names ${folder}, where the gate is not.`];
}

function isFilteredOut(filters: unknown): boolean {
  if (!Array.isArray(filters)) return false;
  const marked = (mark: string): string[] => filters.map(String).filter((one) => /^[-+!]?/.exec(one)?.[0] === mark);
  const fits = (filter: string): boolean => {
    const glob = new Glob(filter.replace(/^[-+!]?(?:\.\/)?/, "").replace("**/", "*"));
    return glob.matches(EXTENSION) || glob.matches(path.basename(EXTENSION));
  };
  if (!filters.length || marked("-").some(fits)) return true;
  return !marked("+").some(fits) && (marked("!").some(fits) || (marked("").length > 0 && !marked("").some(fits)));
}

function sourcesIn(piFolder: string): Source[] {
  const settings = path.join(piFolder, "settings.json");
  const { packages, extensions } = readPiFile(settings);
  const extensionsFolder = path.join(piFolder, "extensions");
  const found = fs.existsSync(extensionsFolder)
    ? fs.readdirSync(extensionsFolder).map((name) => path.join(extensionsFolder, name))
    : [];
  const entries = [packages, extensions].flatMap((list) => (Array.isArray(list) ? list : []));
  return [...found.filter((folder) => fs.existsSync(path.join(folder, "package.json"))), ...entries].map((entry) => {
    const options = asObject(entry);
    const source = stringAt(options, "source") ?? String(entry);
    const folder = folderOf(source, piFolder);
    const guessed = folder.endsWith(PEER) ? PEER : path.basename(folder);
    return {
      settings,
      source,
      folder,
      options,
      name: stringAt(readPiFile(path.join(folder, "package.json")), "name") ?? guessed,
    };
  });
}

function folderOf(source: string, piFolder: string): string {
  const [, name] = /^npm:(@?[^@]+)/.exec(source) ?? [];
  if (name) return path.join(piFolder, "npm/node_modules", name);
  if (!/^(?:git:|(?:https?|ssh):\/\/)/.test(source))
    return path.resolve(piFolder, expandTilde(source)).replace(/[/\\]src[/\\]extension\.ts$/, "");
  const address = source.replace(/^(?:git:(?!\/\/))?(?:\w+:\/\/)?(?:[^@/]+@)?/, "").replace(/:\d*\/?/, "/");
  return path.join(piFolder, "git", address.replace(/[@#].*$/, "").replace(/\.git$/, ""));
}
