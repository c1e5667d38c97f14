import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { whyNoSandbox } from "./bash/sandbox.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";
import { bash, installPi } from "./support/pi.mjs";

const RULES = { extends: "open", permission: { bash: { "forbidden *": "deny" } } };
const LOGS = `${path.dirname(GLOBAL_CONFIG)}/logs/`;

test("a config that cannot be read allows nothing, and one that could keeps its rules", () => {
  const spoilers = [
    (file) => fs.symlinkSync(file, file),
    (file) => fs.symlinkSync("gone", file),
    (file) => fs.mkdirSync(file),
    (file) => execFileSync("mkfifo", [file]),
    // Root reads any file.
    ...(process.getuid() ? [(file) => fs.writeFileSync(file, JSON.stringify(RULES), { mode: 0 })] : []),
  ];
  for (const spoil of spoilers) {
    const running = openGate(RULES);
    assertVerdicts(running, { deny: ["forbidden"] });
    fs.rmSync(running.locations.globalConfig);
    spoil(running.locations.globalConfig);
    assertVerdicts(running, { allow: ["make"], deny: ["forbidden"] });
    const fresh = openGate(undefined, {}, { folders: running });
    assertVerdicts(fresh, { ask: ["ls", "forbidden"] });
    assert.match(fresh.warnings()[0], /Failed to read config/);
  }
});

for (const [fault, cause, mount] of [
  ["read-only", /EROFS/, (folder) => ["--ro-bind", folder, folder]],
  ["full", /ENOSPC/, (folder) => ["--size", "4096", "--tmpfs", folder]],
])
  test(`a ${fault} log folder warns once and changes no verdict`, { skip: whyNoSandbox() }, () => {
    const folders = makeHome({ [LOGS]: "" });
    const program = [
      process.execPath,
      path.join(import.meta.dirname, "support/log-filler.mjs"),
      JSON.stringify(folders),
    ];
    const printed = execFileSync("bwrap", ["--dev-bind", "/", "/", ...mount(folders.resolve(LOGS)), ...program], {
      encoding: "utf8",
    });
    const { ends, warnings } = JSON.parse(printed);
    assert.deepEqual(ends, ["ls, no: runs", "make, once: runs", "make, no: refused", "rm -rf ~, once: refused"]);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], cause);
  });

test("a log that is deleted or rotated by another process is written at its path again", async () => {
  const gate = openGate(RULES);
  const file = gate.resolve(`${LOGS}pi-permission-system-permission-review.jsonl`);
  for (const [index, disturb] of [
    () => {},
    () => fs.renameSync(file, `${file}.1`),
    () => fs.rmSync(gate.resolve(LOGS), { recursive: true }),
  ].entries()) {
    disturb();
    await gate.review(`forbidden ${index}`);
    assert.equal(JSON.parse(fs.readFileSync(file, "utf8")).command, `forbidden ${index}`);
  }
});

for (const trust of ["--approve", "--no-approve"])
  test(`the project's denies outlast its folder, with ${trust}`, async () => {
    const project = { permission: { path: { "~/notes/*": "deny" } } };
    const pi = await installPi(RULES, { [PROJECT_CONFIG]: project, "~/notes/a": "private", "~/b": "public" });
    const client = pi.rpc(trust);
    await client.play(bash("ls"));
    fs.rmSync(pi.cwd, { recursive: true });
    const results = await client.play(["read", { path: "../../notes/a" }], bash("forbidden"), [
      "read",
      { path: "~/b" },
    ]);
    await client.close();
    assert.match(results.join("\n"), /not permitted.*\n.*not permitted.*\npublic/);
  });

const THROWER = `export default (pi) => {
  const fail = () => { throw new Error("broken"); };
  for (const name of ["ready", "ui_prompt", "decision"]) pi.events.on("permissions:" + name, fail);
  pi.events.on("permissions:ready", () => {
    const service = globalThis[Symbol.for("@gotgenes/pi-permission-system:service")];
    service.registerToolInputFormatter("write", fail);
    service.registerAuthorizer("throws", fail);
    service.registerAuthorizer("rejects", async () => fail());
    service.registerAuthorizer("babbles", async () => "allow");
  });
};`;

test("listeners, formatters and authorizers that fail leave every call to the rules and the person", async () => {
  const config = {
    ...RULES,
    authorizerChain: ["throws", "rejects", "babbles"],
    permission: { ...RULES.permission, write: "ask" },
  };
  const pi = await installPi(config, { "~/.pi/agent/extensions/thrower.js": THROWER });
  const client = pi.rpc();
  const results = await client.play(bash("echo runs"), bash("forbidden"), ["write", { path: "a", content: "" }]);
  await client.close();
  assert.match(results.join("\n"), /^runs\n.*not permitted.*\n.*User denied/s);
  assert.deepEqual([client.dialogs.length, fs.readdirSync(pi.cwd)], [1, []]);
  const log = fs.readFileSync(pi.resolve(`${LOGS}pi-permission-system-permission-review.jsonl`), "utf8");
  assert.equal(log.match(/authorizer_chain_failed_link/g).length, 2);
});
