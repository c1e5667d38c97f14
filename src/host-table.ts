import path from "node:path";

export type HostName = "claude" | "codex" | "gemini";

/** Where each of the other hosts keeps its user's settings. */
export const hostFolders = (home: string, { env } = process): Record<HostName, string> => ({
  claude: path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude")),
  codex: path.resolve(env.CODEX_HOME || path.join(home, ".codex")),
  gemini: path.resolve(env.GEMINI_CLI_HOME || home, ".gemini"),
});

/** The files there that decide whether a hook runs. Hooks are in the first. */
export const HOOK_SETTINGS: Record<HostName, readonly [string, ...string[]]> = {
  claude: ["settings.json"],
  codex: ["hooks.json", "config.toml"],
  gemini: ["settings.json", "trustedFolders.json"],
};

/** Those of a host whose folder has been moved. The usual ones are known by their names. */
export const movedHookSettings = (home: string): string[] =>
  Object.entries(hostFolders(home)).flatMap(([host, folder]) =>
    path.basename(folder) === `.${host}` ? [] : HOOK_SETTINGS[host as HostName].map((name) => path.join(folder, name)),
  );
