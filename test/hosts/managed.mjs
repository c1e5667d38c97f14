// The managed settings that docs/teams.md shows, under the real programs and in a mount namespace.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { filesIn, page } from "../support/manual.mjs";
import { ADMIN_CONFIG, NEEDS_OWN_ETC, setAdminFiles } from "../support/own-etc.mjs";
import { PACKAGE } from "../support/pi.mjs";
import { openHost, SHELL } from "./programs.mjs";

const USER = { yoloMode: true, permission: { "*": "allow", bash: { "*": "allow", "touch denied": "allow" } } };
const MANAGED = Object.entries(filesIn(page("docs/teams.md")))
  .filter(([name]) => name.startsWith("/etc/"))
  .map(([name, text]) => [
    name,
    text.replace("/usr/bin/node", process.execPath).replace("/opt/pi-permission-system", path.resolve(PACKAGE)),
  ]);

async function openManaged(name) {
  setAdminFiles({
    ...Object.fromEntries(MANAGED),
    [ADMIN_CONFIG]: { permission: { bash: { "touch denied": "deny" } } },
  });
  const host = openHost(name, USER);
  if (name !== "codex") await host.trust();
  return host;
}

async function madeBy(host, name, ...args) {
  await host.play(
    ["touch allowed", "touch denied"].map((command) => SHELL[name](command)),
    ...args,
  );
  const made = fs.readdirSync(host.cwd).filter((file) => /^(?:allowed|denied)$/.test(file));
  for (const file of made) fs.rmSync(host.resolve(file));
  return made;
}

const isInForce = async (host, name) =>
  JSON.parse((await host.permit("doctor", "--json")).stdout).hosts.find((one) => one.host === name).inForce;

test("claude: the administrator's deny holds whatever the user switches off", NEEDS_OWN_ETC, async () => {
  const host = await openManaged("claude");
  host.write({ "~/.claude/settings.json": { disableAllHooks: true } });
  for (const args of [[], ["--bare"], ["--safe-mode"], ["--setting-sources", "project"]])
    assert.deepEqual(await madeBy(host, "claude", "--allowedTools", "Bash", ...args), ["allowed"]);
  assert.ok(await isInForce(host, "claude"));
});

test(
  "codex: the administrator's deny needs no trust, and holds whatever the user switches off",
  NEEDS_OWN_ETC,
  async () => {
    const host = await openManaged("codex");
    const off = 'features.hooks = false\n[hooks.state."/etc/codex/hooks.json:pre_tool_use:0:0"]\nenabled = false\n';
    fs.appendFileSync(host.resolve("~/.codex/config.toml"), off);
    assert.deepEqual([await madeBy(host, "codex"), await isInForce(host, "codex")], [["allowed"], true]);
    fs.rmSync("/etc/codex/requirements.toml");
    assert.deepEqual([await madeBy(host, "codex"), await isInForce(host, "codex")], [["allowed", "denied"], false]);
  },
);

test(
  "gemini: the administrator's deny holds unless the user disables the hook by name, as doctor says",
  NEEDS_OWN_ETC,
  async () => {
    const host = await openManaged("gemini");
    const settings = JSON.parse(fs.readFileSync(host.resolve("~/.gemini/settings.json"), "utf8"));
    const under = async (more) => {
      host.write({ "~/.gemini/settings.json": { ...settings, ...more } });
      return [await madeBy(host, "gemini"), await isInForce(host, "gemini")];
    };
    assert.deepEqual(await under({ hooksConfig: { enabled: false }, hooks: { BeforeTool: null } }), [
      ["allowed"],
      true,
    ]);
    assert.deepEqual(await under({ hooksConfig: { disabled: ["pi-permit"] } }), [["allowed", "denied"], false]);
  },
);
