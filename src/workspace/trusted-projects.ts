import fs from "node:fs";
import * as v from "valibot";
import type { Locations } from "../config/locations.ts";
import { snapshotProject, type TrustedFiles } from "../config/trust.ts";
import { digestOf } from "../text/digest.ts";
import { messageOf } from "../text/display.ts";
import { updateFile } from "../util/update-file.ts";
import { WatchedFile } from "../util/watched-file.ts";
import { wasTrustedInPi } from "./pi-settings.ts";

type Stored = { version: 1; projects: Record<string, string> };

const digestOfFiles = (files: TrustedFiles): string =>
  digestOf(JSON.stringify([...files.values()].filter((content) => content !== undefined).map(String)));

/** What `pi-permit trust` has recorded. A hook has no session to keep a snapshot in, so a digest of one is stored. */
export class TrustedProjects {
  readonly #locations: Locations;

  constructor(locations: Locations) {
    this.#locations = locations;
  }

  /** The project's files, if the user has trusted these very files, or has trusted the folder in Pi. */
  trustedFiles(): TrustedFiles | undefined {
    const { agentDir, cwd, projectConfig } = this.#locations;
    if (!fs.existsSync(projectConfig)) return undefined;
    const files = snapshotProject(this.#locations);
    if (wasTrustedInPi(agentDir, cwd)) return files;
    const digest = this.#read().projects[fs.realpathSync(cwd)];
    return digest && digest === digestOfFiles(files) ? files : undefined;
  }

  set(trusted: boolean): Promise<void> {
    const { trustedProjects, cwd } = this.#locations;
    return updateFile(trustedProjects, () => {
      const stored = this.#read();
      const digest = trusted ? digestOfFiles(snapshotProject(this.#locations)) : undefined;
      return `${JSON.stringify({ ...stored, projects: { ...stored.projects, [fs.realpathSync(cwd)]: digest } }, null, 2)}\n`;
    });
  }

  #read(): Stored {
    const file = this.#locations.trustedProjects;
    const content = new WatchedFile(file).read();
    try {
      if (content instanceof Error) throw content;
      const format = v.looseObject({ version: v.literal(1), projects: v.record(v.string(), v.string()) });
      return content === undefined ? { version: 1, projects: {} } : v.parse(format, JSON.parse(content));
    } catch (error) {
      throw new Error(`Cannot read ${file}: ${messageOf(error)}`);
    }
  }
}
