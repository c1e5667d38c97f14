import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { bash, installPi, PI } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";

const skip = spawnSync("tmux", ["-V"]).error && "tmux is not installed";

test("in a real terminal the prompt shows control characters as text, and Enter approves", { skip }, async (t) => {
  const pi = await installPi({ permission: {} });
  const tmux = (...args) => execFileSync("tmux", ["-S", `${pi.root}/tmux`, ...args], { env: pi.env, encoding: "utf8" });
  const screenWith = async (text) => {
    for (let attempt = 0; attempt < 600; attempt++) {
      const screen = tmux("capture-pane", "-p");
      if (screen.includes(text)) return screen;
      await setTimeout(100);
    }
    assert.fail(`the screen never showed ${text}:\n${tmux("capture-pane", "-p")}`);
  };
  const prompt = play(bash("mkdir made # \u001b[2J"));
  tmux(
    "new-session",
    "-d",
    "-x",
    "140",
    "-y",
    "40",
    "-c",
    pi.cwd,
    process.execPath,
    PI,
    "--model",
    "scripted/m",
    prompt,
  );
  t.after(() => tmux("kill-server"));

  assert.match(
    await screenWith("No, provide reason"),
    /\(full command: 'mkdir made # \\u001b\[2J'\)\. Allow this command\?/,
  );
  assert.deepEqual(fs.readdirSync(pi.cwd), []);
  tmux("send-keys", "Enter");
  await screenWith("done");
  assert.deepEqual(fs.readdirSync(pi.cwd), ["made"]);
});
