import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bash, installPi } from "../support/pi.mjs";

const shellPath = ["/bin/zsh", "/usr/bin/zsh"].find((file) => fs.existsSync(file));

test("a line is read in the shell that Pi's settings choose", {
  skip: !shellPath && "zsh is not installed",
}, async () => {
  const pi = await installPi({ extends: "standard" }, { ".env": "SECRET" });
  const file = pi.resolve("~/.pi/agent/settings.json");
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file)), shellPath }));
  const { results } = await pi.print([bash('echo "$ZSH_NAME"'), bash("x=.env.example; cat $x:r")]);
  assert.equal(results[0].trim(), "zsh");
  assert.match(results[1], /requires approval/);
});
