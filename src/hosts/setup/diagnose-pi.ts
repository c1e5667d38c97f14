import fs from "node:fs";
import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import { onPath } from "../../paths/native.ts";
import { Glob } from "../../text/glob.ts";
import { asObject, type JsonObject, stringAt } from "../../util/json.ts";
import { isTrustedByPi, objectIn, withHome } from "../../workspace/pi-settings.ts";

const PACKAGE_NAME = "pi-permission-system";
const PEER = `@gotgenes/${PACKAGE_NAME}`;
const EXTENSION = "src/extension.ts";

/** A package or an extension that one of Pi's folders gives it. */
interface Source {
  readonly settings: string;
  readonly folder: string;
  readonly name: string | undefined;
  readonly options: JsonObject;
}

/** Why Pi would start without the gate in a folder, by its settings. Nothing if the user does not have Pi. */
export function problemsOfPi({ cwd, agentDir }: BaseFolders): string[] | undefined {
  const scopes = [agentDir, ...(isTrustedByPi(agentDir, cwd) ? [path.join(cwd, ".pi")] : [])];
  const sources = scopes.flatMap(sourcesIn);
  const ours = sources.filter(({ name }) => name === PACKAGE_NAME);
  const peer = sources
    .filter(({ name }) => name === PEER)
    .map(({ settings }) => `${settings} also loads ${PEER}. Remove it.`);
  // A project's entry replaces the user's.
  const deciding = ours.findLast(({ options }) => options.autoload !== false || options.extensions);
  if (deciding) return [...flawsOf(deciding), ...peer];
  const hasPi = onPath("pi") || fs.existsSync(path.join(agentDir, "settings.json"));
  return hasPi
    ? [`${path.join(agentDir, "settings.json")} does not load the gate. Add it with: pi install`, ...peer]
    : undefined;
}

function flawsOf({ settings, folder, options }: Source): string[] {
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

function sourcesIn(scope: string): Source[] {
  const settings = path.join(scope, "settings.json");
  const { packages, extensions } = objectIn(settings);
  const dropped = path.join(scope, "extensions");
  const found = fs.existsSync(dropped) ? fs.readdirSync(dropped).map((name) => path.join(dropped, name)) : [];
  const entries = [packages, extensions].flatMap((list) => (Array.isArray(list) ? list : []));
  return [...found.filter((folder) => fs.existsSync(path.join(folder, "package.json"))), ...entries].map((entry) => {
    const options = asObject(entry);
    const folder = folderOf(stringAt(options, "source") ?? String(entry), scope);
    const guessed = folder.endsWith(PEER) ? PEER : path.basename(folder);
    return {
      settings,
      folder,
      options,
      name: stringAt(objectIn(path.join(folder, "package.json")), "name") ?? guessed,
    };
  });
}

function folderOf(source: string, scope: string): string {
  const [, name] = /^npm:(@?[^@]+)/.exec(source) ?? [];
  if (name) return path.join(scope, "npm/node_modules", name);
  if (!/^(?:git:|(?:https?|ssh):\/\/)/.test(source))
    return path.resolve(scope, withHome(source)).replace(/[/\\]src[/\\]extension\.ts$/, "");
  const address = source.replace(/^(?:git:(?!\/\/))?(?:\w+:\/\/)?(?:[^@/]+@)?/, "").replace(/:\d*\/?/, "/");
  return path.join(scope, "git", address.replace(/[@#].*$/, "").replace(/\.git$/, ""));
}
