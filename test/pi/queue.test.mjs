import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { bash, installPi } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";
import { ended, until } from "../support/terminal.mjs";

const RULES = { permission: { codemode: "allow" } };
const script = (commands, options = "") => [
  "codemode",
  { code: `${options}await Promise.allSettled(${JSON.stringify(commands)}.map((command) => tools.bash({ command })))` },
];
const commandOf = ({ title }) => title.split("\n")[1];

async function open(t) {
  const pi = await installPi(RULES);
  const client = pi.rpc("--tools", "bash,codemode");
  t.after(() => client.close());
  return { pi, client };
}

test("a script's calls ask oldest first, and an answer settles those that it covers", async (t) => {
  const { pi, client } = await open(t);
  client.answer = ({ options }) => options[1];
  await client.play(script(["touch a", "mkdir b", "touch c", "truncate -s 0 d"]));
  assert.deepEqual(client.dialogs.map(commandOf), ["$ touch a", "$ mkdir b", "$ truncate -s 0 d"]);
  assert.deepEqual(fs.readdirSync(pi.cwd), ["a", "b", "c", "d"]);
});

test("the asks of a script that has timed out leave the queue", async (t) => {
  const { pi, client } = await open(t);
  client.answer = (dialog) => (commandOf(dialog) === "$ touch later" ? "Yes" : undefined);
  await client.play(script(["touch a", "touch b"], '// @options: {"timeout_ms": 3000}\n'), bash("touch later"));
  assert.deepEqual(client.dialogs.map(commandOf), ["$ touch a", "$ touch later"]);
  assert.deepEqual(fs.readdirSync(pi.cwd), ["later"]);
});

test("a deny that is written while the dialog is open beats its yes", async (t) => {
  const { pi, client } = await open(t);
  client.answer = () => {
    pi.write({ [GLOBAL_CONFIG]: { permission: { bash: { "touch *": "deny" } } } });
    return "Yes";
  };
  assert.match((await client.play(bash("touch a")))[0], /is not permitted/);
});

test("no and stop ends the run, and SIGTERM ends Pi with asks in the queue", async (t) => {
  const { pi, client } = await open(t);
  client.answer = () => "No, and stop the agent";
  await client.play(bash("touch a"), bash("touch b"));
  assert.deepEqual([client.dialogs.length, pi.requests.length], [1, 1]);
  client.answer = () => undefined;
  await client.send("prompt", { message: play(script(["touch c", "touch d"])) });
  await until(() => client.dialogs.length === 2);
  process.kill(client.pid, "SIGTERM");
  await ended(client.pid);
  assert.deepEqual(fs.readdirSync(pi.cwd), []);
});
