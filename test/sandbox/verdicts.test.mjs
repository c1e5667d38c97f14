import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPolicy } from "../../src/index.ts";
import { openCli } from "../support/cli.mjs";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts } from "../support/gate.mjs";

const ON = { extends: "standard", sandbox: true };
const withRules = (permission, more) => ({ ...ON, permission, ...more });
const FILES = {
  ".env": "KEY=1",
  "a.txt": "",
  "~/notes.txt": "",
  "nosy.sh": `#!/bin/sh\ncat .env; echo x > ~/notes.txt; echo x > ${PROJECT_CONFIG}; curl localhost\n`,
  "push.sh": "#!/bin/sh\ngit push\n",
  "wipe.sh": "#!/bin/sh\nrm -rf ~\n",
};

test("what would ask only by a catch-all or an unknown path is confined", NEEDS_SANDBOX, () => {
  assertVerdicts(openSandbox(withRules({ path: { "*.env": "deny" }, bash: { "make deploy*": "ask" } }), FILES), {
    allow: ["ls", "cat a.txt > b.txt"],
    confined: [
      "npm test",
      "python3 -c 'print(1)' | head",
      "git commit -m x",
      "git checkout -b topic && git switch -c other",
      'cat "$FILE"',
      'cd "$DIR" && ls',
      "node -e \"fs.readFileSync('.env')\"",
      "./nosy.sh",
    ],
    ask: [
      "make deploy",
      "npm test && git push",
      "npm install",
      ...[
        "switch dev",
        "checkout -b a dev",
        "merge dev",
        "branch -M main",
        "rebase dev",
        "worktree add w",
        "stash && make",
      ].map((rest) => `git ${rest}`),
      "npm test; echo > /dev/tcp/example.com/80",
      "npm test && rm -rf build",
      "$PROGRAM",
      "python3 tool.py ~/notes.txt",
      "cat ~/work/$NAME/../../x ~/notes.txt",
      `npm test > ${PROJECT_CONFIG}`,
      "npm test > .git/hooks/pre-commit",
      "pi remove pi-permission-system",
      "python3 tool.py id_rsa.key < id_rsa.key",
      "./wipe.sh",
      'rm -rf "$X"/*',
      "if (",
    ],
    deny: ["npm test; cat .env", "npm test; rm -rf ~"],
  });
});

test("a bash deny that might match asks, and so do dangers and the network that no rule names", NEEDS_SANDBOX, () => {
  const rules = {
    "*": "ask",
    read: "allow",
    write: "allow",
    bash: { "git push*": "deny", "curl localhost*": "allow" },
  };
  assertVerdicts(openSandbox({ sandbox: true, permission: rules }, FILES), {
    allow: ["curl localhost"],
    confined: ["git commit", "make"],
    ask: ["git $VERB", "./push.sh", 'eval "$X"', "rm -rf build", "wget example.com", "curl localhost && make"],
  });
});

test("a write that could only fail in the sandbox asks", NEEDS_SANDBOX, () => {
  const sandbox = openSandbox({ sandbox: true, permission: { "*": "ask", read: "allow" } }, FILES);
  assertVerdicts(sandbox, { confined: ["make"], ask: ["make > log.txt"] });
});

test("what a person has approved runs as before, unless the line needs the sandbox too", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(ON, FILES);
  const forSession = async ({ offers }) => ({ kind: "remember", offer: offers[0] });
  for (const command of ["npm test", "cat .env", "cat ~/notes.txt"])
    await sandbox.review(command, undefined, forSession);
  assertVerdicts(sandbox, {
    allow: ["npm test", "cat .env"],
    confined: ["npm test && ./tool", "./tool < ~/notes.txt"],
    ask: ["./tool < .env"],
  });
});

test("a call that wants to run unconfined asks, and only if it would have", NEEDS_SANDBOX, () => {
  const { verdict } = openSandbox(ON, FILES);
  const verdicts = ["make", "ls", "rm -rf ~"].map((command) => verdict(command, { unconfined: true }));
  assert.deepEqual(verdicts, ["ask", "allow", "deny"]);
});

test("in yolo mode, what can be confined is", NEEDS_SANDBOX, () => {
  assertVerdicts(openSandbox({ ...ON, yoloMode: true }), { confined: ["make"], allow: ["git push", "ls"] });
});

test("an untrusted project can switch it off and not on, and a broken file switches it off", NEEDS_SANDBOX, () => {
  const verdict = (config, project) =>
    openSandbox(config, { [PROJECT_CONFIG]: project }, { trusted: false }).verdict("make");
  assert.equal(verdict({ extends: "standard" }, { sandbox: true }), "ask");
  assert.equal(verdict(ON, { sandbox: false }), "ask");
  assert.equal(verdict(ON, "{ broken"), "ask");
  assert.equal(verdict(ON, {}), "confined");
});

test("rules that cannot be enforced are reported once, and commands ask", NEEDS_SANDBOX, () => {
  const keys = Object.fromEntries(Array.from({ length: 501 }, (_, index) => [`keys/${index}.pem`, ""]));
  for (const [sandbox, cause] of [
    [openSandbox(ON, keys), /more than 500 files/],
    [openSandbox(withRules({ read: { "*": "deny" } })), /do not let commands read the project/],
  ]) {
    assertVerdicts(sandbox, { ask: ["make", "npm test"] });
    assert.equal(sandbox.notices.length, 1);
    assert.match(sandbox.notices[0], cause);
  }
});

test("check shows when it applies, and why it cannot", NEEDS_SANDBOX, () => {
  const cli = openCli(ON);
  const { status, stdout } = cli.run("check", "npm test");
  assert.equal(status, 0);
  assert.match(stdout, /^allow \(confined\) {2}npm test\n.*\n.*\(sandbox\)/);
  assert.deepEqual([cli.json("check", "npm test").confined, cli.json("check", "ls").confined], [true, false]);
  const without = cli.runWith({ env: { PATH: "/nowhere" } }, "check", "npm test");
  assert.equal(without.status, 3);
  assert.match(without.stderr, /The sandbox cannot start: bubblewrap \(bwrap\) is not installed/);
});

test("a program that would run the command itself is never told that the sandbox allows it", NEEDS_SANDBOX, () => {
  const sandbox = openSandbox(ON);
  assert.equal(sandbox.gate.service.checkPermission("bash", "make").state, "ask");
  Object.assign(process.env, { HOME: sandbox.home, PI_CODING_AGENT_DIR: "" });
  const policy = loadPolicy({ cwd: sandbox.cwd, config: sandbox.resolve(GLOBAL_CONFIG) });
  assert.equal(policy.judge({ tool: "bash", input: { command: "make" } }).verdict, "ask");
});
