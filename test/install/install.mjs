// Installs the package as users do, outside the checkout. It needs the npm registry, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { after, before, test } from "node:test";
import { SYSTEM_NODE } from "../support/cli.mjs";
import { makeHome } from "../support/folders.mjs";
import { bash, installPi, PACKAGE } from "../support/pi.mjs";
import { until } from "../support/terminal.mjs";

const { root } = makeHome();
const repository = path.join(root, "owner/pi-permission-system.git");
const setting = (name) => execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
/** All that a throw-away home folder is told of the real one. */
const NPM = {
  npm_config_registry: setting("registry"),
  npm_config_cache: setting("cache"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  ...(process.env.NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }),
};
const envOf = (home) => ({ ...NPM, HOME: home, PATH: `${path.dirname(SYSTEM_NODE)}:/usr/local/bin:/usr/bin:/bin` });
const inRepository = (program, ...args) =>
  execFileSync(program, args, { cwd: repository, env: envOf(root), encoding: "utf8", stdio: "pipe" });

let tarball;
let daemon;

before(() => {
  const listed = execFileSync("git", ["ls-files", "-coz", "--exclude-standard"], { cwd: PACKAGE, encoding: "utf8" });
  for (const name of listed.split("\0").filter((one) => one && fs.existsSync(path.join(PACKAGE, one))))
    fs.cpSync(path.join(PACKAGE, name), path.join(repository, name));
  inRepository("git", "init", "-q");
  inRepository("git", "add", ".");
  inRepository("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "test");
  fs.symlinkSync(path.join(PACKAGE, "node_modules"), path.join(repository, "node_modules"));
  tarball = path.join(root, inRepository("npm", "pack", "--pack-destination", root).trim().split("\n").at(-1));
});

after(() => daemon?.kill());

const TYPED = `import { type CallVerdict, loadPolicy } from "pi-permission-system";
const { verdict, reasons }: CallVerdict = loadPolicy().judge({ tool: "bash", input: { command: "cat .env" } });
console.log(verdict, reasons[0]?.rule.pattern);`;

function assertToolWorks(source) {
  const { cwd, home } = makeHome({
    "package.json": { private: true, type: "module" },
    "use.ts": TYPED,
    ".gitignore": "*.log\n",
    "~/.pi/agent/agents/mute.md": "---\npermission:\n  bash: deny\n---\n",
    "cases.jsonl": '{"steps": [{"tool": "bash", "input": {"command": "rm -rf ~"}, "expect": "deny"}]}',
  });
  const run = (program, ...args) => spawnSync(program, args, { cwd, env: envOf(home), encoding: "utf8" });
  const installed = run("npm", "install", source);
  assert.equal(installed.status, 0, installed.stderr);
  const commands = [
    ["init", "--project"],
    ["check", "rg a"],
    ["check", "--agent", "mute", "ls"],
    ["check", "make"],
    ["test", "cases.jsonl"],
    ["lint"],
    ["replay"],
    ["approvals"],
    ["log"],
  ];
  assert.deepEqual(
    commands.map((args) => run("node_modules/.bin/pi-permit", ...args).status),
    [0, 0, 1, 3, 0, 0, 0, 0, 0],
  );
  const config = path.join(cwd, ".pi/extensions/pi-permission-system/config.json");
  assert.ok(
    fs.existsSync(path.resolve(path.dirname(config), /"\$schema": "(.*)"/.exec(fs.readFileSync(config, "utf8"))[1])),
  );
  const compiled = run(
    SYSTEM_NODE,
    path.join(PACKAGE, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "use.ts",
  );
  assert.equal(compiled.status, 0, compiled.stdout);
  assert.equal(run(SYSTEM_NODE, "use.js").stdout, "ask @secrets\n");
}

async function assertGateWorks(source) {
  const pi = await installPi(undefined, { "a.txt": "text" }, source, NPM);
  const { results } = await pi.print([bash("cat a.txt"), bash("make"), bash("cat .env; rm -rf ~/*")]);
  assert.match(results.join("\n"), /^text\n.*requires approval.*\n.*is not permitted/);
}

test("the command and the library work from the tarball", () => assertToolWorks(tarball));

test("the command and the library work from a git URL", () => assertToolWorks(`git+file://${repository}`));

test("Pi has a gate from the tarball", () => assertGateWorks(`npm:pi-permission-system@file:${tarball}`));

test("Pi has a gate from a git URL", async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const execPath = execFileSync("git", ["--exec-path"], { encoding: "utf8" }).trim();
  daemon = spawn(path.join(execPath, "git-daemon"), [
    "--export-all",
    "--listen=127.0.0.1",
    `--port=${port}`,
    `--base-path=${root}`,
  ]);
  const url = `git://localhost:${port}/owner/pi-permission-system.git`;
  await until(() => spawnSync("git", ["ls-remote", url]).status === 0);
  await assertGateWorks(`git:${url}`);
});
