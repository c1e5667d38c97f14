import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import { HOSTS, type HostName, userFolderOf } from "../../host-table.ts";
import { packageFile } from "../../package-files.ts";
import { asWord } from "../../text/quoting.ts";
import { asObject, type JsonObject, objectsIn, stringAt } from "../../util/json.ts";
import { ADAPTERS, SETUPS } from "../index.ts";
import type { HostSetup, InstalledHook } from "./host-setup.ts";
import { readSettingsOrEmpty } from "./settings-file.ts";

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Our hook's entry in one host's user settings. */
export class HookEntry {
  readonly host: HostName;
  readonly setup: HostSetup;
  readonly file: string;
  readonly event: string;
  readonly #agentDir: string;
  readonly #defers: boolean;

  constructor(host: HostName, { home, agentDir }: BaseFolders, defers = false) {
    this.host = host;
    this.setup = SETUPS[host];
    this.file = path.join(userFolderOf(host, home), HOSTS[host].userSettings[0]);
    this.event = ADAPTERS[host].events[0];
    this.#agentDir = agentDir;
    this.#defers = defers;
  }

  /** A project can set the variables and the `PATH` of a host's hooks, so the command depends on neither. */
  get group(): { matcher: string; hooks: [object] } {
    const program = [process.execPath, packageFile("dist/pi-permit.cjs")].map(asWord).join(" ");
    const command = `/usr/bin/env NODE_OPTIONS= PI_CODING_AGENT_DIR=${asWord(this.#agentDir)} ${program} hook ${this.host}`;
    return { matcher: this.setup.matcher, hooks: [this.setup.handler(this.#defers ? `${command} --defer` : command)] };
  }

  /** Our hooks that the host runs, those of an administrator first. It skips a file that is broken. */
  get installed(): InstalledHook[] {
    return [this.setup.managedFile(), this.file].flatMap((file) => this.findIn(readSettingsOrEmpty(file)));
  }

  groupsIn(settings: JsonObject): unknown[] {
    return asList(asObject(settings.hooks)[this.event]);
  }

  /** It also finds hooks that were written by hand, or by another copy of the package. */
  findIn(settings: JsonObject): InstalledHook[] {
    const ours = new RegExp(`pi-permit(?:\\.cjs)?['"]? +hook +${this.host}\\b`);
    return this.groupsIn(settings).flatMap((one, group) => {
      const { hooks, matcher } = asObject(one);
      return objectsIn(hooks).flatMap((handler, index, all) => {
        const command = stringAt(handler, "command") ?? "";
        const defers = / hook +\w+ +--defer\b/.test(command);
        return ours.test(command) ? { group, index, handler, command, matcher, defers, alone: all.length === 1 } : [];
      });
    });
  }
}
