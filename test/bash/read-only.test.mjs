import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PROGRAMS } from "../../src/programs/table.ts";
import { makeHome } from "../support/folders.mjs";
import { EXAMPLE_FILES, effectsIn, withSubcommands } from "../support/summary.mjs";
import { inSandbox, whyNoSandbox } from "./sandbox.mjs";

const folders = makeHome({
  ...EXAMPLE_FILES,
  "package.json": { name: "app" },
  "~/.config/go/telemetry/mode": "off",
  "../../../tmp/": "",
  "../../../cache/": "",
});
const { root, home, cwd } = folders;

/** These keep logs and caches wherever they are told to, whatever the command. */
const CACHES = {
  npm_config_cache: `${root}/cache/npm`,
  XDG_CACHE_HOME: `${root}/cache`,
  XDG_STATE_HOME: `${root}/cache/state`,
  GOMODCACHE: `${root}/cache/go`,
  NODE_COMPILE_CACHE: `${root}/cache/node`,
};

function run(commands) {
  const env = {
    ...CACHES,
    HOME: home,
    TMPDIR: `${root}/tmp`,
    PATH: process.env.PATH,
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), ".rustup"),
  };
  // Without the host's sockets, no client reaches a daemon.
  const mounts = ["--tmpfs", fs.realpathSync("/run"), "--bind", root, root];
  return inSandbox("watch-disk.mjs", mounts, { cwd, env, watched: [home, env.TMPDIR], commands });
}

const onlyReads = ({ kind, readOnly, access }) =>
  kind === "pipe-or-redirect" || (kind === "run" && readOnly) || access === "read" || access === "list";

test("no read-only example changes anything on disk", { skip: whyNoSandbox() }, async (t) => {
  const examples = PROGRAMS.flatMap(withSubcommands)
    .flatMap(({ examples = {} }) => Object.keys(examples))
    .map((command) => ({ command, effects: effectsIn(folders, command) }))
    .filter(({ effects }) => effects.every(onlyReads))
    .map(({ command, effects }) => ({ command, program: effects.find(({ kind }) => kind === "run").words[0] }));
  const writers = ["sed -i s/a/c/ a.txt", "chmod -x run.sh", "git branch topic", "mktemp", "rm b.txt"];
  const results = await run([...examples, ...writers.map((command) => ({ command, program: "bash" }))]);

  const ran = results.slice(0, examples.length).filter(({ installed }) => installed);
  t.diagnostic(`${ran.length} of ${examples.length} examples have their program installed`);
  assert.ok(ran.length > 100);
  assert.deepEqual(
    ran.filter(({ changed }) => changed.length),
    [],
  );
  assert.deepEqual(
    results.slice(examples.length).filter(({ changed }) => !changed.length),
    [],
    "a change goes unnoticed",
  );
});
