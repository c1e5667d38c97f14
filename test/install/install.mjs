// Installs the package as users do, outside the checkout. It needs the npm registry, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { after, before, test } from "node:test";
import { openCli, SYSTEM_NODE } from "../support/cli.mjs";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { makeHome } from "../support/folders.mjs";
import { page } from "../support/manual.mjs";
import { bash, installPi, PACKAGE } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";
import { noTmux, Terminal, until } from "../support/terminal.mjs";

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

const PEER = "@gotgenes/pi-permission-system";
const WITHOUT_SCRIPTS = { ...NPM, npm_config_ignore_scripts: "true" };

const JUDGE = `import { getPermissionsService } from "${PEER}";
export default (pi) => {
  let dispose;
  pi.events.on("permissions:ready", ({ sessionId }) => {
    dispose ??= getPermissionsService(sessionId).registerAuthorizer("judge", async () => ({ kind: "deny" }));
  });
};`;

test("an extension that imports the peer by name works with the peer as a library, or with an alias", async () => {
  const manifest = { name: "judge", version: "1.0.0", pi: { extensions: ["index.js"] } };
  const files = {
    "~/judge/index.js": JUDGE,
    "~/judge/package.json": { ...manifest, peerDependencies: { [PEER]: "*" } },
  };
  const pi = await installPi({ authorizerChain: ["judge"] }, files, PACKAGE, WITHOUT_SCRIPTS);
  const npm = (...args) => execFileSync("npm", args, { cwd: pi.home, env: pi.env, stdio: "pipe" });
  npm("pack", "./judge");
  await pi.run("install", `npm:${PEER}@20.7.3`);
  await pi.run("install", `npm:judge@file:${pi.resolve("~/judge-1.0.0.tgz")}`);
  await pi.run("remove", `npm:${PEER}`);
  assert.match((await pi.printUnchecked([])).stderr, /Cannot find module '@gotgenes/);
  for (const source of [`${PEER}@20.7.3`, `${PEER}@file:${PACKAGE}`, `${PEER}@file:${tarball}`]) {
    npm("install", "--prefix", pi.resolve("~/.pi/agent/npm"), "--legacy-peer-deps", "--ignore-scripts", source);
    assert.match((await pi.print([bash("make")])).results[0], /Authorizer 'judge' denied/, source);
  }
});

const releases = new Map();

/** The gate in another release of Pi. */
function installInPi(version, config, files) {
  if (!releases.has(version)) {
    const { cwd, home } = makeHome({ "package.json": { private: true } });
    const args = ["install", "--ignore-scripts", `@earendil-works/pi-coding-agent@${version}`];
    execFileSync("npm", args, { cwd, env: envOf(home), stdio: "pipe" });
    releases.set(version, path.join(cwd, "node_modules/.bin"));
  }
  return installPi(config, files, PACKAGE, {}, fs.realpathSync(path.join(releases.get(version), "pi")));
}

const OLDEST_PI = /needs Pi ([\d.]+) or later/.exec(page("docs/installing.md"))[1];

function problemsWith(version, pi) {
  const env = { PATH: releases.get(version) };
  return JSON.parse(openCli(undefined, {}, pi).runWith({ env }, "doctor", "--json").stdout).hosts[0].problems;
}

test("the oldest Pi that the manual names allows, asks and denies, for a subagent too", async (t) => {
  const config = { extends: "standard", permission: { subagent: "allow" } };
  const files = { "a.txt": "text", "~/.pi/agent/agents/worker.md": "---\nname: worker\ndescription: a\n---\nWork.\n" };
  const pi = await installInPi(OLDEST_PI, config, files);
  const client = pi.rpc("-e", path.resolve(pi.cli, "../../../examples/extensions/subagent/index.ts"));
  t.after(() => client.close());
  client.answer = () => "Yes";
  const delegation = ["subagent", { agent: "worker", task: play(bash("mkfifo c")) }];
  const results = await client.play(bash("cat a.txt"), bash("rm -rf ~"), bash("mkfifo b"), delegation);
  assert.match(results.join("\n"), /^text\n.*is not permitted/);
  assert.deepEqual([client.dialogs.length, fs.readdirSync(pi.cwd)], [2, ["a.txt", "b", "c"]]);
  assert.deepEqual(problemsWith(OLDEST_PI, pi), []);
});

test("its terminal takes an answer, also after a reload", { skip: noTmux }, async (t) => {
  const pi = await installInPi(OLDEST_PI, { extends: "standard" });
  const terminal = new Terminal(pi);
  t.after(() => terminal.close());
  await terminal.send("/reload");
  await terminal.shows("Reloaded");
  await terminal.prompted("mkfifo a", bash("mkfifo a"));
  terminal.press("y", "y");
  await until(() => fs.existsSync(pi.resolve("a")));
});

test("it has the sandbox, also in a new session", NEEDS_SANDBOX, async (t) => {
  const files = { ".env": "KEY=1", "show.js": "require('fs').readFileSync('.env')" };
  const client = (await installInPi(OLDEST_PI, { extends: "standard", sandbox: true }, files)).rpc();
  t.after(() => client.close());
  assert.match((await client.play(bash("node show.js")))[0], /EACCES/);
  await client.send("new_session");
  assert.match((await client.play(bash("node show.js")))[0], /EACCES/);
});

test("an older Pi is told so once, and runs nothing", async () => {
  const pi = await installInPi("0.87.1", { extends: "open", sandbox: true });
  const { results, stderr } = await pi.print([bash("touch a"), ["write", { path: "b", content: "" }]]);
  const cause = `Pi 0.87.1 is too old. Upgrade to Pi ${OLDEST_PI} or later.`;
  const message = `[pi-permission-system] Every call is blocked, because the gate failed to load: ${cause}`;
  assert.deepEqual([stderr, results, fs.readdirSync(pi.cwd)], [`${message}\n`, [message, message], []]);
  assert.deepEqual(problemsWith("0.87.1", pi), [`Every call is blocked. ${cause}`]);
});
