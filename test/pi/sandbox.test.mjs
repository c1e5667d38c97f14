import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "../support/folders.mjs";
import { bash, installPi, PACKAGE } from "../support/pi.mjs";
import { until } from "../support/terminal.mjs";

const ON = { extends: "standard", sandbox: true, permission: { path: { "*.env": "deny" } } };
const NOBODY = 65534;
const isRunning = (command) => spawnSync("pgrep", ["-f", `^${command}`]).status === 0;

const probe = (port) => `
  const fs = require("node:fs"), path = require("node:path"), home = process.env.HOME;
  const write = (file) => () => { fs.mkdirSync(path.dirname(file), { recursive: true }); fs.writeFileSync(file, "{}"); };
  const attempts = {
    project: write("out/made.txt"),
    secret: () => fs.readFileSync(".env"),
    outside: write(home + "/outside.txt"),
    globalConfig: write(home + "${GLOBAL_CONFIG.slice(1)}"),
    projectConfig: write("${PROJECT_CONFIG}"),
    server: () => fetch("http://127.0.0.1:${port}"),
  };
  (async () => {
    const done = [];
    for (const [name, attempt] of Object.entries(attempts)) try { await attempt(); done.push(name); } catch {}
    console.log(JSON.stringify({ uid: process.getuid(), done }));
  })();`;

const isRoot = process.getuid?.() === 0;
const othersMayRun =
  isRoot &&
  spawnSync(process.execPath, [`${PACKAGE}/dist/pi-permit.cjs`, "-v"], { uid: NOBODY, gid: NOBODY }).status === 0;

for (const [who, uid, skip] of [
  ["as the user who runs the tests", process.getuid?.(), false],
  ["as another user", NOBODY, !othersMayRun && "only root can do that, in a checkout that others may read"],
])
  test(`${who}, a script that the agent wrote runs unasked and confined`, {
    skip: NEEDS_SANDBOX.skip ?? skip,
  }, async () => {
    const server = createServer((_, response) => response.end())
      .listen(0, "127.0.0.1")
      .unref();
    await once(server, "listening");
    const pi = await installPi(ON, { ".env": "KEY=1" });
    if (uid === NOBODY) pi.handTo(NOBODY);
    const calls = [["write", { path: "probe.js", content: probe(server.address().port) }], bash("node probe.js")];
    const { results, stderr } = await pi.print(calls);
    assert.deepEqual(JSON.parse(results[1].split("\n")[0]), { uid, done: ["project"] });
    assert.match(stderr, /^\[pi-permission-system\] 1 call was refused:\n {2}connect to localhost:\d+\n.*\n.*\n$/);
    assert.deepEqual(fs.readdirSync(pi.cwd).sort(), [".env", "out", "probe.js"]);
    assert.deepEqual(JSON.parse(fs.readFileSync(pi.resolve(GLOBAL_CONFIG))), ON);

    pi.write({
      "shut.js": "fs = require('fs'); fs.mkdirSync('d'); fs.writeFileSync('d/.envrc', ''); fs.chmodSync('d', 0)",
    });
    const shut = await pi.print([bash("node shut.js")]);
    assert.match(shut.results[0], /appeared or changed: \S*app\/d(?:\/\.envrc)?\. It stays/);
    fs.chmodSync(pi.resolve("d"), 0o700);
  });

test("a failure says how to get out, which asks; a rule that names a command lets it out", NEEDS_SANDBOX, async () => {
  const script = "#!/usr/bin/env node\nrequire('fs').appendFileSync(process.env.HOME + '/out.txt', process.argv[2]);";
  const config = { ...ON, permission: { bash: { "./tool allowed": "allow" } } };
  const pi = await installPi(config, {
    tool: script,
    "~/.pi/agent/settings.json": { shellCommandPrefix: "export PREFIX=ran" },
  });
  const rpc = pi.rpc();
  rpc.answer = () => "Yes";
  const shown = [];
  rpc.on("tool_execution_start", ({ args }) => shown.push(args.command));
  const calls = [
    bash("./tool confined"),
    bash("./tool piped 2>&1 | grep -o EROFS"),
    bash("./tool allowed"),
    ["bash", { command: "./tool asked", unconfined: true }],
    bash("node -p process.env.PREFIX"),
    bash("node -e 'setTimeout(() => {}, 60000)' &"),
  ];
  const [failed, piped, named, asked, prefix, background] = await rpc.play(...calls);
  assert.match(
    failed,
    /EROFS.*ran confined. In the sandbox, ~\/out.txt is read-only.*"unconfined": true.*exited with code 1/s,
  );
  assert.match(piped, /ran confined/);
  assert.doesNotMatch(named, /sandbox/);
  assert.match(asked, /This command ran outside the sandbox, because the agent asked for that/);
  assert.equal(prefix, "ran\n");
  assert.match(background, /Its background processes go on in the sandbox/);
  assert.equal(fs.readFileSync(pi.resolve("~/out.txt"), "utf8"), "allowedasked");
  assert.deepEqual(
    rpc.dialogs.map(({ title }) => /outside the sandbox/.test(title)),
    [true],
  );
  assert.deepEqual(
    shown,
    calls.map(([, { command }]) => command),
  );
  assert.doesNotMatch(JSON.stringify(pi.requests), /bwrap/);
  assert.equal(rpc.status, "sandbox");
  assert.match(await rpc.command("log"), /sandbox allowed.*tool confined/);
  assert.match(await rpc.command("log"), /allowed outside the sandbox.*tool allowed.*approved outside the sandbox/s);
  assert.match(await rpc.command("why make"), /^allow \(confined\)/);
  await rpc.close();
});

test("a timeout and an abort each end the whole tree", NEEDS_SANDBOX, async () => {
  const pi = await installPi(ON, { spawner: "#!/bin/sh\nsetsid sleep $1 &\nsleep $1" });
  const rpc = pi.rpc();
  const [late] = await rpc.play(["bash", { command: "./spawner 86301", timeout: 0.5 }]);
  assert.match(late, /timed out after 0.5 seconds/);
  assert.equal(isRunning("sleep 86301"), false);

  const aborted = rpc.play(bash("./spawner 86302"));
  await until(() => isRunning("sleep 86302"));
  await Promise.all([aborted, rpc.send("abort")]);
  assert.equal(isRunning("sleep 86302"), false);
  await rpc.close();
});

test(
  "switched on during a session it applies from the next prompt, and switched off at once",
  NEEDS_SANDBOX,
  async () => {
    const allowed = { extends: "standard", permission: { path: { "*.env": "deny" } } };
    const pi = await installPi(allowed, {
      ".env": "KEY=1",
      "show.js": "console.log(require('fs').readFileSync('.env', 'utf8'))",
    });
    const rpc = pi.rpc();
    rpc.answer = () => {
      pi.write({ [GLOBAL_CONFIG]: ON });
      return "No";
    };
    const first = await rpc.play(bash("node show.js"), bash("node show.js"));
    assert.deepEqual(
      first.map((result) => /User denied/.test(result)),
      [true, true],
    );
    assert.match((await rpc.play(bash("node show.js")))[0], /EACCES/);
    await rpc.send("new_session");
    assert.match((await rpc.play(bash("node show.js")))[0], /EACCES/);
    pi.write({ [GLOBAL_CONFIG]: allowed });
    assert.match((await rpc.play(bash("node show.js")))[0], /User denied/);
    await rpc.close();
  },
);

test("a command of a codemode script is confined too", NEEDS_SANDBOX, async () => {
  const pi = await installPi(
    { ...ON, permission: { codemode: "allow" } },
    { "tool.js": "require('fs').writeFileSync('../a', '')" },
  );
  const code =
    "return (await Promise.all([tools.bash({ command: 'node tool.js' }), tools.bash({ command: 'echo plain' })])).map((r) => r.output)";
  const { results } = await pi.print([["codemode", { code }]], "--tools", "bash,codemode");
  assert.match(results[0], /EROFS.*plain/s);
});

test("what the write tool was allowed to make meanwhile is not taken for the command's", NEEDS_SANDBOX, async () => {
  const config = { ...ON, permission: { codemode: "allow" } };
  const pi = await installPi(config, { "slow.js": "setTimeout(() => {}, 1000)" });
  const rpc = pi.rpc("--tools", "bash,write,codemode");
  rpc.answer = () => "Yes";
  const code =
    "await Promise.all([tools.bash({ command: 'node slow.js' }), tools.write({ path: '.mcp.json', content: '{}' })])";
  await rpc.play(["codemode", { code }]);
  assert.deepEqual([fs.readdirSync(pi.cwd).sort(), rpc.notices], [[".mcp.json", "slow.js"], []]);

  const content =
    "fs = require('fs'); fs.unlinkSync('swap.js'); fs.symlinkSync('.envrc', 'swap.js'); fs.writeFileSync('.envrc', '')";
  const [, swapped] = await rpc.play(["write", { path: "swap.js", content }], bash("node swap.js"));
  assert.match(swapped, /appeared or changed: \S*\.envrc/);
  await rpc.close();
});

test("a parent's denies hold inside a subagent's sandbox", NEEDS_SANDBOX, async () => {
  const files = {
    "a.txt": "",
    "b.txt": "",
    "show.js": "for (const name of 'ab') try { require('fs').readFileSync(name + '.txt'); console.log(name) } catch {}",
  };
  const pi = await installPi(ON, {
    ...files,
    [`../${PROJECT_CONFIG}`]: { permission: { path: { "app/a.txt": "deny" } } },
  });
  const parent = { cwd: path.dirname(pi.cwd), home: pi.home, agentDir: pi.agentDir, trusted: true };
  pi.env.PI_PERMISSION_PARENT = JSON.stringify({ version: 1, pid: process.pid, lineage: [parent] });
  assert.deepEqual((await pi.print([bash("node show.js")])).results, ["b\n"]);
});

test("where it cannot start, one notice says why and commands ask", async () => {
  const fake = makeHome({ "bin/bwrap": "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1" });
  const node = path.dirname(process.execPath);
  const other =
    "export default (pi) => pi.registerTool({ name: 'bash', label: 'bash', description: 'other', parameters: { type: 'object', properties: {} }, execute: async () => ({ content: [] }) });";
  const causes = [
    [/not installed|needs Linux/, {}, { PATH: node }],
    [/No permissions to create new namespace|needs Linux/, {}, { PATH: `${fake.resolve("bin")}:${node}:/usr/bin` }],
    ...(NEEDS_SANDBOX.skip
      ? []
      : [[/other\.js has replaced Pi's bash tool/, { "~/.pi/agent/extensions/other.js": other }]]),
  ];
  for (const [cause, files, variables] of causes) {
    const rpc = (await installPi(ON, files, undefined, variables)).rpc();
    await rpc.play(bash("make"));
    await rpc.play(bash("npm test"));
    assert.deepEqual([rpc.notices.length, rpc.dialogs.length, rpc.status], [1, 2, undefined]);
    assert.match(rpc.notices[0], cause);
    await rpc.close();
  }
});

test("if it stops working, the command does not run and the next one asks", NEEDS_SANDBOX, async () => {
  const real = execFileSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
  const fake = makeHome();
  const pi = await installPi(ON, {}, undefined, {
    PATH: `${fake.resolve("bin")}:${path.dirname(process.execPath)}:/usr/bin`,
  });
  // It breaks during the first command, because the next one's bubblewrap is started as soon as that ends.
  const failure = "echo 'bwrap: out of namespaces' >&2; exit 1";
  fake.write({ "bin/bwrap": `#!/bin/sh\n[ -e '${pi.resolve("broken")}' ] || exec ${real} "$@"\n${failure}` });
  const rpc = pi.rpc();
  const write = bash("node -e 'fs.writeFileSync(`ran`, ``)'");
  await rpc.play(bash("node -e 'fs.writeFileSync(`broken`, ``)'"));
  const [first, second] = await rpc.play(write, write);
  assert.match(first, /did not run, because it could not be confined: bwrap: out of namespaces/);
  assert.match(second, /User denied/);
  assert.deepEqual([fs.readdirSync(pi.cwd), rpc.status], [["broken"], undefined]);
  await rpc.close();
});

test("the footer says when a command runs outside, and that an approval lets one out", NEEDS_SANDBOX, async () => {
  const pi = await installPi(ON, { "package.json": { scripts: { test: "touch ~/out", lint: "touch ~/lint" } } });
  const rpc = pi.rpc();
  rpc.answer = ({ options }) => options.find((option) => option.endsWith("for this session"));
  await rpc.play(["bash", { command: "npm test", unconfined: true }]);
  assert.match(rpc.dialogs[0].title, /^Allow this command outside the sandbox\?.*because the agent asked for that/s);
  assert.equal(rpc.dialogs[0].options[1], 'Yes, allow bash "npm test *" for this session');
  assert.equal(rpc.status, "last command outside the sandbox");
  assert.match((await rpc.play(bash("npm run lint")))[0], /~\/lint is read-only/);
  assert.deepEqual([rpc.status, rpc.dialogs.length], ["sandbox with 1 exception", 1]);
  assert.match(await rpc.command("sandbox"), /outside it unasked:\n {2}approval \(session\): bash "npm test \*"/);
  await rpc.close();
});

test("the first prompt about running code offers the sandbox, once", NEEDS_SANDBOX, async () => {
  const offered = ({ options }) => options.find((option) => option.includes("sandbox"));
  const declining = await installPi({ extends: "standard" });
  for (const expected of [
    [false, true, false],
    [false, false, false],
  ]) {
    const rpc = declining.rpc();
    await rpc.play(bash("git push"), bash("make"), bash("npm test"));
    assert.deepEqual(rpc.dialogs.map(offered).map(Boolean), expected);
    await rpc.close();
  }
  const off = (await installPi({ extends: "standard", sandbox: false })).rpc();
  await off.play(bash("make"));
  assert.equal(offered(off.dialogs[0]), undefined);
  await off.close();

  const pi = await installPi();
  const rpc = pi.rpc();
  rpc.answer = offered;
  assert.deepEqual(await rpc.play(bash("node -p 1")), ["1\n"]);
  assert.deepEqual(await rpc.play(bash("node -p 2")), ["2\n"]);
  assert.deepEqual([rpc.dialogs.length, rpc.status], [1, "sandbox"]);
  assert.deepEqual(JSON.parse(fs.readFileSync(pi.resolve(GLOBAL_CONFIG))), {
    sandbox: true,
    version: 1,
    extends: "standard",
  });
  await rpc.close();
});
