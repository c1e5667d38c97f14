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
  /** The files that self-protection guards in every folder of that name. */
  readonly protectedFiles: readonly string[];
  /** Its files in the class `@secrets`, and its folders in the class `@runs-later`. */
  readonly secretFiles: readonly string[];
  readonly runsLaterFolders: readonly string[];
}

/** This file imports nothing of the gate, so that the policy and the command's small entry point can both read it. */
export const HOSTS = {
  claude: {
    title: "Claude Code",
    folder: ".claude",
    userFolder: (home, env) => path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude")),
    userSettings: ["settings.json"],
    protectedFiles: ["settings.json", "settings.local.json"],
    secretFiles: [],
    runsLaterFolders: [
      "*/.claude/hooks",
      "*/.claude/skills",
      "*/.claude/commands",
      "*/.claude/agents",
      "~/.claude/plugins",
    ],
  },
  codex: {
    title: "Codex",
    folder: ".codex",
    userFolder: (home, env) => path.resolve(env.CODEX_HOME || path.join(home, ".codex")),
    userSettings: ["hooks.json", "config.toml"],
    protectedFiles: ["config.toml", "hooks.json"],
    secretFiles: ["~/.codex/auth.json"],
    runsLaterFolders: ["~/.codex/plugins"],
  },
  gemini: {
    title: "Gemini CLI",
    folder: ".gemini",
    userFolder: (home, env) => path.resolve(env.GEMINI_CLI_HOME || home, ".gemini"),
    userSettings: ["settings.json", "trustedFolders.json"],
    protectedFiles: ["settings.json", "trustedFolders.json"],
    secretFiles: ["~/.gemini/oauth_creds.json"],
    runsLaterFolders: ["*/.gemini/commands", "*/.gemini/extensions"],
  },
} as const satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export const userFolderOf = (host: HostName, home: string): string => HOSTS[host].userFolder(home, process.env);

/** The user settings of hosts whose folder a variable has moved, so that they cannot be recognised by their names. */
export const movedUserSettings = (home: string): string[] =>
  HOST_NAMES.flatMap((host) => {
    const folder = userFolderOf(host, home);
    const { folder: usual, userSettings } = HOSTS[host];
    return path.basename(folder) === usual ? [] : userSettings.map((name) => path.join(folder, name));
  });
