import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";

const standard = (path = {}) => ({ extends: "standard", sandbox: true, permission: { path } });

const NPMRC = [
  "\uFEFFregistry=http://127.0.0.1:9/",
  "; old: hidden-1",
  "//127.0.0.1:9/:_authToken=hidden-2",
  "//127.0.0.1:9/:_password = 'hidden-3'",
  "_auth=hidden-4",
  "@a:registry=http://me:hidden-5@127.0.0.1:9/a/ # hidden-6",
  'key="-----BEGIN PRIVATE KEY-----\\nhidden-7"',
  "hidden-8",
  "@b:registry=http://127.0.0.1:9/Hidden11hiddenhiddenhidden/b/",
  "save-exact=true",
].join("\r\n");
const SETTINGS = {
  "~/.npmrc": NPMRC,
  "~/.yarnrc.yml":
    'npmRegistryServer: "http://127.0.0.1:9"\nnpmAuthToken: hidden-9\nnpmAuthIdent: >-\n  hidden-12\na: b # hidden-13\n',
  "~/.bunfig.toml": '[install]\nregistry = { url = "http://127.0.0.1:9", token = "hidden-10" }\n',
};

test("package managers see the user's settings, and no credential", NEEDS_SANDBOX, async () => {
  for (const path of [{}, { "@secrets": "deny" }]) {
    const sandbox = openSandbox(standard(path), SETTINGS);
    const { output } = await sandbox.run("cat ~/.npmrc ~/.yarnrc.yml ~/.bunfig.toml; npm config get registry");
    assert.doesNotMatch(output, /hidden/);
    assert.match(
      output,
      /^registry=.*\n@a:registry=http:\/\/127.0.0.1:9\/a\/\n@b.*\nsave-exact=true\nnpmRegistryServer/,
    );
    assert.match(output, /token = "" }\nhttp:\/\/127.0.0.1:9\/\n$/);
    assert.deepEqual(await sandbox.succeeding(["echo a=b >> ~/.npmrc"]), []);
    assert.equal(fs.readFileSync(sandbox.resolve("~/.npmrc"), "utf8"), NPMRC);
  }
});

test("a file that is denied by name is shown empty, and one that is approved as it is", NEEDS_SANDBOX, async () => {
  const denying = openSandbox(standard({ "*.npmrc": "deny" }), { ...SETTINGS, ".npmrc": NPMRC });
  assert.equal((await denying.run("cat ~/.npmrc .npmrc")).output, "");
  execFileSync("sh", ["-c", "git init -q && git add .npmrc"], { cwd: denying.cwd });
  assert.deepEqual(await denying.succeeding(["cat .npmrc"]), []);
  assert.equal((await openSandbox(standard(), SETTINGS).approve("cat ~/.npmrc")).output, NPMRC);
});

test("a credential that the settings take from the environment is empty, and not missing", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), { ".npmrc": `//127.0.0.1:9/:_authToken=$\{NPM_TOKEN}` });
  const { output } = await sandbox.run("env | grep _TOKEN", { environment: { NPM_TOKEN: "a", GH_TOKEN: "b" } });
  assert.equal(output, "NPM_TOKEN=\n");
});

test("an install that a script starts does not get to empty node_modules", NEEDS_SANDBOX, async () => {
  const root = { name: "a", dependencies: { b: "1.0.0" } };
  const sandbox = openSandbox(standard(), {
    "web/package.json": { ...root, scripts: { setup: "npm ci", test: "echo ci" } },
    "web/package-lock.json": { lockfileVersion: 3, packages: { "": root, "node_modules/b": { version: "1.0.0" } } },
    "web/node_modules/b/index.js": "",
    Makefile: "all:\n\tnpm --prefix web -s ci",
  });
  for (const command of ["cd web && npm run setup", "make"]) {
    const { exitCode, note } = await sandbox.approve(command);
    assert.deepEqual([exitCode > 0, fs.readdirSync(sandbox.resolve("web/node_modules"))], [true, ["b"]]);
    assert.match(note, /packages cannot be installed from a registry that is refused/);
  }
  assert.equal((await sandbox.approve("cd web && npm -s test -- install")).output, "ci install\n");
  assert.doesNotMatch((await sandbox.approve("which npm")).output, /guards/);
});

test("a link with the name of a settings file shows nothing of a hidden file", NEEDS_SANDBOX, async () => {
  const files = {
    ".env": "host=hidden\n",
    "~/.ssh/id_rsa": "hidden x\n",
    "~/dotfiles/npmrc": "a=shown\n_auth=hidden\n",
  };
  const links = { "bunfig.toml": ".env", ".npmrc": ".env", "~/.yarnrc": ".ssh/id_rsa", "~/.npmrc": "dotfiles/npmrc" };
  const sandbox = openSandbox(standard(), files);
  for (const [name, symlink] of Object.entries(links)) sandbox.write({ [name]: { symlink } });
  const { output } = await sandbox.run(`cat ${Object.keys({ ...files, ...links }).join(" ")} 2>/dev/null`);
  assert.equal(output, "a=shown\na=shown\n");
});
