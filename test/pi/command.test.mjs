import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { bash, installPi } from "../support/pi.mjs";

async function open(t, config, files, ...args) {
  const pi = await installPi(config, files);
  const client = pi.rpc(...args);
  t.after(() => client.close());
  return { pi, client };
}

test("show, path and help answer in any letter case, and anything else gives the usage", async (t) => {
  const { pi, client } = await open(t, { permission: { read: "allow", bash: { "git *": "ask" } } });
  const shown = await client.command("SHOW");
  assert.match(shown, /^permission-system: yoloMode=off, permissionReviewLog=on, debugLog=off.*\nrules:/);
  assert.match(shown, /read=allow \(global\)\n {2}bash\["git \*"\]=ask \(global\)/);
  assert.equal(await client.command("path"), pi.resolve(GLOBAL_CONFIG));
  for (const line of ["help", "nonsense", "reset now", "log x", "approvals drop"])
    assert.match(await client.command(line), /^Usage: /);
});

test("why explains the last refusal or a command, and log lists the decisions", async (t) => {
  const { pi, client } = await open(t, { extends: "standard", permission: { bash: { "git push *": "deny" } } });
  assert.match(await client.command("why"), /Nothing has been refused/);
  await client.play(bash("make a"), bash("ls && git push"));
  assert.match(
    await client.command("why"),
    /is not permitted.*\ndeny +git push.*\n +bash "git push \*": deny · ~\/.*config\.json:5\nallow +ls/,
  );
  assert.match(
    await client.command("why touch A; rm -r b"),
    /^ask: \$ touch A; rm -r b\nask +rm -r b {2}It deletes recursively/,
  );
  assert.deepEqual(fs.readdirSync(pi.cwd), []);
  assert.match(await client.command("log"), /denied +make a\n.*policy denied +ls && git push$/);
  assert.doesNotMatch(await client.command("log 1"), /make a/);
});

test("a revoked approval asks again, also after a resume", async (t) => {
  const { pi, client } = await open(t, { permission: {} });
  client.answer = ({ title, options }) => options[title.includes("mkdir") ? 3 : 1];
  await client.play(...["touch a", "cp a b", "mkdir c"].map(bash));
  client.answer = ({ options }) => options[0];
  assert.match(
    await client.command("approvals"),
    /1\. session: bash "touch \*"\n2\. session: bash "cp \*"\n3\. always: bash "mkdir \*"/,
  );
  assert.match(await client.command("approvals revoke 1 9"), /no approval 9, so nothing is revoked/);
  assert.match(await client.command("approvals revoke 1 3"), /Revoked 2 approvals/);
  await client.close();

  const resumed = pi.rpc("--continue");
  t.after(() => resumed.close());
  await resumed.play(...["touch d", "cp a e", "mkdir f"].map(bash));
  assert.deepEqual(fs.readdirSync(pi.cwd), ["a", "b", "c", "e"]);
});

test("the first saved setting makes a config that extends standard, and reset keeps the rules", async (t) => {
  const { pi, client } = await open(t, undefined);
  client.answer = ({ options }) => options[0];
  await client.command("");
  const saved = () => JSON.parse(fs.readFileSync(pi.resolve(GLOBAL_CONFIG), "utf8"));
  assert.deepEqual([saved(), client.status], [{ yoloMode: true, version: 1, extends: "standard" }, "yolo"]);
  await client.command("reset");
  assert.deepEqual([saved().yoloMode, saved().extends, client.status], [false, "standard", undefined]);
});

test("the footer marks a mistake in the config", async (t) => {
  const { client } = await open(t, { yoloMode: true, permission: { bash: { "rm *": "dney" } } });
  await client.command("path");
  assert.equal(client.status, "yolo, mistake in permission config");
});

test("a setting that the project overrides is saved, and the user is told", async (t) => {
  const { pi, client } = await open(t, undefined, { [PROJECT_CONFIG]: { yoloMode: true } }, "--approve");
  assert.match(await client.command("reset"), /Saved, but yoloMode stays on here/);
  assert.doesNotMatch(fs.readFileSync(pi.resolve(GLOBAL_CONFIG), "utf8"), /extends/);
});
