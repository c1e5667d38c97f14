import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import { HOOK_SETTINGS, type HostName, hostFolders } from "../../host-table.ts";
import { packageFile } from "../../package-files.ts";
import { shellQuoted } from "../../text/quoting.ts";
import { asObject, type JsonObject, stringAt } from "../../util/json.ts";
import { ADAPTERS } from "../adapters.ts";

const TIMEOUT_SECONDS = 30;

/** A hook that crashes or cannot start would let the call run. */
const OR_BLOCK =
  " || { echo 'The permission gate failed, so the call is blocked. Run: pi-permit doctor' >&2; exit 2; }";

interface Form {
  readonly matcher: string;
  handler(command: string): object;
  /** What the user still has to do. */
  readonly remains: string;
}

const FORMS: Record<HostName, Form> = {
  claude: {
    matcher: "*",
    handler: (command) => ({
      type: "command",
      command: command + OR_BLOCK,
      timeout: TIMEOUT_SECONDS,
      onFailure: "block",
    }),
    remains: "No trust step remains. Restart Claude Code if it is running.",
  },
  // It starts hooks in the user's shell, which need not know braces.
  codex: {
    matcher: "*",
    handler: (command) => ({ type: "command", command, timeout: TIMEOUT_SECONDS, onFailure: "block" }),
    remains:
      "One step remains: Codex skips a hook until you trust it, and codex exec says nothing. Start codex, and review the hook there.",
  },
  gemini: {
    matcher: ".*",
    handler: (command) => ({
      name: "pi-permit",
      type: "command",
      command: command + OR_BLOCK,
      timeout: TIMEOUT_SECONDS * 1000,
    }),
    remains:
      "One step remains: Gemini CLI runs hooks only in a folder that you trust. Restart it, and trust the project when it asks.",
  },
};

/** One of our handlers in a host's settings. */
export interface Installed {
  readonly group: number;
  readonly index: number;
  readonly handler: JsonObject;
  readonly command: string;
  readonly matcher: unknown;
  /** Its group has no other handler. */
  readonly alone: boolean;
}

const word = (text: string): string => (/^[\w/.@+-]+$/.test(text) ? text : shellQuoted(text));
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The hook as one host's user settings have it. */
export class HookEntry {
  readonly host: HostName;
  readonly file: string;
  readonly event: string;
  readonly #agentDir: string;

  constructor(host: HostName, { home, agentDir }: BaseFolders) {
    this.host = host;
    this.file = path.join(hostFolders(home)[host], HOOK_SETTINGS[host][0]);
    this.event = ADAPTERS[host].events[0];
    this.#agentDir = agentDir;
  }

  get remains(): string {
    return FORMS[this.host].remains;
  }

  /** A project can set variables for a host's hooks, and its `PATH`, so the command depends on neither. */
  get group(): { matcher: string; hooks: [object] } {
    const { matcher, handler } = FORMS[this.host];
    const program = [process.execPath, packageFile("dist/pi-permit.cjs")].map(word).join(" ");
    const command = `/usr/bin/env NODE_OPTIONS= PI_CODING_AGENT_DIR=${word(this.#agentDir)} ${program} hook ${this.host}`;
    return { matcher, hooks: [handler(command)] };
  }

  groupsIn(settings: JsonObject): unknown[] {
    return listOf(asObject(settings.hooks)[this.event]);
  }

  /** Also those that were written by hand, or by another copy of the package. */
  in(settings: JsonObject): Installed[] {
    const ours = new RegExp(`pi-permit(?:\\.cjs)?['"]? +hook +${this.host}\\b`);
    return this.groupsIn(settings).flatMap((one, group) => {
      const { hooks, matcher } = asObject(one);
      return listOf(hooks).flatMap((each, index, all) => {
        const [handler, command = ""] = [asObject(each), stringAt(asObject(each), "command")];
        return ours.test(command) ? { group, index, handler, command, matcher, alone: all.length === 1 } : [];
      });
    });
  }
}

export interface Examined {
  /** The host's user settings with the hook in them. */
  readonly file: string;
  readonly installed: Installed;
  readonly cwd: string;
  /** The host's own program, if it is on the `PATH`. */
  readonly program: string | undefined;
}
