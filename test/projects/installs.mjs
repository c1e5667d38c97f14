// Each package manager installs from a mock registry, confined, in real Pi.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
// This comes before the network is cut off, because it may have to download the toolchains.
import "./toolchains.mjs";
import { makeHome } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";
import { filesIn, npmPackage, startHost } from "../support/mock-hosts.mjs";
import { forSession, openSession, RULES } from "../support/network-session.mjs";
import { ADDRESSES, NEEDS_OWN_NETWORK } from "../support/own-network.mjs";
import { bash } from "../support/pi.mjs";
import { pathWith } from "./toolchains.mjs";

function packed(script, files) {
  const { cwd } = makeHome(files);
  execFileSync("sh", ["-c", script], { cwd, env: { PATH: pathWith() } });
  return filesIn(cwd)["/out"];
}

const zipped = (files) =>
  packed(
    `python3 -c 'import sys, zipfile
with zipfile.ZipFile("out", "w") as out: [out.write(name) for name in sys.argv[1:]]' ${Object.keys(files).join(" ")}`,
    files,
  );

function pythonPackage(name) {
  const info = `${name}-1.0.dist-info`;
  const wheel = `${name}-1.0-py3-none-any.whl`;
  const page = (_, response) => response.setHeader("content-type", "text/html").end(`<a href="/${wheel}">${wheel}</a>`);
  return {
    [`/simple/${name}/`]: page,
    [`/${wheel}`]: zipped({
      [`${name}.py`]: "def main(): print(42)",
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
      [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${name}:main\n`,
      [`${info}/RECORD`]: "",
    }),
  };
}

function goModule(name) {
  const [path, versions] = [`example.test/${name}`, `/example.test/${name}/@v`];
  const files = {
    [`${path}@v1.0.0/go.mod`]: `module ${path}\n`,
    [`${path}@v1.0.0/a.go`]: `package ${name}\nconst N = 42\n`,
  };
  return {
    [`${versions}/list`]: "v1.0.0\n",
    [`${versions}/v1.0.0.info`]: '{"Version":"v1.0.0"}',
    [`${versions}/v1.0.0.mod`]: `module ${path}\n`,
    [`${versions}/v1.0.0.zip`]: zipped(files),
  };
}

function crate(name) {
  const archive = packed(`tar czf out ${name}-1.0.0`, {
    [`${name}-1.0.0/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`,
    [`${name}-1.0.0/src/lib.rs`]: "pub const N: u8 = 42;",
  });
  const cksum = createHash("sha256").update(archive).digest("hex");
  const entry = JSON.stringify({ name, vers: "1.0.0", deps: [], cksum, features: {} });
  return { [`/3/${name[0]}/${name}`]: entry, [`/crates/${name}/1.0.0/download`]: archive };
}

/** Every registry has the packages `one` and `two`. */
const servedAt = (origin) =>
  Object.assign(
    { "/config.json": JSON.stringify({ dl: `${origin}/crates` }) },
    ...["one", "two"].flatMap((name) => [
      npmPackage(
        origin,
        { name, bin: "index.js", scripts: { postinstall: "node script.js" } },
        {
          "index.js": "#!/usr/bin/env node\nconsole.log(42)",
          "script.js": "try { fs = require('fs'); fs.writeFileSync(process.env.HOME + '/escaped', '') } catch {}",
        },
      ),
      pythonPackage(name),
      goModule(name),
      crate(name),
    ]),
  );

const settingsFor = (origin) => ({
  "~/.npmrc": `registry=${origin}/\naudit=false\n`,
  "~/.yarnrc": `registry "${origin}/"\n`,
  "~/.yarnrc.yml": `npmRegistryServer: "${origin}"\nenableTelemetry: false\nenableScripts: true\n`,
  "~/.config/pip/pip.conf": `[global]\nindex-url = ${origin}/simple\n`,
  "~/.config/uv/uv.toml": `[[index]]\nurl = "${origin}/simple"\ndefault = true\n`,
  "~/.config/go/env": `GOPROXY=${origin}\nGOSUMDB=off\nGOFLAGS=-modcacherw\n`,
  "~/.cargo/config.toml": `[source.crates-io]\nreplace-with = "mock"\n[source.mock]\nregistry = "sparse+${origin}/"\n`,
});

const javascript = (manager, run, more) => ({
  files: {
    "package.json": {
      name: "app",
      scripts: { two: "two" },
      allowScripts: { one: true, two: true },
      trustedDependencies: ["one", "two"],
    },
    "pnpm-workspace.yaml": manager === "pnpm" ? "allowBuilds: { one: true, two: true }\n" : undefined,
  },
  add: (name) => `${manager} add ${name}`,
  use: `${manager} run two`,
  fetchAndRun: run && `${run} one`,
  ...more,
});

/** The person adds `one` outside, the agent adds and uses `two` inside, and then the person uses it. */
const MANAGERS = {
  npm: javascript("npm", "cd /tmp && npx -y"),
  pnpm: javascript("pnpm", "pnpm dlx --allow-build=one"),
  "yarn 1": javascript("yarn"),
  "yarn 4": javascript("yarn", "yarn dlx", { tools: "berry" }),
  bun: javascript("bun", "bun x"),
  pip: {
    setUp: "python3 -m venv .venv",
    add: (name) => `.venv/bin/python -m pip install ${name}`,
    use: ".venv/bin/two",
  },
  uv: {
    tools: "uv",
    files: { "pyproject.toml": '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n' },
    add: (name) => `uv add ${name}`,
    use: "uv run two",
    fetchAndRun: "uvx one",
  },
  go: {
    files: {
      "go.mod": "module app\ngo 1.21\n",
      "main.go": 'package main\nimport ("fmt"; "example.test/two")\nfunc main() { fmt.Println(two.N) }',
    },
    add: (name) => `go get example.test/${name}`,
    use: "go run .",
  },
  cargo: {
    files: {
      "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n',
      "src/main.rs": 'fn main() { println!("{}", two::N); }',
    },
    add: (name) => `echo '${name} = "1"' >> Cargo.toml && cargo fetch`,
    use: "cargo run -q",
  },
};

async function open(t, { files, tools, setUp = "true" }) {
  const registry = await startHost(t, ADDRESSES.public, { secure: true });
  const origin = `https://registry.test:${registry.port}`;
  Object.assign(registry.files, servedAt(origin));
  const variables = ({ home }) => ({ PATH: pathWith(tools), CARGO_HTTP_CAINFO: `${home}/mock.crt` });
  const { pi, rpc } = await openSession(t, RULES, { ...settingsFor(origin), ...files }, variables);
  // The mock runs in this process, which must stay free to answer.
  const outside = async (script) =>
    (await promisify(execFile)("sh", ["-c", script], { cwd: pi.cwd, env: pi.env })).stdout;
  await outside(setUp);
  rpc.answer = forSession;
  return { pi, rpc, outside };
}

const filesOfUser = ({ home }) =>
  fs
    .readdirSync(home, { recursive: true, withFileTypes: true })
    .filter(
      (entry) =>
        entry.isFile() && !/\/(?:\.pi|work)(?:\/|$)/.test(fs.realpathSync(entry.parentPath).slice(home.length)),
    )
    .map((entry) => `${entry.parentPath}/${entry.name}`);

for (const [name, manager] of Object.entries(MANAGERS))
  for (const isFresh of [true, false])
    test(
      `${name} installs confined, ${isFresh ? "on a fresh machine" : "after the person has"}`,
      NEEDS_OWN_NETWORK,
      async (t) => {
        const { pi, rpc, outside } = await open(t, manager);
        if (!isFresh) await outside(`${manager.add("one")} && rm -f ~/escaped`);
        const before = filesOfUser(pi);
        const commands = [manager.add("two"), manager.use, manager.fetchAndRun].filter(Boolean);
        const [added, ...used] = await rpc.play(...commands.map(bash));
        const said = [added, ...used].join("\n");
        assert.doesNotMatch(said, /\[pi-permission-system\]|exited with code/, said);
        for (const result of used) assert.match(result, /^42$/m);
        const titles = rpc.dialogs.map(({ title }) => title);
        assert.equal(titles.length, 1, titles.join("\n"));
        assert.match(titles[0], /^Allow this command in the sandbox\?.*connect to registry.test/s);
        assert.deepEqual(filesOfUser(pi), before);
        assert.match(await outside(`${manager.use} && ${isFresh ? manager.add("one") : "true"}`), /^42$/m);
      },
    );

test("a build that must download gets a cache of the project's own, and is told so", NEEDS_OWN_NETWORK, async (t) => {
  const { rpc, outside } = await open(t, MANAGERS.cargo);
  await outside(`${MANAGERS.cargo.add("one")} && echo 'two = "1"' >> Cargo.toml`);
  const [first, second] = await rpc.play(bash("cargo run -q"), bash("cargo run -q"));
  assert.match(first, /The project now has its own, so run the command again/);
  assert.equal(second, "42\n");
});

test("each package manager tells its default registry without any network", NEEDS_OWN_NETWORK, (t) => {
  const { PATH } = process.env;
  t.after(() => Object.assign(process.env, { PATH }));
  for (const tools of ["berry", "uv"]) {
    process.env.PATH = pathWith(tools);
    const { registries } = openGate({ extends: "open" }).gate.context({});
    const counts = "npm pnpm yarn bun pip uv go cargo".split(" ").map((name) => registries.defaultsOf(name).length);
    assert.deepEqual(counts, [1, 1, 1, 1, 2, 2, 1, 1]);
  }
});
