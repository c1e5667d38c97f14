// The fixtures were written by the release 69a1e85, in real Pi and by its `pi-permit`. Only their paths were replaced.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { SYSTEM_NODE } from "./support/cli.mjs";
import { NEEDS_SANDBOX, openSandbox } from "./support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts } from "./support/gate.mjs";
import { openHooks, SHELLS } from "./support/hooks.mjs";
import { bash, installPi, PACKAGE } from "./support/pi.mjs";

const ownFile = (name) => GLOBAL_CONFIG.replace("config.json", name);

const PLACES = {
  "config.json": GLOBAL_CONFIG,
  "project-config.json": PROJECT_CONFIG,
  "approvals.json": ownFile("approvals.json"),
  "trusted-projects.json": ownFile("trusted-projects.json"),
  "review-log.jsonl": ownFile("logs/pi-permission-system-permission-review.jsonl"),
  "session.jsonl": "~/session.jsonl",
  "claude-settings.json": "~/.claude/settings.json",
  "codex-hooks.json": "~/.codex/hooks.json",
  "gemini-settings.json": "~/.gemini/settings.json",
};

const released = (name, { home }) =>
  fs
    .readFileSync(new URL(`fixtures/release-69a1e85/${name}`, import.meta.url), "utf8")
    .replaceAll("{{home}}", home)
    .replaceAll("{{node}}", SYSTEM_NODE)
    .replaceAll("{{package}}", path.resolve(PACKAGE));

function withReleasedFiles(folders) {
  const files = Object.entries(PLACES).map(([name, place]) => [place, released(name, folders)]);
  folders.write({ ...Object.fromEntries(files), ".env": "", "~/notes/b.txt": "" });
  return folders;
}

test("every saved approval of the release still covers its call, and no more", () => {
  const cli = withReleasedFiles(openHooks());
  const verdictOf = (command) => cli.json("check", command).verdict;
  const approved = [
    "git init sub",
    "npm test",
    "node -e 1",
    "cat ~/notes/b.txt",
    "cat .env",
    'cat "$NOTES" < /dev/null',
  ];
  const others = ["git gc", "node -e 2", "cat ~/other.txt", 'cat "$OTHER" < /dev/null'];
  assert.deepEqual(approved.map(verdictOf), Array(approved.length).fill("allow"));
  assert.deepEqual(others.map(verdictOf), Array(others.length).fill("ask"));
  assert.equal(cli.json("approvals").approvals.length, 7);
});

test("a session of the release keeps its approvals and revocations, and gets back a tool that was hidden", async (t) => {
  const pi = withReleasedFiles(await installPi());
  pi.write({ [GLOBAL_CONFIG]: { extends: "standard" } });
  const rpc = pi.rpc("--session", pi.resolve("~/session.jsonl"));
  t.after(() => rpc.close());
  await rpc.play(bash("git gc --auto"), bash("git branch -D other"));
  assert.deepEqual(rpc.dialogs, []);
  await rpc.play(bash("git repack -q"));
  assert.equal(rpc.dialogs.length, 1);
  assert.ok(pi.requests.at(-1).tools.some((tool) => tool.function.name === "edit"));
});

test("the release's log reads whole, and new lines follow it", () => {
  const cli = withReleasedFiles(openHooks());
  cli.shell("codex", "git push origin");
  const rows = cli.json("log").entries.map(({ resolution, command, path: file }) => `${resolution} ${command ?? file}`);
  assert.deepEqual(rows, [
    "approved_always git init -q",
    "approved_always make test",
    "approved_always node -e 1",
    "policy_denied rm -r out",
    "approved_always ~/notes/a.txt",
    "approved_always cat .env",
    'approved_always cat "$NOTES" < /dev/null',
    "approved_for_session git gc -q",
    "approved_for_session git clean -fdn; git branch -D none",
    "approved_for_session git fsck; git repack -q",
    "denied npm publish",
    "policy_denied git push",
    "asked_by_host npm publish",
    "policy_denied git push origin",
  ]);
});

test("a project that the release trusted stays trusted until its config changes", () => {
  const cli = withReleasedFiles(openHooks());
  assert.equal(cli.shell("claude", "mytool run").verdict, "allow");
  cli.write({ [PROJECT_CONFIG]: `${released("project-config.json", cli)}\n` });
  assert.equal(cli.shell("claude", "mytool run").verdict, "ask");
});

for (const [host, name] of [
  ["claude", "claude-settings.json"],
  ["codex", "codex-hooks.json"],
  ["gemini", "gemini-settings.json"],
])
  test(`the hook that the release installed for ${host} still runs, and needs no change`, () => {
    const cli = withReleasedFiles(openHooks());
    const [[event, [group]]] = Object.entries(JSON.parse(released(name, cli)).hooks);
    const call = { hook_event_name: event, cwd: cli.cwd, tool_name: SHELLS[host], tool_input: { command: "git push" } };
    const options = { cwd: cli.cwd, env: cli.env, input: JSON.stringify(call), encoding: "utf8" };
    const { status, stdout } = spawnSync("/bin/sh", ["-c", group.hooks[0].command], options);
    assert.equal(status, 0);
    assert.match(stdout, /"deny".*matched 'git push \*'/);
    assert.equal(cli.json("install", host).changed, false);
  });

test("a subagent obeys the denies of a parent that runs the release", async () => {
  const parent = withReleasedFiles(openHooks());
  const variables = { PI_PERMISSION_PARENT: released("parent.json", parent) };
  const child = await installPi({ permission: { "*": "allow", bash: "allow" } }, {}, PACKAGE, variables);
  const { results } = await child.print([bash("git push"), bash("echo fine")]);
  assert.match(results[0], /not permitted.*matched 'git push \*'/);
  assert.match(results[1], /^fine/);
});

test(
  "with the sandbox, the release's approvals cover the same calls, and let a named command out",
  NEEDS_SANDBOX,
  async () => {
    const folders = withReleasedFiles(makeHome());
    const sandbox = openSandbox({ extends: "standard", sandbox: true }, {}, { folders });
    assertVerdicts(sandbox, { confined: ["git init sub", "npm test", "node -e 1", "cat ~/notes/b.txt", "cat .env"] });
    assert.equal((await sandbox.approve("cat .env ~/notes/b.txt")).exitCode, 0);
    const leaving = ["git init sub", "node -e 1", "npm test"].map((command) =>
      sandbox.verdict(command, { unconfined: true }),
    );
    assert.deepEqual(leaving, ["outside", "outside", "ask outside"]);
  },
);

test("the files that the release set aside are listed and restored", () => {
  const cli = openHooks(undefined, { "api/a.txt": "" });
  const batch = cli.resolve(ownFile("sandbox/set-aside/2026-01-31-aB3xYz"));
  // The release made the folders above a file private, and moved the file or the folder itself as it was.
  for (const folder of ["api", "gone"]) fs.mkdirSync(batch + cli.resolve(folder), { recursive: true, mode: 0o700 });
  const files = {
    "api/.env": "one",
    "gone/.env": "two",
    ".husky/pre-commit": "three",
    ".envrc": { symlink: "api/.env" },
  };
  cli.write(Object.fromEntries(Object.entries(files).map(([name, content]) => [batch + cli.resolve(name), content])));
  assert.deepEqual(
    cli.json("sandbox").setAside.map(({ date, path: file }) => `${date} ${path.relative(cli.cwd, file)}`),
    [".envrc", ".husky", "api/.env", "gone/.env"].map((name) => `2026-01-31 ${name}`),
  );
  assert.equal(cli.run("sandbox", "restore", "all").status, 0);
  const contents = Object.keys(files).map((name) => fs.readFileSync(cli.resolve(name), "utf8"));
  assert.deepEqual([contents, fs.existsSync(batch)], [["one", "two", "three", "one"], false]);
});
