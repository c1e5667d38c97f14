/** Patterns, separated by white space. Each of the `folders` stands for the folder and all that is in it. */
export interface Members {
  readonly files?: string;
  readonly folders?: string;
  /** Patterns of the folders that they all lie in. */
  readonly parents?: string;
}

/** The same names in each of some folders. */
export function within(parents: string, members: Members): Members {
  const beneath = (names = ""): string =>
    parents
      .split(" ")
      .flatMap((parent) => (names.match(/\S+/g) ?? []).map((name) => `${parent}/${name}`))
      .join(" ");
  return {
    parents,
    get files() {
      return beneath(members.files);
    },
    get folders() {
      return beneath(members.folders);
    },
  };
}

const OPENCODE_FOLDERS = "plugin plugins tool tools agent agents mode modes command commands node_modules";

/**
 * What the coding agents that are no hosts run, or take permissions from, at their next start: hooks, plugins, tools,
 * MCP servers and settings. Files that only instruct the model, such as rules and prompts, are left out.
 *
 * No pattern starts with `~`, because every write looks on the disk for links in the literal start of each pattern.
 */
export const OTHER_AGENTS: readonly Members[] = [
  // Aider
  { files: "*/.aider.conf.yml" },
  // Amp
  within("*/.amp */.config/amp", { files: "settings.json*", folders: "plugins" }),
  // Antigravity, Goose and others share this folder.
  within("*/.agents", { files: "hooks.json mcp_config.json", folders: "plugins" }),
  // Augment
  within("*/.augment", { files: "settings*.json" }),
  // Cline
  within("*/.cline", { folders: "hooks plugins data/settings" }),
  { files: "*/cline_mcp_settings.json", folders: "*/.clinerules/hooks */Documents/Cline/Hooks" },
  // Continue
  within("*/.continue", { files: "config.* settings*.json permissions.yaml", folders: "mcpServers agents" }),
  // Copilot, and VS Code, whose settings say what its agents may do unasked
  within("*/.github", { files: "mcp.json copilot/settings*.json", folders: "hooks agents extensions" }),
  within("*/.copilot", { files: "*config.json settings.json", folders: "hooks agents extensions installed-plugins" }),
  within("*/.vscode */Code/User", { files: "mcp.json settings.json" }),
  // Crush
  { files: "*/crush.json */.crush.json */crushrc */.crushrc" },
  // Cursor
  within("*/.cursor", {
    files: "mcp.json hooks.json cli.json cli-config.json permissions.json sandbox.json environment.json worktrees.json",
    folders: "hooks plugins",
  }),
  // Factory
  within("*/.factory", { files: "settings*.json mcp.json hooks.json", folders: "hooks commands droids plugins" }),
  // Goose
  within("*/.config/goose", { files: "config.yaml permission.yaml" }),
  within("*/.goose */.config/goose", { folders: "recipes" }),
  // Junie
  within("*/.junie", { files: "config.json", folders: "mcp" }),
  // Kilo
  { files: "*/kilo.json */kilo.jsonc */.kilocode/mcp.json" },
  within("*/.kilo */.config/kilo", { folders: "plugins agents commands" }),
  // Kiro
  within("*/.kiro", { folders: "hooks settings agents" }),
  // OpenCode, which also installs the packages in its `package.json`
  { files: "*/opencode.json */opencode.jsonc" },
  within("*/.opencode */.config/opencode", { files: "package.json", folders: OPENCODE_FOLDERS }),
  // Qwen Code
  within("*/.qwen", { files: "settings.json", folders: "hooks commands agents extensions" }),
  // Roo Code
  { files: "*/.roomodes */globalStorage/*/mcp_settings.json" },
  within("*/.roo", { files: "mcp.json", folders: "tools" }),
  // Windsurf and Devin
  within("*/.devin */.config/devin", { files: "config*.json hooks*.json mcp_config.json" }),
  within("*/.windsurf */.codeium */.codeium/windsurf", { files: "hooks.json mcp_config.json" }),
  // Zed
  within("*/.zed */.config/zed", { files: "settings.json tasks.json" }),
];
