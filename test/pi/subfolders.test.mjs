import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PROJECT_CONFIG } from "../support/folders.mjs";
import { bash, installPi, PI } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";

const EXAMPLE = path.resolve(PI, "../../../examples/extensions/subagent/index.ts");
const ROOT_CONFIG = `../${PROJECT_CONFIG}`;
const FILES = { "../.git/": "", "../secrets/key": "TOP", "private/x": "TOP", "a.txt": "plain" };
const DENIES = { "secrets/*": "deny", "app/private/*": "deny" };

test("started in a subfolder, Pi enforces the root's config, which loosens only once the root is trusted", async (t) => {
  const permission = { path: DENIES, bash: { "node *": "allow" } };
  const pi = await installPi({ extends: "standard" }, { ...FILES, [ROOT_CONFIG]: { permission } });
  const session = pi.rpc("--approve", "--tools", "read,bash,grep");
  t.after(() => session.close());
  const sum = bash("node -p 40+2");
  const calls = [["read", { path: "../secrets/key" }], bash("cat private/x"), ["grep", { pattern: "TOP|plain" }], sum];
  const results = await session.play(...calls);
  assert.match(results[0], /secrets\/\*/);
  assert.match(results[1], /app\/private\/\*/);
  assert.match(results[2], /plain/);
  assert.doesNotMatch(results.join(), /TOP/);
  assert.equal(session.dialogs.length, 1);
  assert.match(await session.command("show"), /path\["secrets\/\*"\]=deny \(project, from \S+\/work\)/);

  pi.write({ "~/.pi/agent/trust.json": { [pi.resolve("..")]: true } });
  const trusted = pi.rpc();
  t.after(() => trusted.close());
  assert.match((await trusted.play(sum)).at(-1), /^42/);

  pi.write({ [ROOT_CONFIG]: { permission: { path: { "app/a.txt": "deny" }, bash: "allow" } } });
  await trusted.send("new_session");
  const [denied] = await trusted.play(bash("cat a.txt"), bash("make"));
  assert.match(denied, /app\/a\.txt/);
  assert.equal(trusted.dialogs.length, 1);
});

test("a subagent in another folder keeps the denies of the config above its parent", async () => {
  const files = {
    ...FILES,
    [ROOT_CONFIG]: { permission: { write: { "secrets/*": "deny" } } },
    "~/.pi/agent/agents/worker.md": "---\nname: worker\ndescription: a\n---\nWork.\n",
    "~/other/": "",
  };
  const pi = await installPi({ permission: { "*": "allow", bash: "allow" } }, files);
  const task = play(...["~/work/secrets/new", "~/work/new"].map((path) => ["write", { path, content: "" }]));
  const parent = pi.rpc("-e", EXAMPLE);
  await parent.play(["subagent", { agent: "worker", task, cwd: pi.resolve("~/other") }]).finally(() => parent.close());
  const exists = (name) => fs.existsSync(pi.resolve(name));
  assert.deepEqual(["../secrets/new", "../new"].map(exists), [false, true]);
});
