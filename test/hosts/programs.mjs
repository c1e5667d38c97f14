import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { hooksOfCodex } from "../../src/hosts/codex/setup.ts";
import { CLI } from "../support/cli.mjs";
import { GLOBAL_CONFIG, makeHome } from "../support/folders.mjs";
import { startModel } from "./models.mjs";

export const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
};

/** A call of each host's shell tool. */
export const SHELL = {
  claude: (command) => ["Bash", { command }],
  codex: (cmd, more) => ["exec_command", { cmd, ...more }],
  gemini: (command, more) => ["run_shell_command", { command, ...more }],
};

export const MCP_SERVER = {
  command: process.execPath,
  args: [path.join(import.meta.dirname, "../support/mcp-server.mjs"), "/dev/null"],
};

export const SETTINGS = {
  claude: "~/.claude/settings.json",
  codex: "~/.codex/hooks.json",
  gemini: "~/.gemini/settings.json",
};

const TIMEOUT_MS = 90_000;

/** Outside the project. `HOSTS_FOLDER` keeps them from one run to the next. */
function installPrograms() {
  const folder = process.env.HOSTS_FOLDER ?? makeHome().cwd;
  if (fs.existsSync(path.join(folder, "node_modules/.bin/gemini"))) return folder;
  const packages = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", ...packages], { stdio: "pipe" });
  return folder;
}

const modules = path.join(installPrograms(), "node_modules");

const CODEX_OFFLINE = "check_for_update_on_startup = false\nanalytics.enabled = false\nfeatures.plugins = false\n";

const PROGRAMS = {
  claude: {
    file: `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
    headless: ["-p", "go", "--permission-mode", "default"],
    trust: ({ cwd }) => ({
      "~/.claude.json": {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["unused"] },
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      },
    }),
    variables: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "unused",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
  },
  codex: {
    file: ".bin/codex",
    headless: ["exec", "-s", "workspace-write", "go"],
    options: (url) =>
      [
        'model="gpt-5.5"',
        'model_provider="scripted"',
        `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses",env_key="SCRIPTED_KEY"}`,
      ].flatMap((setting) => ["-c", setting]),
    variables: () => ({ SCRIPTED_KEY: "unused" }),
    files: { "~/.codex/config.toml": CODEX_OFFLINE },
    async trust({ cwd }, env) {
      const [{ key, currentHash }] = await hooksOfCodex(path.join(modules, ".bin/codex"), cwd, env);
      const trust = `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n[projects."${cwd}"]\ntrust_level = "trusted"\n`;
      return { "~/.codex/config.toml": CODEX_OFFLINE + trust };
    },
  },
  gemini: {
    file: ".bin/gemini",
    headless: ["--approval-mode", "yolo", "-p", "go"],
    options: () => ["-m", "gemini-2.5-pro"],
    trust: ({ cwd }) => ({ "~/.gemini/trustedFolders.json": { [cwd]: "TRUST_FOLDER" } }),
    variables: (url) => ({ GEMINI_API_KEY: "unused", GOOGLE_GEMINI_BASE_URL: url }),
    files: {
      "~/.gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    },
  },
};

/** A real host in a throw-away home folder, with a clean environment and a scripted model. */
export function openHost(host, config, files = {}) {
  const program = PROGRAMS[host];
  const folders = makeHome({ [GLOBAL_CONFIG]: config, ...program.files, ...files });
  const PATH = [
    path.dirname(process.execPath),
    path.dirname(path.join(modules, program.file)),
    "/usr/bin",
    "/bin",
  ].join(":");
  const env = { HOME: folders.home, PATH, LANG: "C.UTF-8", SHELL: "/bin/bash" };
  const finished = (file, args, variables) =>
    new Promise((resolve) => {
      const options = { cwd: folders.cwd, env: { ...env, ...variables }, timeout: TIMEOUT_MS };
      execFile(file, args, options, (error, stdout, stderr) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      ).stdin.end();
    });
  execFileSync("git", ["init", "--quiet"], { cwd: folders.cwd, env });

  async function command(calls) {
    const model = await startModel(host, calls);
    const words = [path.join(modules, program.file), ...(program.options?.(model.url) ?? [])];
    return { model, words, variables: { ...env, ...program.variables(model.url) } };
  }

  async function run(calls, ...args) {
    const { model, words, variables } = await command(calls);
    const ended = await finished(words[0], [...words.slice(1), ...args], variables);
    return { ...ended, results: model.results, request: model.request };
  }

  return {
    ...folders,
    env,
    command,
    /** Does what the host's own trust step does. */
    trust: async () => folders.write(await program.trust(folders, env)),
    permit: (...args) => finished(process.execPath, [CLI, ...args]),
    /** Plays the calls with nobody to ask, and returns what the model was told about each. */
    play: (calls, ...more) => run(calls, ...program.headless, ...more),
    run,
  };
}
