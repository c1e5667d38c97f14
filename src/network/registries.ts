import path from "node:path";
import type { Destination, PackageManager } from "../effects/effect.ts";
import type { PathContext } from "../paths/path-context.ts";
import { expandBraces } from "../text/portable-globs.ts";
import { memoise, once } from "../util/memoise.ts";
import { outputOf } from "./default-registries.ts";
import { destinationsOfUrl, nameOfDestination, urlsIn } from "./hosts.ts";
import { REGISTRY_SETTINGS } from "./registry-settings.ts";
import { type Setting, settingsIn } from "./settings-files.ts";

const MAX_SETTINGS_BYTES = 256 * 1024;
const MANAGERS = Object.keys(REGISTRY_SETTINGS) as PackageManager[];

/** The hosts in `@registries`. They come from the user's settings and the programs' defaults, never from a project. */
export class Registries {
  readonly #paths: PathContext;
  readonly #storeFolder: string;

  /** `storeFolder` is where the programs' answers are kept. */
  constructor(paths: PathContext, storeFolder: string) {
    this.#paths = paths;
    this.#storeFolder = storeFolder;
  }

  includes(destination: Destination): boolean {
    return this.#names().has(nameOfDestination(destination));
  }

  /** The registry that a package comes from if nothing else is said. */
  mainOf(manager: PackageManager): Destination[] {
    return this.#mainUrls(manager)
      .slice(0, 1)
      .flatMap((url) => destinationsOfUrl(url));
  }

  readonly defaultsOf = memoise((manager: PackageManager): string[] => {
    const { defaults, defaultLine = /^https?:/ } = REGISTRY_SETTINGS[manager];
    for (const command of defaults) {
      const lines = outputOf(command, this.#paths, this.#storeFolder).split("\n");
      const urls = lines.filter((line) => defaultLine.test(line)).flatMap(urlsIn);
      if (urls.length) return urls;
    }
    return [];
  });

  /** The user's settings, the strongest first. */
  readonly settingsOf = memoise((manager: PackageManager): Setting[] => {
    const { files, variables } = REGISTRY_SETTINGS[manager];
    const fromVariables = Object.entries(this.#paths.variables ?? {}).flatMap(([name, value = ""]) => {
      const key = variables.exec(name)?.[1];
      return key ? [{ key: key.toLowerCase().replaceAll("_", "-"), value }] : [];
    });
    const inFiles = files
      .flatMap((file) => expandBraces(file))
      .map((file) => this.#withVariables(file))
      .filter((file) => path.isAbsolute(file) && !this.#isInProject(file))
      .flatMap((file) => this.settingsInFile(file).reverse());
    return [...fromVariables, ...inFiles];
  });

  settingsInFile(file: string): Setting[] {
    const text = new TextDecoder().decode(this.#paths.disk.readBytes(file, MAX_SETTINGS_BYTES));
    const withValues = (value: string): string =>
      value.replace(/\$\{(\w+)\}/g, (whole, name: string) => this.#paths.variables?.[name] ?? whole);
    return settingsIn(text).map(({ key, value }) => ({
      key,
      value: withValues(value),
      hasVariables: value.includes("${"),
    }));
  }

  readonly #names = once(() => {
    const urls = MANAGERS.flatMap((manager) => {
      const others = this.settingsOf(manager).filter(({ key }) => REGISTRY_SETTINGS[manager].others.test(key));
      return [...this.#mainUrls(manager), ...others.flatMap(({ value }) => urlsIn(value))];
    });
    return new Set([...urls, ...this.#crateUrls()].flatMap((url) => destinationsOfUrl(url)).map(nameOfDestination));
  });

  #mainUrls(manager: PackageManager): string[] {
    const setting = this.settingsOf(manager).find(({ key }) => REGISTRY_SETTINGS[manager].main.test(key));
    const urls = setting ? urlsIn(setting.value) : this.defaultsOf(manager);
    return manager === "go" ? [...urls, ...this.#checksumUrls()] : urls;
  }

  /** Go checks a new module against a database, which it names without a scheme. */
  #checksumUrls(): string[] {
    const setting = this.settingsOf("go").find(({ key }) => key === "gosumdb");
    const name = setting?.value ?? outputOf(["go", "env", "GOSUMDB"], this.#paths, this.#storeFolder);
    return /^[\w-]+\.[\w.-]+/.exec(name)?.map((host) => `https://${host}`) ?? [];
  }

  /** An index of Cargo's names the host that has its files. Cargo keeps that once the user has fetched anything. */
  #crateUrls(): string[] {
    const folder = this.#withVariables("$CARGO_HOME/registry/index");
    const indexes = this.#isInProject(folder) ? [] : this.#paths.disk.entries(folder);
    return indexes.flatMap(({ name }) => {
      const text = this.#paths.disk.readBytes(path.join(folder, name, "config.json"), MAX_SETTINGS_BYTES)?.toString();
      return /"dl"\s*:\s*"([^"]+)"/.exec(text ?? "")?.[1] ?? [];
    });
  }

  #withVariables(file: string): string {
    const { home, variables } = this.#paths;
    const usual: Record<string, string> = { XDG_CONFIG_HOME: `${home}/.config`, CARGO_HOME: `${home}/.cargo` };
    return file.replace(/^~|^\$(\w+)/, (_, name?: string) => (name ? variables?.[name] || usual[name] || "" : home));
  }

  /** Pi may have been started in the home folder, whose files are the user's all the same. */
  #isInProject(file: string): boolean {
    const paths = this.#paths;
    return paths.contains(paths.realCwd, paths.real(file)) && !paths.contains(paths.realCwd, paths.real(paths.home));
  }
}
