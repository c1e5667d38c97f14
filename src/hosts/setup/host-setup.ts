import type { JsonObject } from "../../util/json.ts";

export const HOOK_TIMEOUT_SECONDS = 30;

/** Appended to the hook's command, because a host lets the call run if a hook crashes or cannot start. */
export const OR_BLOCK =
  " || { echo 'The permission gate failed, so the call is blocked. Run: pi-permit doctor' >&2; exit 2; }";

/** What `pi-permit install` and `doctor` need to know about one host. */
export interface HostSetup {
  /** The pattern that makes the hook see every tool. */
  readonly matcher: string;
  /** The hook as the host's settings write it. */
  handler(command: string): object;
  /** Whether the host understands `"onFailure": "block"` in a handler. */
  readonly hasOnFailure: boolean;
  /** The administrator's settings, in which a hook holds for every user. */
  managedFile(): string;
  /** The name of its shell tool, for the test call of `doctor`. */
  readonly shellTool: string;
  /** What the user still has to do after an install, or to know after an uninstall. */
  readonly afterInstall: string;
  readonly afterUninstall?: string;
  /** The reasons why the host would not run a hook that is in its settings. */
  findProblems(installation: Installation): string[] | Promise<string[]>;
}

/** One of our handlers in a host's settings. */
export interface InstalledHook {
  readonly group: number;
  readonly index: number;
  readonly handler: JsonObject;
  readonly command: string;
  readonly matcher: unknown;
  /** Its command has `--defer`. */
  readonly defers: boolean;
  /** Its group has no other handler. */
  readonly alone: boolean;
}

export interface Installation {
  /** The host's user settings. */
  readonly file: string;
  /** The settings that hold the hook: the user's or the administrator's. */
  readonly hookFile: string;
  readonly installed: InstalledHook;
  readonly cwd: string;
  /** The host's own program, if it is on the `PATH`. */
  readonly program: string | undefined;
}
