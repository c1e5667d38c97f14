// The ways in: `init`, `sandbox on`, and what is said where the sandbox cannot start.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { CLI, openCli, SYSTEM_NODE } from "../support/cli.mjs";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG } from "../support/folders.mjs";

const isOn = (cli) => cli.json("sandbox").on;

test("init asks at a terminal whether to switch the sandbox on, and otherwise mentions it", NEEDS_SANDBOX, () => {
  for (const [input, expected] of Object.entries({ "y\n": true, "\n": true, "no\n": false })) {
    const cli = openCli();
    const args = ["-qec", `${SYSTEM_NODE} ${CLI} init`, "/dev/null"];
    const { stdout, status } = spawnSync("script", args, { cwd: cli.cwd, env: cli.env, input, encoding: "utf8" });
    assert.match(stdout, /Switch it on\?/);
    assert.deepEqual([status, isOn(cli)], [0, expected]);
  }
  const [plain, flagged] = [openCli(), openCli()];
  assert.match(plain.run("init").stdout, /It works here: switch it on with pi-permit sandbox on/);
  flagged.run("init", "--sandbox");
  assert.deepEqual([plain, flagged].map(isOn), [false, true]);
  assert.doesNotMatch(openCli().runWith({ env: { PATH: "/nowhere" } }, "init").stdout, /sandbox/);
});

test("sandbox on and off change that setting and nothing else", () => {
  const cli = openCli('{\n  // Mine.\n  "extends": "open"\n}\n');
  cli.run("sandbox", "on");
  assert.equal(
    fs.readFileSync(cli.resolve(GLOBAL_CONFIG), "utf8"),
    '{\n  "sandbox": true,\n  // Mine.\n  "extends": "open"\n}\n',
  );
  cli.run("sandbox", "off");
  assert.equal(isOn(cli), false);
  const fresh = openCli();
  fresh.run("sandbox", "on");
  assert.deepEqual([isOn(fresh), fresh.json("check", "cat .env").verdict], [true, "ask"]);
  assert.match(fresh.run("sandbox", "kep").stderr, /Unknown action 'kep'.*keep/);
});

test("doctor names the cause and the remedy", { skip: process.platform !== "linux" }, () => {
  const advice = {
    "setting up uid map: Permission denied": /AppArmor restricts user namespaces.*apparmor_parser -r/,
    "loopback: Failed RTM_NEWADDR: Operation not permitted": /AppArmor.*profile bwrap \S*bin\/bwrap /,
    "Unknown option --disable-userns": /too old.*0\.8 or later/,
    "Creating new namespace failed: nesting depth or /proc/sys/user/max_*_namespaces exceeded (ENOSPC)":
      /user\.max_user_namespaces=/,
    "No permissions to create new namespace": /A container must be started with|AppArmor/,
  };
  const restriction = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  for (const [error, expected] of Object.entries(advice)) {
    // The kernel's own setting, where there is one, outranks a guess from the message.
    if (fs.existsSync(restriction) && !error.startsWith("Unknown")) continue;
    const cli = openCli({ sandbox: true }, { "~/bin/bwrap": `#!/bin/sh\necho 'bwrap: ${error}' >&2; exit 1` });
    const { stdout } = cli.runWith({ env: { PATH: cli.resolve("~/bin") } }, "doctor");
    assert.match(stdout, expected);
    assert.ok(stdout.includes(error));
  }
  const { stdout } = openCli().runWith({ env: { PATH: "/nowhere" } }, "doctor");
  assert.match(stdout, /off, and cannot start: bubblewrap \(bwrap\) is not installed\. Install the package bubblewrap/);
});
