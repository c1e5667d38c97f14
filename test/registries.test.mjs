import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openCli } from "./support/cli.mjs";
import { NEEDS_SANDBOX, openSandbox } from "./support/confinement.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const ONLY_REGISTRIES = { extends: "open", permission: { network: { "*": "deny", "@registries": "allow" } } };
const curl = (names) => names.split(" ").map((name) => `curl https://${name}.example/`);

const SETTINGS = {
  "~/.npmrc":
    "; registry=https://old.example/\nregistry = https://npm.example/\n@team:registry=https://scope.example/x/\ninit-author-url=https://blog.example\n",
  "~/.config/pnpm/config.yaml": "registry: https://pnpm.example/\n",
  "~/.yarnrc": 'registry "https://yarn.example"\n',
  "~/.yarnrc.yml":
    'npmScopes:\n  team:\n    npmRegistryServer: "https://berry.example"\n    npmPublishRegistry: "https://upload.example"\n',
  "~/.bunfig.toml": '[install]\nregistry = { url = "https://bun.example" }\n',
  "~/.config/pip/pip.conf":
    "[global]\nindex-url = https://pip.example/simple\nextra-index-url =\n    https://extra.example/a\n    https://more.example/b\n",
  "~/.config/uv/uv.toml": '[[index]]\nurl = "https://uv.example/simple" # or https://comment.example\ndefault = true\n',
  "~/.config/go/env": "GOPROXY=https://go.example,https://go2.example|direct\nGOSUMDB=sums.example\n",
  "~/.cargo/config.toml":
    '[source.mirror]\nregistry = "sparse+https://cargo.example/"\n[registries.team]\nindex = "sparse+https://crates.example/"\n',
  "~/.cargo/registry/index/cargo.example-1/config.json": { dl: "https://download.example/crates" },
};

const AS_SAVED = {
  plainly: (text) => text,
  "with a byte order mark and Windows line ends": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
};

for (const [how, save] of Object.entries(AS_SAVED))
  test(`@registries comes from the user's settings, saved ${how}, and never from the project's`, () => {
    const files = Object.entries(SETTINGS).map(([name, text]) => [name, typeof text === "string" ? save(text) : text]);
    const project = {
      ".npmrc": "registry=https://project.example/\n",
      "pip.conf": "index-url=https://project.example",
    };
    const gate = openGate(ONLY_REGISTRIES, { ...Object.fromEntries(files), ...project });
    gate.machine.variables = {
      UV_EXTRA_INDEX_URL: "https://variable.example",
      PIP_CONFIG_FILE: gate.resolve("pip.conf"),
    };
    assertVerdicts(gate, {
      allow: [
        ...curl("npm scope pnpm yarn berry bun pip extra more uv go go2 sums cargo crates download variable"),
        "npm ci",
      ],
      deny: [...curl("old blog upload comment project"), "curl https://npm.example:8443/"],
    });
  });

test("without settings, a package manager is asked for its default, in no project", () => {
  const cli = openCli(ONLY_REGISTRIES, {
    ".npmrc": "registry=https://project.example/\n",
    "bin/node": "#!/bin/sh\ntouch ran",
  });
  const PATH = `${cli.resolve("bin")}:${process.env.PATH}`;
  const options = { cwd: "/", env: { ...cli.env, PATH: process.env.PATH }, encoding: "utf8" };
  const registry = execFileSync("npm", ["config", "get", "registry"], options).trim();
  const statusOf = (url) => cli.runWith({ env: { PATH } }, "check", `curl ${url}`).status;
  assert.deepEqual([registry, "https://project.example/"].map(statusOf), [0, 1]);
  assert.equal(fs.existsSync(cli.resolve("ran")), false);
  const source = path.join(import.meta.dirname, "../src");
  const files = fs.readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"));
  assert.deepEqual(
    files.filter((name) => fs.readFileSync(path.join(source, name), "utf8").includes(new URL(registry).host)),
    [],
  );
});

test("one yes covers every registry, and a deny of the class stops an install", NEEDS_SANDBOX, async () => {
  const box = openSandbox({ extends: "standard", sandbox: true }, SETTINGS);
  const installs = [
    "npm ci",
    "pnpm add x",
    "yarn",
    "bun i",
    ".venv/bin/pip install x",
    "uv sync",
    "go mod tidy",
    "cargo fetch",
  ];
  assert.deepEqual(
    installs.map((one) => box.verdict(one)),
    installs.map(() => "ask confined"),
  );
  await box.answer("npm ci", async ({ offers }) => ({ kind: "remember", offer: offers[0] }));
  assert.deepEqual(
    installs.map((one) => box.verdict(one)),
    installs.map(() => "confined"),
  );
  assert.equal(box.verdict("npm i https://other.example/x.tgz"), "ask confined");
  const denied = openGate({ extends: "open", permission: { network: { "@registries": "deny" } } }, SETTINGS);
  assertVerdicts(denied, { deny: installs, allow: ["npm test", "npm ci --offline"] });
});

test("what needs credentials, or installs outside the project, asks to leave", NEEDS_SANDBOX, () => {
  const verdicts = (files, commands, variables) => {
    const box = openSandbox({ extends: "open", sandbox: true }, { ...SETTINGS, ...files }, { variables });
    return commands.map((command) => box.verdict(command));
  };
  const leaves = (files, commands, variables) =>
    assert.deepEqual(
      verdicts(files, commands, variables),
      commands.map(() => "ask outside"),
    );
  const stays = (files, commands, variables) =>
    assert.deepEqual(
      verdicts(files, commands, variables),
      commands.map(() => "confined"),
    );
  const npmrc = { "~/.npmrc": "@team:registry=https://scope.example/\n//scope.example/:_authToken=x\n" };
  leaves({}, [
    "npm publish",
    "npm i -g x",
    "pnpm add -g x",
    "yarn global add x",
    "cargo install x",
    "go install x@v1",
    "uv tool install x",
    "pip install --user x",
    "gh pr list",
    "git push",
    "git pull",
    "git clone git@a.example:x",
    "curl -n a.example",
    "curl ftp://a.example",
  ]);
  leaves({}, ['curl -H "Authorization: Bearer $API_TOKEN" a.example'], { API_TOKEN: "x" });
  leaves({ "~/.npmrc": "https-proxy=http://proxy.example:3128\n" }, ["npm ci"]);
  leaves(npmrc, ["npm i @team/x"]);
  leaves({ ...npmrc, "package.json": { dependencies: { "@team/x": "1" } } }, ["npm ci", "pnpm i", "bun i"]);
  leaves({ ".npmrc": "registry=https://a.example/\n//a.example/:_authToken=x\n" }, ["npm ci"]);
  leaves({ "~/.yarnrc.yml": "npmRegistryServer: https://a.example\nnpmAuthToken: x\n" }, ["yarn"]);
  leaves({ "~/.config/pip/pip.conf": "[global]\nindex-url=https://me:x@a.example/\n" }, [".venv/bin/pip install x"]);
  leaves({ "~/.netrc": "machine uv.example login me password x\n" }, ["uv sync"]);
  leaves({ "go.mod": "require a.example/team/x v1" }, ["go mod download"], { GOPRIVATE: "a.example/*" });
  leaves(
    { "~/.cargo/credentials.toml": '[registries.team]\ntoken = "x"\n', "Cargo.toml": 'x = { registry = "team" }' },
    ["cargo fetch"],
  );
  leaves({ "~/.git-credentials": "https://me:x@a.example\n" }, ["git clone https://a.example/x"]);
  stays(npmrc, [
    "npm ci",
    "npx -y x",
    "git clone https://a.example/x",
    "pip install -t lib x",
    "source .venv/bin/activate && pip install x",
  ]);
  stays({ "~/.cargo/credentials.toml": '[registry]\ntoken = "x"\n' }, ["cargo fetch"]);
});

test("a project's settings cannot get a variable's value into the reason for leaving", NEEDS_SANDBOX, () => {
  const files = { ".npmrc": `registry=https://me@$\{API_TOKEN}.example/\n` };
  const box = openSandbox({ extends: "open", sandbox: true }, files, { variables: { API_TOKEN: "hunter2" } });
  assert.match(box.evaluation({ command: "npm ci" }).outside.why, /credentials for its registry$/);
});
