import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPolicy } from "../src/index.ts";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";

function atHome(files) {
  const folders = makeHome(files);
  Object.assign(process.env, { HOME: folders.home, PI_CODING_AGENT_DIR: "" });
  return folders;
}

const verdictOf = (policy, command) => policy.judge({ tool: "bash", input: { command } }).verdict;

test("a loaded policy follows its files, and keeps its rules if one breaks", () => {
  const { cwd, write } = atHome({ [GLOBAL_CONFIG]: { extends: "standard" } });
  const policy = loadPolicy({ cwd });
  assert.deepEqual([verdictOf(policy, "ls"), verdictOf(policy, "make"), policy.warnings], ["allow", "ask", []]);
  write({ [GLOBAL_CONFIG]: { extends: "standard", permission: { bash: { ls: "deny" } } } });
  assert.equal(verdictOf(policy, "ls"), "deny");
  write({ [GLOBAL_CONFIG]: "{" });
  assert.equal(verdictOf(policy, "ls"), "deny");
  assert.match(policy.warnings[0], /last good rules/);
  assert.throws(() => loadPolicy({ cwd }), /config\.json', line 1/);
});

test("a project loosens only when it is trusted", () => {
  const { cwd } = atHome({ [PROJECT_CONFIG]: { extends: "open" } });
  assert.deepEqual(
    [verdictOf(loadPolicy({ cwd }), "make"), verdictOf(loadPolicy({ cwd, trusted: true }), "make")],
    ["ask", "allow"],
  );
});

test("a call that is not understood is never allowed", () => {
  const policy = loadPolicy({ cwd: atHome().cwd });
  assert.throws(() => policy.judge({ name: "bash" }), /needs the name of its tool/);
  assert.equal(policy.judge({ tool: "bash", input: { cmd: "ls" } }).verdict, "ask");
});
