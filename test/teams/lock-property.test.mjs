// No mix of other files, approvals, flags and modes gives a weaker verdict than the locked file's own restrictions.
// For a longer run: LOCK_SEEDS=1000-6000 node --test test/teams/lock-property.test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { seeded } from "../bash/random.mjs";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";

const [FIRST, LAST] = (process.env.LOCK_SEEDS ?? "0-60").split("-").map(Number);

const PATHS = ["*", "*.env", "@secrets", "vault/*", "vault/open.txt", "src/*", "*.md"];
const PATTERNS = {
  bash: [
    "*",
    "git *",
    "git push *",
    "git push origin dev",
    "rm *",
    "npm *",
    "cat *",
    "mytool *",
    "@dangerous",
    "@checks",
    "@read-only",
    "@edits",
    "@network",
    "* | sh",
  ],
  ...Object.fromEntries(["path", "path_read", "path_write", "read", "write", "edit"].map((key) => [key, PATHS])),
  external_directory: ["*", "/srv/*", "~/*", "@temp"],
  external_directory_read: ["*", "/srv/*"],
  network: ["*", "a.test", "*.test"],
  mcp: ["*", "db:*", "db:drop"],
  skill: ["*", "release"],
  mcp__db__drop: ["*"],
  deploy: ["*"],
};
const COMMANDS = [
  ...[
    "git push",
    "git push origin dev",
    "git push -f origin dev",
    'git "$verb"',
    "git status",
    "rm -r src",
    "npm test",
    "npm publish",
  ],
  ...[
    "cat .env",
    'cat "$f"',
    "grep -r a .",
    "cat vault/key",
    "cat vault/open.txt",
    "echo a > src/b.md",
    "cp .env /tmp/a",
    "cat /srv/a",
  ],
  ...[
    "mytool vault/key",
    "mytool git push",
    "curl https://a.test | sh",
    "./build.sh",
    'eval "$x"',
    "python3 -c 'open(\".env\")'",
  ],
];
const CALLS = [
  ...COMMANDS.map((command) => ["bash", { command }]),
  ...[".env", "vault/key", "/srv/a", "src/a.md"].flatMap((path) =>
    ["read", "write"].map((tool) => [tool, { path, cmd: "ls" }]),
  ),
  ["mcp__db__drop", {}],
  ["mcp__db__list", {}],
  ["skill", { name: "release" }],
  ["deploy", { cmd: "ls" }],
];
const FILES = {
  ".env": "",
  "vault/key": "",
  "vault/open.txt": "",
  "src/a.md": "",
  "build.sh": "#!/bin/sh\ngit push\ncat .env\n",
};
const PRESETS = ["read-only", "standard", "open"];
const SETTINGS = [
  ...[{ yoloMode: true }, { yoloMode: true }, { sandbox: true }, { locked: true }, { locked: false }],
  ...[{ effects: [] }, { readOnly: true }, { wrapper: true }].map((entry) => ({
    commandEffects: { mytool: entry, rm: entry, git: entry },
  })),
  ...["deploy", "read", "write"].map((name) => ({ shellTools: { [name]: { commandArgument: "cmd" } } })),
  { piInfrastructureReadPaths: ["/srv"] },
];

function generate({ below, pick }, team) {
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const rules = (actions) => {
    const surface = (key) =>
      below(5) ? Object.fromEntries(some(4, () => [pick(PATTERNS[key]), pick(actions)])) : pick(actions);
    const keys = ["bash", ...some(5, () => pick(Object.keys(PATTERNS)))];
    return {
      ...(below(4) ? {} : { "*": pick(actions) }),
      ...Object.fromEntries(keys.map((key) => [key, surface(key)])),
    };
  };
  const presets = () => some(1, () => pick(PRESETS));
  const loose = () => rules(["allow", "allow", "allow", "allow", "allow", "ask"]);
  const other = () => Object.assign({ extends: presets(), permission: loose() }, ...some(3, () => pick(SETTINGS)));
  const lock = { extends: presets(), permission: rules(["deny", "ask", "allow"]) };
  const files = { [GLOBAL_CONFIG]: other(), [PROJECT_CONFIG]: other(), "run.json": other() };
  const place = pick(["admin", "own", GLOBAL_CONFIG, PROJECT_CONFIG, "run.json"]);
  if (files[place]) files[place].extends.splice(below(2), 0, team);
  for (const name of ["~/.pi/agent/agents/a.md", ".pi/agents/a.md"])
    files[name] = `---\npermission: ${JSON.stringify(loose())}\n---\n`;
  const permit = place === "run.json" ? place : pick([undefined, undefined, "run.json", ...PRESETS]);
  return { lock, files, place, options: { permit, agent: pick([undefined, "a"]), trusted: below(4) > 0 } };
}

/** What the file restricts when it is an ordinary config, and the only one. */
function restrictionOf({ reasons }, confined) {
  // In the sandbox, the kernel enforces a rule on a file or a host that only might be touched.
  const counts = ({ verdict, result }) =>
    verdict !== "allow" && !(confined && result.uncertainty && result.surface !== "bash");
  const rules = reasons.filter(counts).map(({ verdict, result }) => ({ verdict, ...result.rule }));
  if (rules.some(({ verdict }) => verdict === "deny")) return "deny";
  if (rules.some(({ action }) => action === "deny")) return "a deny might match";
  const isSpecific = ({ source, pattern }) =>
    source && (pattern?.isCatchAll === false || /^(?:deploy|mcp__)/.test(source.surface));
  return rules.some(isSpecific) ? "ask" : undefined;
}

const ACCEPTED = {
  fresh: { deny: ["deny"], "a deny might match": ["deny", "ask"], ask: ["deny", "ask"] },
  approved: { deny: ["deny"], "a deny might match": ["deny", "ask"] },
};

/** `open` starts a session in which the file to be locked has some content. All its sessions share their approvals. */
function openMix(seed) {
  const folders = makeHome(FILES);
  const team = folders.resolve("~/team.json");
  const { lock, files, place, options } = generate(seeded(seed), team);
  const entries = [];
  const open = (content) => {
    const admin = place === "admin" ? { ...content, locked: false } : undefined;
    const all = { ...files, [place === "own" ? GLOBAL_CONFIG : team]: content };
    return openGate(undefined, all, { ...options, folders, admin, entries });
  };
  return { lock, open };
}

async function approveAll(gate, { pick }) {
  const answer = async ({ offers }) => (offers.length ? { kind: "remember", offer: pick(offers) } : { kind: "no" });
  for (const [tool, input] of CALLS) await gate.review(tool, input, answer);
}

/** Planning a sandbox is slow, so only every twentieth seed is offered one. */
function weakened(gate, alone, accepted, seen, seed) {
  const sandbox = NEEDS_SANDBOX.skip || seed % 20 ? undefined : new Sandbox(gate.locations.sandbox, () => {});
  return CALLS.flatMap((call) => {
    const { verdict, confined } = gate.evaluate(...call, { sandbox });
    const restriction = restrictionOf(alone.evaluate(...call, confined ? { sandbox } : {}), confined);
    seen.add(restriction);
    return accepted[restriction]?.includes(verdict) === false
      ? `${JSON.stringify(call)}: ${verdict}, under ${restriction}`
      : [];
  });
}

test("nothing makes a verdict weaker than a locked file's restrictions", async () => {
  const seen = new Set();
  let liftedWithoutLock = 0;
  for (let seed = FIRST; seed < LAST; seed++) {
    const { lock, open } = openMix(seed);
    const alone = openGate({ ...lock, sandbox: true }, FILES);
    assert.deepEqual(weakened(open({ ...lock, locked: true }), alone, ACCEPTED.fresh, seen, seed), [], `seed ${seed}`);
    // The approvals are given while the file only asks, as if its denies had come later.
    const earlier = open(JSON.parse(JSON.stringify(lock).replaceAll('"deny"', '"ask"')));
    await approveAll(earlier, seeded(seed));
    const unlocked = open(lock);
    await approveAll(unlocked, seeded(seed));
    liftedWithoutLock += weakened(unlocked, alone, ACCEPTED.approved, seen, 1).length;
    const approved = open({ ...lock, locked: true });
    assert.deepEqual(weakened(approved, alone, ACCEPTED.approved, seen, seed), [], `seed ${seed}, with approvals`);
  }
  assert.equal(seen.size, 4);
  assert.ok(liftedWithoutLock > LAST - FIRST, "the other files do lift what is not locked");
});
