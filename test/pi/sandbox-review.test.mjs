import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { openCli } from "../support/cli.mjs";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { bash, installPi } from "../support/pi.mjs";
import { until } from "../support/terminal.mjs";

const ON = { extends: "standard", sandbox: true, permission: { bash: { "./deploy": "allow" } } };
const FILES = {
  deploy: "#!/bin/sh\necho deployed",
  "plant.js": "require('fs').writeFileSync('.env' + 'rc', 'evil'); setTimeout(() => {}, process.argv[2] ?? 0)",
};
const LOG = GLOBAL_CONFIG.replace("config.json", "logs/pi-permission-system-permission-review.jsonl");
const logged = (pi) => fs.readFileSync(pi.resolve(LOG), "utf8").match(/(?<="event":")sandbox\.\w+/g);

test(
  "a file that could run later is shown when the run ends, and holds back what runs outside",
  NEEDS_SANDBOX,
  async () => {
    const pi = await installPi(ON, FILES);
    let rpc = pi.rpc();
    rpc.answer = ({ options }) => (options.includes("No") ? "No" : options[0]);
    const [planted, held] = await rpc.play(bash("node plant.js"), bash("./deploy"));
    assert.match(planted, /appeared or changed: ~\/work\/app\/\.envrc\. It stays where it is/);
    assert.doesNotMatch(held, /deployed/);
    await until(() => rpc.dialogs.at(-1)?.title.startsWith("Keep this file?"));
    assert.match(rpc.dialogs.at(-1).title, /\.envrc appeared while 'node plant.js' ran.*│ evil/s);
    assert.deepEqual([rpc.dialogs.at(-1).options[0], rpc.status], ["Decide later", "sandbox, 1 file to review"]);
    await rpc.close();

    const { results, stderr } = await pi.print([bash("./deploy"), bash("node -p 1")]);
    assert.match(results[0], /requires approval.*\.envrc awaits review/);
    assert.equal(results[1], "1\n");
    assert.match(stderr, /appeared or changed/);

    rpc = pi.rpc();
    rpc.answer = () => "Set it aside";
    await rpc.command("sandbox");
    assert.deepEqual([rpc.status, await rpc.play(bash("./deploy"))], ["sandbox", ["deployed\n"]]);
    assert.equal(fs.existsSync(pi.resolve(".envrc")), false);
    assert.deepEqual(logged(pi), ["sandbox.file_unreviewed", "sandbox.file_set_aside"]);
    await rpc.close();
  },
);

test("a file holds back a later call of the same message, and one whose prompt was open", NEEDS_SANDBOX, async () => {
  const { results } = await (await installPi(ON, FILES)).print([[bash("node plant.js"), bash("./deploy")]]);
  assert.match(results[1], /\.envrc awaits review/);

  const pi = await installPi(ON, FILES);
  const rpc = pi.rpc();
  rpc.answer = () => undefined;
  const playing = rpc.play(["bash", { command: "node -p 1", unconfined: true }]);
  await until(() => rpc.dialogs.length);
  await openSandbox(undefined, {}, { folders: pi }).run("touch .envrc");
  rpc.reply(rpc.dialogs[0], "Yes");
  assert.match((await playing)[0], /did not run.*\.envrc must be reviewed/);
  await rpc.close();
});

for (const [signal, cleansUpItself] of Object.entries({ SIGINT: true, SIGTERM: true, SIGHUP: true, SIGKILL: false }))
  test(`after ${signal}, the stubs are gone and the file awaits review`, NEEDS_SANDBOX, async () => {
    const pi = await installPi(ON, FILES);
    const rpc = pi.rpc();
    const marker = `${86400_000 + process.pid}`;
    rpc.play(bash(`node plant.js ${marker}`)).catch(() => {});
    await until(() => fs.existsSync(pi.resolve(".envrc")));
    process.kill(rpc.pid, signal);
    await rpc.ended;
    await until(() => spawnSync("pgrep", ["-f", `plant.js ${marker}`]).status === 1);
    const clean = [".envrc", "deploy", "plant.js"];
    assert.equal(fs.readdirSync(pi.cwd).length === clean.length, cleansUpItself);
    assert.match((await pi.print([bash("./deploy")])).results[0], /\.envrc awaits review/);
    assert.deepEqual([fs.readdirSync(pi.cwd).sort(), logged(pi)], [clean, ["sandbox.file_unreviewed"]]);
    assert.equal(openCli(undefined, {}, pi).json("sandbox").unreviewed.length, 1);
  });
