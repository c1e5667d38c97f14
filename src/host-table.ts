import path from "node:path";

/** Another coding agent that is gated through its hooks. The code for each is in its folder of `hosts/`. */
interface Host {
  readonly title: string;
  /** The name of its folder, in a project and in the home folder. */
  readonly folder: string;
  /** Where it keeps the user's settings. A variable can move that. */
  userFolder(home: string, env: NodeJS.ProcessEnv): string;
  /** The files in the user's folder that decide whether a hook runs. The hook is installed in the first. */
  readonly userSettings: readonly [string, ...string[]];
  /** The files that self-protection guards in every folder of that name. A `*` is any part of a name. */
  readonly protectedFiles: readonly string[];
  /** Where an administrator's settings are, on Linux and on macOS. They can switch hooks off. */
  readonly systemFolders: readonly string[];
  /** Names in its folder that are in the classes `@secrets` and `@runs-later`. */
  readonly secrets: { readonly files: string };
  readonly runsLater: { readonly files?: string; readonly folders: string };
}

/** This file imports nothing of the gate, so that the policy and the command's small entry point can both read it. */
export const HOSTS = {
  claude: {
    title: "Claude Code",
    folder: ".claude",
    userFolder: (home, env) => path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude")),
    userSettings: ["settings.json"],
    protectedFiles: ["settings.json", "settings.local.json"],
    systemFolders: ["/etc/claude-code", "/Library/Application Support/ClaudeCode"],
    secrets: { files: ".credentials.json" },
    runsLater: { folders: "hooks skills commands agents plugins shell-snapshots" },
  },
  codex: {
    title: "Codex",
    folder: ".codex",
    userFolder: (home, env) => path.resolve(env.CODEX_HOME || path.join(home, ".codex")),
    userSettings: ["hooks.json", "config.toml"],
    protectedFiles: ["config.toml", "*.config.toml", "hooks.json"],
    systemFolders: ["/etc/codex"],
    secrets: { files: "auth.json" },
    runsLater: { files: "*.config.toml", folders: "hooks rules agents plugins" },
  },
  gemini: {
    title: "Gemini CLI",
    folder: ".gemini",
    userFolder: (home, env) => path.resolve(env.GEMINI_CLI_HOME || home, ".gemini"),
    userSettings: ["settings.json", "trustedFolders.json"],
    protectedFiles: ["settings.json", "trustedFolders.json"],
    systemFolders: ["/etc/gemini-cli", "/Library/Application Support/GeminiCli"],
    secrets: { files: "oauth_creds.json" },
    runsLater: { files: "trusted_hooks.json", folders: "hooks commands agents extensions policies bin" },
  },
} as const satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export const userFolderOf = (host: HostName, home: string): string => HOSTS[host].userFolder(home, process.env);

/** The hosts whose user folder a variable has moved, so that it cannot be recognised by its name. */
export const movedUserFolders = (home: string, env: NodeJS.ProcessEnv): [HostName, string][] =>
  HOST_NAMES.map((host): [HostName, string] => [host, HOSTS[host].userFolder(home, env)]).filter(
    ([host, folder]) => path.basename(folder) !== HOSTS[host].folder,
  );

export const movedUserSettings = (home: string): string[] =>
  movedUserFolders(home, process.env).flatMap(([host, folder]) =>
    HOSTS[host].userSettings.map((name) => path.join(folder, name)),
  );
