import assert from "node:assert/strict";
import { test } from "node:test";
import { bash, installPi } from "../support/pi.mjs";

const RELOADER = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
const choosing =
  (pattern) =>
  ({ options }) =>
    options.find((option) => pattern.test(option));

/** Whether a command raises a prompt, which is refused. */
async function asks(rpc, command) {
  const before = rpc.dialogs.length;
  rpc.answer = () => "No";
  await rpc.play(bash(command));
  return rpc.dialogs.length > before;
}

test("a session's approvals survive reload and resume, and no other session has them", async () => {
  const pi = await installPi({ permission: {} }, { "~/.pi/agent/extensions/reloader.js": RELOADER });
  const first = pi.rpc();
  first.answer = choosing(/^Yes.*session/);
  await first.play(bash("mkdir a"));
  await first.send("prompt", { message: "/again" });
  assert.equal(await asks(first, "mkdir b"), false);
  await first.close();

  const resumed = pi.rpc("--continue");
  assert.equal(await asks(resumed, "mkdir c"), false);
  const { sessionFile } = (await resumed.send("get_state")).data;
  await resumed.send("clone");
  assert.equal(await asks(resumed, "mkdir d"), true);
  await resumed.send("new_session");
  assert.equal(await asks(resumed, "mkdir d"), true);
  await resumed.send("switch_session", { sessionPath: sessionFile });
  assert.equal(await asks(resumed, "mkdir d"), false);
  await resumed.close();
});

test("with no config there is one notice, and an answer for always holds in an unattended run", async () => {
  const pi = await installPi(undefined);
  const rpc = pi.rpc();
  rpc.answer = choosing(/^Yes.*always/);
  await rpc.play(bash("ls"), bash("git init -q"));
  await rpc.close();
  assert.equal(rpc.dialogs.length, 1);
  assert.equal(rpc.notices.length, 1);
  assert.match(rpc.notices[0], /standard preset applies.*extensions\/pi-permission-system\/config\.json/);

  const { results } = await pi.print([bash("git init -q sub && echo done"), bash("git gc")]);
  assert.match(results[0], /^done/);
  assert.match(results[1], /requires approval/);
});
