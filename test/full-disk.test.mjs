import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { whyNoSandbox } from "./bash/sandbox.mjs";
import { CLI } from "./support/cli.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";
import { openGate } from "./support/gate.mjs";

const skip = whyNoSandbox();
const source = (name) => JSON.stringify(path.join(import.meta.dirname, "../src", name));
const node = (code) => [process.execPath, "--input-type=module", "-e", code];

const SCRIPT = `cp -a /mnt/. ~ && cd ~/work/app
state() { find ~ ! -name filler | sort; find ~ -type f ! -name filler -exec cksum {} + | sort; }
state; echo @@
cat /dev/zero > ~/filler 2> /dev/null
"$@" 2>&1; echo "exit $?"; echo @@
state; echo @@
rm ~/filler
"$@" 2>&1; echo "exit $?"`;

/** Runs a command in a copy of the home folder on a disk that is full, and again once there is room. */
function onFullDisk({ home }, command) {
  const mounts = [
    "--ro-bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--ro-bind",
    home,
    "/mnt",
    "--size",
    "262144",
    "--tmpfs",
    home,
  ];
  const args = [...mounts, "--unshare-all", "--die-with-parent", "sh", "-c", SCRIPT, "sh", ...command];
  const printed = execFileSync("bwrap", args, { encoding: "utf8", env: { HOME: home, PATH: process.env.PATH } });
  const [before, whenFull, after, withRoom] = printed.split("@@\n");
  return { before, whenFull, after, withRoom };
}

function assertNothingChanges(folders, command, error) {
  const { before, whenFull, after, withRoom } = onFullDisk(folders, command);
  assert.equal(after, before);
  assert.match(whenFull, error);
  assert.match(withRoom, /exit 0\n$/);
}

const fullWhileWriting = (name) =>
  new RegExp(`Cannot write \\S+/${name}: ENOSPC: no space left on device.*exit [12]`, "s");

const HOOK = { hooks: [{ type: "command", command: `${process.execPath} ${CLI} hook claude` }] };

for (const [args, name, files] of [
  ["init", "config.json"],
  ["init --project", "config.json"],
  ["trust", "trusted-projects.json", { [PROJECT_CONFIG]: { extends: "open" } }],
  ["install codex", "hooks.json"],
  ["install gemini", "settings.json", { "~/.gemini/settings.json": { theme: "dark" } }],
  ["uninstall claude", "settings.json", { "~/.claude/settings.json": { model: "a", hooks: { PreToolUse: [HOOK] } } }],
])
  test(`pi-permit ${args} on a full disk names the cause and changes nothing`, { skip }, () =>
    assertNothingChanges(makeHome(files), [process.execPath, CLI, ...args.split(" ")], fullWhileWriting(name)),
  );

test("saved approvals outlast a full disk", { skip }, async () => {
  const gate = openGate({ extends: "standard" });
  const always = async ({ offers }) => ({ kind: "remember", offer: offers.find(({ span }) => span === "always") });
  await gate.review("make", undefined, always);
  const save = [path.join(import.meta.dirname, "support/saver.mjs"), gate.locations.approvals, gate.cwd, "a", "1"];
  for (const args of [save, [CLI, "approvals", "revoke", "all"]])
    assertNothingChanges(gate, [process.execPath, ...args], fullWhileWriting("approvals.json"));
});

test("so does a config whose settings are saved", { skip }, () => {
  const folders = makeHome({ [GLOBAL_CONFIG]: { extends: "standard" } });
  const code = `import { saveSettings } from ${source("config/saving.ts")};
    await saveSettings(${JSON.stringify(folders.resolve(GLOBAL_CONFIG))}, { yoloMode: true });`;
  assertNothingChanges(folders, node(code), fullWhileWriting("config.json"));
});

test("so does what a session tells its subagents", { skip }, () => {
  const code = `import { ParentStore } from ${source("subagents/parent-info.ts")};
    new ParentStore("parents").put("a", { version: 1, pid: 1, lineage: [] });`;
  assertNothingChanges(makeHome({ "parents/a.json": {} }), node(code), /ENOSPC/);
});

test("the log keeps no half of a line, which would spoil the next one", { skip }, () => {
  const first = `${JSON.stringify({ event: "a".repeat(4050) })}\n`;
  const code = `import { LogFile } from ${source("audit/log-file.ts")};
    const log = new LogFile("logs", "debug", console.log);
    log.write("b", {});
    console.log([...log.read()].map(({ event }) => event[0]).join(""));`;
  const folders = makeHome({ "logs/pi-permission-system-debug.jsonl": first });
  const { before, whenFull, after, withRoom } = onFullDisk(folders, node(code));
  assert.match(whenFull, /Failed to write .*ENOSPC/);
  assert.deepEqual([after, withRoom], [before, "ab\nexit 0\n"]);
});
