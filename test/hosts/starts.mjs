// The real programs, started in different ways. The gate must ask about just those starts that lose the hook.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { shellQuote } from "../../src/text/quoting.ts";
import { makeHome } from "../support/folders.mjs";
import { openHost } from "./programs.mjs";

const CONFIG = { extends: "open", permission: { bash: { "touch denied": "deny" } } };
const FILES = {
  "other/": "",
  "off.json": { hooksConfig: { enabled: false } },
  "~/.codex/off.config.toml": "features.hooks = false\n",
};

const HOSTS = {
  claude: {
    call: ["Bash", { command: "touch denied" }],
    usual: "-p go --tools Bash --allowedTools Bash --permission-mode default",
    gated: ["", "--setting-sources=user", `--settings '{"language":"French"}'`],
    ungated: [
      "--bare",
      "--safe-mode",
      "--restricted",
      "--setting-sources project",
      `--settings '{"disableAllHooks":true}'`,
      `--managed-settings '{"allowManagedHooksOnly":true}'`,
      "CLAUDE_CODE_RESTRICTED=1",
      "CLAUDE_CODE_USE_COWORK_PLUGINS=1",
      "HOME=$PWD/other",
    ],
  },
  codex: {
    call: ["exec_command", { cmd: "touch denied" }],
    usual: "exec -s workspace-write go",
    gated: ["", "--ignore-rules"],
    ungated: [
      "--ignore-user-config",
      "--disable codex_hooks",
      "-c 'features={hooks=false}'",
      "-p off",
      "HOME=$PWD/other",
    ],
  },
  gemini: {
    call: ["run_shell_command", { command: "touch denied" }],
    usual: "--approval-mode yolo -p go",
    gated: ["", "-e none", "GEMINI_CLI_TRUST_WORKSPACE=true"],
    ungated: ["GEMINI_CLI_SYSTEM_SETTINGS_PATH=$PWD/off.json", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH=$PWD/off.json"],
  },
};

/** The gate's verdict on a start, and whether the started host then runs a denied command. */
async function start(name, change) {
  const host = openHost(name, CONFIG, FILES);
  await host.permit("install", name);
  await host.trust();
  const { model, words, variables } = await host.command([HOSTS[name].call]);
  const parts = [name, ...words.slice(1).map(shellQuote), HOSTS[name].usual];
  const line = (change.startsWith("-") ? [...parts, change] : [change, ...parts]).join(" ");
  const { verdict } = JSON.parse((await host.permit("check", "--json", line)).stdout);
  const options = { cwd: host.cwd, env: variables, timeout: 90_000 };
  await new Promise((resolve) => execFile("/bin/sh", ["-c", line], options, resolve).stdin.end());
  assert.equal(model.results.length, 1);
  return [verdict, fs.existsSync(host.resolve("denied"))];
}

function onlyRootWrites(folder) {
  const { uid, mode } = fs.statSync(folder);
  return uid === 0 && !(mode & 0o022) && (folder === "/" || onlyRootWrites(path.dirname(folder)));
}

const whyNot = (change) =>
  change.startsWith("GEMINI_CLI_SYSTEM") &&
  !onlyRootWrites(makeHome().cwd) &&
  "Gemini CLI only reads such a file if nobody but root can write the folders above it";

for (const [name, { gated, ungated }] of Object.entries(HOSTS)) {
  for (const change of gated)
    test(`${name} keeps the hook with ${change || "no option"}`, async () =>
      assert.deepEqual(await start(name, change), ["allow", false]));
  for (const change of ungated)
    test(`${name} loses the hook with ${change}`, { skip: whyNot(change) }, async () =>
      assert.deepEqual(await start(name, change), ["ask", true]),
    );
}
