import fs from "node:fs";
import { shellQuote } from "../text/quoting.ts";
import { ConfigFile } from "./config-file.ts";
import type { Locations } from "./locations.ts";
import type { Settings } from "./settings.ts";
import type { TrustedFiles } from "./trust.ts";

export interface LegacyConfig {
  readonly settings: readonly Settings[];
  readonly warnings: readonly string[];
}

/** The gate that we replace once kept its config elsewhere. The settings there still count, but the rules do not. */
export function readLegacyConfig(locations: Locations, trusted: TrustedFiles | undefined): LegacyConfig {
  const { oldGlobal, oldProject, oldInPackage, globalConfig, projectConfig, home } = locations;
  const found = [oldGlobal, oldInPackage, oldProject].filter(
    (file) => fs.existsSync(file) && file !== globalConfig && file !== projectConfig,
  );
  const settingsOf = (file: string): Settings => {
    const config = new ConfigFile(file, { origin: "global", home });
    return (file === oldProject ? config.parse(trusted?.get(file)) : config.read()).settings;
  };
  const warningFor = (file: string): string =>
    `The rules in ${file} are not enforced there. Move it: mv ${shellQuote(file)} ${shellQuote(file === oldProject ? projectConfig : globalConfig)}`;
  return { settings: found.map(settingsOf), warnings: found.map(warningFor) };
}
