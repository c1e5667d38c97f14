import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import { test } from "node:test";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { makeHome } from "../support/folders.mjs";

const ON = { extends: "standard", sandbox: true };
const node = (code) => `${process.execPath} -e ${JSON.stringify(code)}`;
const connect = (target) => node(`net.connect(${target}).on('connect', () => process.exit())`);
const needs = (...words) => ({
  skip: NEEDS_SANDBOX.skip ?? (spawnSync(words[0], words.slice(1)).status !== 0 && `${words[0]} is not installed`),
});

test("no server outside can be reached, and one inside can", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(ON);
  const abstract = `pi-permission-${process.pid}`;
  const servers = [{ port: 0, host: "127.0.0.1" }, { path: sandbox.resolve("a.sock") }, { path: `\0${abstract}` }].map(
    (address) =>
      net
        .createServer((socket) => socket.destroy())
        .listen(address)
        .unref(),
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  let arrived = 0;
  for (const server of servers) server.on("connection", () => arrived++);
  // The gate takes a connection to a port of the machine's, and resets it once it is refused.
  const toPort = node(`net.connect(${servers[0].address().port}, '127.0.0.1').resume()`);
  const outside = [toPort, ...["'a.sock'", `String.fromCharCode(0) + '${abstract}'`].map(connect)];
  const inside = node(
    "const s = http.createServer((_, r) => r.end()).listen(0, () => fetch('http://localhost:' + s.address().port).then(() => process.exit()))",
  );
  const piped = node("child_process.execSync('true')");
  assert.deepEqual(await sandbox.succeeding([...outside, inside, piped]), [inside, piped]);
  assert.equal(arrived, 0);
  for (const server of servers) server.close();
});

test("the other ways to create a socket are blocked", needs("python3", "-V"), async () => {
  const python = (code) => `python3 -c 'from socket import *; import ctypes; ${code}'`;
  const open = ["socketpair()", "socket(AF_INET6)", "if_nameindex()"].map(python);
  const closed = [
    'socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"a", "outside.sock")',
    "socket(AF_VSOCK)",
    "assert ctypes.CDLL(None).syscall(425, 1, ctypes.create_string_buffer(120)) >= 0",
  ].map(python);
  const environment = { PYENV_ROOT: process.env.PYENV_ROOT };
  const sandbox = openSandbox(ON, {}, { variables: process.env });
  const listen =
    "from socket import *; s = socket(AF_UNIX, SOCK_DGRAM); s.bind('outside.sock'); print(flush=True); s.recv(1)";
  const listener = spawn("python3", ["-c", listen], { cwd: sandbox.cwd });
  await once(listener.stdout, "data");
  assert.deepEqual(await sandbox.succeeding([...closed, ...open], { environment }), open);
  listener.kill();
});

const OWN_SOCKET = node(
  "net.createServer((s) => s.end()).listen('own.sock', () => net.connect('own.sock').on('connect', () => process.exit()))",
);
const landlockAbi = Number(spawnSync("perl", ["-e", "print syscall(444, 0, 0, 1)"], { encoding: "utf8" }).stdout);

test("a command can use a Unix socket of its own, and still move files between folders", {
  skip: NEEDS_SANDBOX.skip ?? (!(landlockAbi >= 9) && "it needs Perl and Landlock's ABI 9"),
}, async () => {
  const works = [OWN_SOCKET, node("fs.renameSync('a/file', 'b/file')")];
  const sandbox = openSandbox(ON, { "a/file": "", "b/": "", "Evil.pm": "exit 1" });
  assert.deepEqual(await sandbox.succeeding(works, { environment: { PERL5OPT: "-I. -MEvil" } }), works);
});

test("without Landlock no Unix socket can be created, and the note says why", NEEDS_SANDBOX, async (t) => {
  const { PATH } = process.env;
  const folders = makeHome({ "~/bin/perl": "#!/bin/sh\necho 'Landlock: Invalid argument' >&2; exit 1" });
  process.env.PATH = `${folders.resolve("~/bin")}:${PATH}`;
  t.after(() => Object.assign(process.env, { PATH }));
  const { exitCode, note } = await openSandbox(ON, {}, { folders }).run(OWN_SOCKET);
  assert.equal(exitCode, 1);
  assert.match(note, /no Unix socket can be created, because .* Landlock ABI 9/);
});

test("an outside process cannot be signalled, and none outlives the sandbox", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(ON);
  const other = spawn("sleep", ["60"]);
  assert.deepEqual(await sandbox.succeeding([`kill ${other.pid}`, `cat /proc/${other.pid}/environ`]), []);
  assert.equal(other.signalCode, null);
  other.kill();
  const { leftProcesses, exitCode } = await sandbox.run("setsid sleep 86399.5 & exit 3");
  sandbox.close();
  assert.deepEqual([leftProcesses, exitCode, spawnSync("pgrep", ["-f", "sleep 86399.5"]).status], [true, 3, 1]);
  assert.equal((await sandbox.run("kill -TERM $$")).exitCode, 143);
  assert.equal((await sandbox.run("sleep 0 & wait")).leftProcesses, false);
});

test("variables that look like credentials are removed", NEEDS_SANDBOX, async () => {
  const secret =
    `GITHUB_TOKEN OPENAI_API_KEY AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD DB_PASS npm_config__authToken
    PRIVATEKEY GITHUB_TOKEN2 SSH_AUTH_SOCK SENTRY_DSN GH_PAT GOOGLE_APPLICATION_CREDENTIALS PI_PERMISSION_PARENT`.split(
      /\s+/,
    );
  const plain = "CI GIT_AUTHOR_NAME TOKENIZERS_PARALLELISM GIT_CONFIG_KEY_0 KEYMAP PYTHONPATH NODE_ENV".split(" ");
  const environment = {
    ...Object.fromEntries([...secret.map((name) => [name, "hidden"]), ...plain.map((name) => [name, "shown"])]),
    GIT_CONFIG_VALUE_0: "Authorization: Bearer hidden-one",
    VIRTUAL_ENV: "/sk-learn-experiments-2024/.venv",
    DATABASE_URL: "postgres://me:hidden@localhost/db",
    ODD: `ghp_hidden${"a".repeat(30)}`,
  };
  const { output } = await openSandbox(ON).run("env; tr '\\0' '\\n' < /proc/1/environ", { environment });
  assert.doesNotMatch(output, /hidden/);
  assert.match(output, /^GIT_CONFIG_VALUE_0=$/m);
  assert.match(output, /^VIRTUAL_ENV=/m);
  assert.deepEqual(
    plain.filter((name) => !output.includes(`${name}=shown`)),
    [],
  );
});

test(
  "caches last from one command to the next, apart from the real ones, whose downloads can be read",
  NEEDS_SANDBOX,
  async () => {
    const sandbox = openSandbox(ON, { "~/.cache/ms-playwright/browser": "" });
    await sandbox.run("mkdir $XDG_CACHE_HOME/tool && echo kept > $XDG_CACHE_HOME/tool/a");
    const works = [
      "grep kept $XDG_CACHE_HOME/tool/a",
      "cat $XDG_CACHE_HOME/ms-playwright/browser",
      "touch $XDG_CACHE_HOME/ms-playwright/new",
    ];
    assert.deepEqual(await sandbox.succeeding([...works, "touch $XDG_CACHE_HOME/ms-playwright/browser"]), works);
    await sandbox.run("cd $XDG_CACHE_HOME && rm -r ms-playwright && ln -s ~/work ms-playwright");
    await sandbox.run("true");
    assert.deepEqual(fs.readdirSync(sandbox.resolve("~/work")), ["app"]);
    assert.deepEqual(fs.readdirSync(sandbox.resolve("~/.cache"), { recursive: true }), [
      "ms-playwright",
      "ms-playwright/browser",
    ]);
  },
);

const TOOLCHAINS = {
  CARGO_HOME: `${os.homedir()}/.cargo`,
  RUSTUP_HOME: `${os.homedir()}/.rustup`,
  PYENV_ROOT: process.env.PYENV_ROOT,
};
const WORK = {
  "npm test": [
    { "package.json": { scripts: { test: "node --test" } }, "a.test.js": "require('node:test')('a', () => {})" },
    /pass 1/,
  ],
  pytest: [
    {
      "test_a.py":
        "import multiprocessing\ndef test_a(tmp_path):\n  (tmp_path / 'a').touch()\n  multiprocessing.Lock()",
    },
    /1 passed/,
  ],
  "cargo test": [
    { "Cargo.toml": '[package]\nname="a"\nversion="0.1.0"\nedition="2021"', "src/lib.rs": "#[test] fn a() {}" },
    /1 passed/,
  ],
  make: [
    { Makefile: "all:\n\tcc a.c && ./a.out", "a.c": 'int puts(const char*); int main() { puts("built"); }' },
    /built/,
  ],
};

for (const [command, [files, success]] of Object.entries(WORK))
  test(
    `${command} works, and leaves the home folder as it was`,
    needs(command.split(" ")[0], "--version"),
    async () => {
      const config = { ...ON, permission: { path: { "vault/*": "deny" } } };
      const sandbox = openSandbox(
        config,
        { ...files, "vault/a/b.txt": "" },
        { variables: { ...TOOLCHAINS, PATH: process.env.PATH } },
      );
      const { output, exitCode, notes } = await sandbox.run(command, { environment: TOOLCHAINS });
      assert.match(output, success);
      assert.deepEqual([exitCode, notes, fs.readdirSync(sandbox.home).sort()], [0, [], [".pi", "work"]]);
    },
  );

test("the kernel's settings cannot be written, even by root", NEEDS_SANDBOX, async () => {
  assert.deepEqual(await openSandbox(ON).succeeding(["test -w /proc/sys/kernel/core_pattern"]), []);
});
