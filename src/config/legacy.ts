import fs from "node:fs";
import { shellQuote } from "../text/quoting.ts";
import { ConfigFile } from "./config-file.ts";
import type { Locations } from "./locations.ts";
import type { Settings } from "./settings.ts";
import type { ProjectFolder } from "./trust.ts";
import type { UnreviewedFiles } from "./unreviewed-files.ts";

export interface LegacyConfig {
  readonly settings: readonly Settings[];
  readonly warnings: readonly string[];
}

/**
 * The gate that we replace once kept its config elsewhere. The settings there still count, but the rules do not. A
 * `config.jsonc` is not read either, and gets the same warning.
 */
export function readLegacyConfig(
  locations: Locations,
  folders: readonly ProjectFolder[],
  unreviewed: UnreviewedFiles,
): LegacyConfig {
  const { oldGlobal, oldInPackage, globalConfig, projectConfig, home } = locations;
  const open = (file: string, folder?: string): ConfigFile => new ConfigFile(file, { origin: "global", home, folder });
  const found = [
    ...[oldGlobal, oldInPackage].map((file) => ({ file, successor: globalConfig, read: () => open(file).read() })),
    ...folders.map(({ locations: { oldProject: file, projectConfig: successor }, trusted, above }) => ({
      file,
      successor,
      read: () => open(file, above).parse(unreviewed.loadable(file, trusted?.get(file))),
    })),
  ].filter(({ file }) => fs.existsSync(file) && file !== globalConfig && file !== projectConfig);
  const misnamed = [locations.adminConfig, globalConfig, ...folders.map((one) => one.locations.projectConfig)]
    .map((successor) => ({ file: `${successor}c`, successor }))
    .filter(({ file, successor }) => fs.existsSync(file) && !fs.existsSync(successor));
  return {
    settings: found.map(({ read }) => read().settings),
    warnings: [...found, ...misnamed].map(
      ({ file, successor }) =>
        `The rules in ${file} are not enforced there. Move it: mv ${shellQuote(file)} ${shellQuote(successor)}`,
    ),
  };
}
