import assert from "node:assert/strict";
import { test } from "node:test";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";

const ON = { extends: "standard", sandbox: true };
const node = (code) => `node -e ${JSON.stringify(code)}`;
const FILES = {
  ".env": "KEY=1",
  "config/tls.key": "",
  "build.log": "EACCES: permission denied, open '.env'\ntouch: /etc/a: Read-only file system\nconnect ENETUNREACH\n",
  "plain.txt": Buffer.from("no script"),
  "fail.js": "if (!process.env.NOTHING) throw new Error('expected 1 to be 2');",
  "settings.js": "try { require('fs').readFileSync(__dirname + '/.env') } catch {}",
  "app.js": "require('./settings'); console.log('started');",
  "loader.js": "try { require('dotenv/config') } catch {}",
  "package.json": { scripts: { test: "node app.js", other: "node fail.js" } },
};
const environment = { API_TOKEN: "a" };

test("a failure that the sandbox did not cause gets no note", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(ON, FILES);
  const commands = [
    "node fail.js",
    "node missing.js",
    "npm run other",
    "grep nothing plain.txt",
    "cat build.log",
    "grep EACCES build.log && false",
    "no-such-program",
    "cp build.log copy.log && cat copy.log",
    "(sleep 0.05 &); make -v; node -e 1",
    "./plain.txt",
    "mkdir -m 0 shut; touch shut/a; make -v; rmdir shut",
    node("console.error('Could not resolve \"./a\"'); process.exit(1)"),
    node("console.log('ok: handles EACCES and ENOTFOUND')"),
    node("fs.readFileSync('missing.txt')"),
    "git commit -m 'Ignore .env'",
  ];
  for (const command of commands) assert.equal((await sandbox.approve(command, { environment })).note, "", command);
});

test("a note names what was refused", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(ON, FILES);
  const expected = {
    [node("fs.readFileSync('config/tls' + '.key')")]: "config/tls.key is hidden",
    "cd config; cat tls.k*": "is hidden|tls.key, which",
    "touch ~/a.txt | true": "~/a.txt is read-only",
    [node("fs.mkdirSync(os.homedir() + '/.tool')")]: "~/.tool is read-only",
    "mv config other": "config cannot be moved",
    "echo > /dev/tcp/192.0.2.1/9": "only be reached through the proxy",
    [node("throw new Error('API_TOKEN is not set')")]: "the credential API_TOKEN is not in the environment",
    "kill 99999": "only the sandbox's own processes",
  };
  for (const [command, pattern] of Object.entries(expected))
    assert.match((await sandbox.run(command, { environment })).note, new RegExp(pattern), command);
});

test(
  "a note says that a file which the code loads was hidden, once for a command that succeeds",
  NEEDS_SANDBOX,
  async () => {
    const sandbox = openSandbox(ON, FILES);
    for (const command of ["node app.js", "node loader.js", "npm test"]) {
      assert.match((await sandbox.approve(command)).note, /without \.env, which the sandbox had hidden/, command);
      assert.equal((await sandbox.approve(command)).note, "");
    }
    assert.equal((await sandbox.approve("node --env-file=.env loader.js")).note, "");
  },
);

test("in a workspace, the note names the file of the package that loads one", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(ON, {
    "package.json": { workspaces: ["web", "lib"] },
    "web/package.json": { name: "web", scripts: { build: "true" }, devDependencies: { vite: "*" } },
    "lib/package.json": { name: "lib", scripts: { build: "true" } },
    ...Object.fromEntries([".env", "web/.env", "lib/.env"].map((name) => [name, "A=1"])),
  });
  assert.match((await sandbox.approve("cd web && npm run build")).note, /without web\/\.env, which/);
  assert.match((await sandbox.approve("npm run build --workspaces")).note, /without web\/\.env, which/);
});
