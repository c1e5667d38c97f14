// The administrator's file in its real place, which here is in a mount namespace.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { lines, openCli, SYSTEM_NODE } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { openHooks, SHELLS } from "../support/hooks.mjs";
import { ADMIN_CONFIG, NEEDS_OWN_ETC, setAdminFiles } from "../support/own-etc.mjs";
import { bash, installPi, PACKAGE } from "../support/pi.mjs";

const ADMIN = { permission: { bash: { "touch denied*": "deny", "touch asked*": "ask" }, path: { "vault/*": "deny" } } };
const USER = {
  yoloMode: true,
  permission: { "*": "allow", bash: { "*": "allow", "touch denied*": "allow" }, path: "allow" },
};
const FILES = { "vault/key": "SECRET", [PROJECT_CONFIG]: { ...USER, locked: true } };
const made = ({ cwd }) => fs.readdirSync(cwd).filter((name) => /^(?:allowed|asked|denied)/.test(name));
const verdictOf = (cli, ...args) => cli.json("check", ...args).verdict;

test("in real Pi, its rules hold against the user's allows, yolo mode and --permit", NEEDS_OWN_ETC, async () => {
  setAdminFiles({ [ADMIN_CONFIG]: ADMIN });
  const pi = await installPi(USER, FILES);
  const calls = [
    ...["touch allowed", 'f=denied; sh -c "touch $f"', "touch asked"].map(bash),
    ["read", { path: "vault/key" }],
  ];
  for (const args of [["--approve"], ["--permit", "open"]]) {
    const { results } = await pi.print(calls, ...args);
    assert.deepEqual(made(pi), ["allowed"]);
    assert.deepEqual(
      results.map((result) => result.includes(`locked by ${ADMIN_CONFIG}`)),
      [false, true, true, true],
    );
  }
});

for (const host of Object.keys(SHELLS))
  test(`through the hook of ${host}, its deny holds against the user's allow and yolo mode`, NEEDS_OWN_ETC, () => {
    setAdminFiles({ [ADMIN_CONFIG]: ADMIN });
    const hooks = openHooks(USER, FILES);
    const { verdict, reason } = hooks.shell(host, "touch denied");
    assert.deepEqual(
      [verdict, reason.includes(ADMIN_CONFIG), reason.includes("pi-permit trust")],
      ["deny", true, false],
    );
    assert.match(hooks.shell(host, "touch asked").reason, /locked by \/etc\//);
    assert.match(hooks.shell(host, "touch allowed").verdict, /^(?:allow|host)$/);
  });

test("no option, variable or record of the user's makes the command or the library skip it", NEEDS_OWN_ETC, () => {
  setAdminFiles({ [ADMIN_CONFIG]: { ...ADMIN, locked: false } });
  const record = {
    version: 1,
    path: path.dirname(ADMIN_CONFIG),
    project: "/elsewhere",
    change: "new",
    command: "",
    time: "",
  };
  const cli = openCli(USER, {
    [GLOBAL_CONFIG.replace("config.json", "sandbox/unreviewed/a.json")]: record,
    "node_modules/pi-permission-system": { symlink: PACKAGE },
    "cases.jsonl": lines({
      global: USER,
      steps: [{ tool: "bash", input: { command: "touch denied" }, expect: "deny" }],
    }),
  });
  for (const args of [[], ["--config", "open"], ["--permit", "open"], ["--trust"]])
    assert.equal(verdictOf(cli, ...args, "touch denied"), "deny");
  const env = { HOME: cli.cwd, PI_CODING_AGENT_DIR: cli.cwd, XDG_CONFIG_DIRS: cli.cwd };
  assert.equal(cli.runWith({ env }, "check", "touch denied").status, 1);
  assert.equal(cli.run("test", "cases.jsonl").status, 0);
  const program = `import { loadPolicy } from "pi-permission-system";
    const { verdict, reasons } = loadPolicy({ config: "open" }).judge({ tool: "bash", input: { command: "touch denied" } });
    console.log(verdict, reasons[0].rule.origin);`;
  assert.equal(
    execFileSync(SYSTEM_NODE, ["--input-type=module", "-e", program], { cwd: cli.cwd, env: cli.env }).toString(),
    "deny admin\n",
  );
});

test("alone it leaves the default preset on, and changing it needs a person", NEEDS_OWN_ETC, () => {
  setAdminFiles({ [ADMIN_CONFIG]: ADMIN });
  const bare = openCli();
  assert.deepEqual(
    ["ls", "touch a", "npm test", "touch denied"].map((one) => verdictOf(bare, one)),
    ["allow", "allow", "ask", "deny"],
  );
  const changes = [
    `echo {} > ${ADMIN_CONFIG}`,
    `sudo rm -r ${path.dirname(ADMIN_CONFIG)}`,
    `mv ${ADMIN_CONFIG} /tmp/a`,
    `chmod 0 ${ADMIN_CONFIG}`,
  ];
  const cli = openCli(USER);
  assert.deepEqual(
    changes.map((one) => cli.json("check", one).reasons[0].by),
    changes.map(() => "person"),
  );
  setAdminFiles({});
  assert.equal(verdictOf(cli, `mkdir -p ${path.dirname(ADMIN_CONFIG)}`), "ask");
});

test("while it is broken, its readable denies hold and nothing is allowed unasked", NEEDS_OWN_ETC, async () => {
  const text = JSON.stringify(ADMIN, null, 2);
  const pi = await installPi(USER);
  const hooks = openHooks(USER);
  for (const broken of [text.replace('"ask"', '"ask" "x"'), text.replace("{", '{"extends": "./gone.json",')]) {
    setAdminFiles({ [ADMIN_CONFIG]: broken });
    const { results, stderr } = await pi.print(["touch denied", "touch allowed"].map(bash), "--permit", "open");
    assert.deepEqual(
      [made(pi), /not permitted/.test(results[0]), /requires approval/.test(results[1])],
      [[], true, true],
    );
    assert.match(stderr, /\/etc\/pi-permission-system\/config.json.*nothing is allowed unasked/);
    assert.deepEqual(
      ["touch denied", "ls"].map((one) => hooks.shell("claude", one).verdict),
      ["deny", "ask"],
    );
    const { status, stdout } = hooks.run("doctor");
    assert.deepEqual([status, /administrator's file \S+ is broken/.test(stdout)], [1, true]);
  }
  setAdminFiles({ [`${ADMIN_CONFIG}/a`]: "" });
  assert.match(hooks.shell("claude", "ls").reason, /not a regular file/);
});

test("doctor reports it with the settings that it holds, and warns if others can write it", NEEDS_OWN_ETC, () => {
  const base = "/etc/pi-permission-system/base.json";
  setAdminFiles({ [ADMIN_CONFIG]: { extends: ["standard", "./base.json"], yoloMode: false }, [base]: ADMIN });
  const cli = openCli(USER);
  assert.match(cli.run("doctor").stdout, /^The administrator's file \S+ is locked, and holds yoloMode.$/m);
  assert.deepEqual(cli.json("doctor").warnings, []);
  for (const file of [ADMIN_CONFIG, base, path.dirname(base)]) {
    const { mode } = fs.statSync(file);
    fs.chmodSync(file, mode | 0o002);
    assert.deepEqual(cli.json("doctor").warnings, [
      `Others can write the administrator's rules, because ${file} is writable by its group or by everyone.`,
    ]);
    fs.chmodSync(file, mode);
  }
  setAdminFiles({});
  assert.equal(cli.json("doctor").admin.found, false);
});

test("lint judges a file against it, and leaves its own findings to whoever names it", NEEDS_OWN_ETC, () => {
  setAdminFiles({ [ADMIN_CONFIG]: { permission: { bash: { ...ADMIN.permission.bash, "make ": "deny" } } } });
  const cli = openCli(undefined, { "mine.json": { permission: { bash: { "touch denied-a": "allow" } } } });
  const kinds = (...files) => cli.json("lint", ...files).findings.map(({ kind }) => kind);
  assert.deepEqual(
    [kinds("mine.json"), kinds(ADMIN_CONFIG), kinds()],
    [["locked"], ["never-matches"], ["never-matches"]],
  );
});
