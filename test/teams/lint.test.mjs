import assert from "node:assert/strict";
import { test } from "node:test";
import { openCli } from "../support/cli.mjs";
import { PROJECT_CONFIG } from "../support/folders.mjs";

const TEAM = "~/team.json";
const ofKind = (cli, wanted) => cli.json("lint").findings.filter(({ kind }) => kind === wanted);
const over = (team, own, more) => openCli({ extends: ["standard", TEAM], permission: own, ...more }, { [TEAM]: team });

const LIFTS = [
  [{ bash: { "git push *": "deny" } }, { bash: { "git push *": "allow" } }],
  [{ bash: { "git push *": "deny" } }, { bash: { "git *": "ask" } }],
  [{ bash: { "git push *": "deny" } }, { bash: { "git push origin dev": "allow" } }],
  [{ bash: { "git push *": "deny" } }, { bash: { "* --dry-run": "allow" } }],
  [{ bash: { "npm test *": "deny" } }, { bash: { "@checks": "allow" } }],
  [{ bash: { "@git-force-push": "deny" } }, { bash: { "git *": "allow" } }],
  [{ bash: { "@network": "deny" } }, { bash: { "curl *": "allow" } }],
  [{ bash: { "*": "deny" } }, { bash: { make: "allow" } }],
  [{ path: { "*.env": "deny" } }, { path: { "config/*": "allow" } }],
  [{ path: { "vault/": "deny" } }, { path_read: { "*.md": "allow" } }],
  [{ path: { "@secrets": "deny" } }, { path: { "~/.ssh/id_rsa": "allow" } }],
  [{ write: "deny" }, { write: { "docs/*": "allow" } }],
  [{ external_directory: { "/srv/*": "deny" } }, { external_directory: { "/srv/www/*": "ask" } }],
  [{ network: { "*.test": "deny" } }, { network: { "a.test": "allow" } }],
  [{ mcp: { "my_db:*": "deny" } }, { mcp: { "my_db:list": "allow" } }],
  [{ skill: { release: "deny" } }, { skill: { "rel*": "allow" } }],
  [{ deploy: "deny" }, { deploy: "allow" }],
  [{ "*": "deny" }, { "*": "ask" }],
];

test("a later rule that lifts an inherited deny is found on every surface, and not once the deny is locked", () => {
  const counts = (locked) =>
    LIFTS.map(([permission, own]) => ofKind(over({ locked, permission }, own), "lifts-deny").length);
  assert.deepEqual([counts(false), counts(true)], [LIFTS.map(() => 1), LIFTS.map(() => 0)]);
});

test("the finding names both rules and a command, for a project, an agent and a preset that comes later", () => {
  const team = { permission: { bash: { "npm test *": "deny" }, path: { "*.env": "deny" } } };
  const files = {
    [PROJECT_CONFIG]: { permission: { bash: { "@checks": "allow" } } },
    "~/.pi/agent/agents/a.md": "---\npermission:\n  path: allow\n---\n",
  };
  const [project, agent, ...rest] = ofKind(openCli(team, files), "lifts-deny");
  assert.match(project.message, /^"@checks": "allow" lifts "npm test \*": "deny" \(.*config.json:4\).$/);
  assert.deepEqual(
    [project.file.endsWith(PROJECT_CONFIG), project.examples, agent.line, rest],
    [true, ["npm test"], 3, []],
  );
  const [preset] = ofKind(
    openCli({ extends: [TEAM, "standard"] }, { [TEAM]: { permission: { path: team.permission.path } } }),
    "lifts-deny",
  );
  assert.match(preset.message, /^"\*.env": "deny" is lifted by "@secrets": "ask" of the preset standard/);
});

test("what lifts nothing is left alone", () => {
  const team = {
    permission: { bash: { "git push *": "deny", "git push origin dev": "allow" }, path: { "vault/*": "deny" } },
  };
  const own = {
    bash: { "*": "allow", "git commit *": "allow", "git push origin dev": "allow" },
    path: { "src/*": "allow" },
  };
  assert.deepEqual(ofKind(over(team, own), "lifts-deny"), []);
  assert.deepEqual(
    ofKind(openCli({ extends: "read-only", permission: { write: { "docs/*": "allow" } } }), "lifts-deny"),
    [],
  );
});

test("a rule or a setting that a lock makes useless is found, and one that still does something is not", () => {
  const rules = {
    bash: {
      "git push *": "deny",
      "git push origin dev": "allow",
      "npm install *": "ask",
      "@publish": "deny",
      "npm test": "deny",
    },
    path: { "vault/*": "deny" },
    path_write: { "docs/*": "deny" },
    deploy: "deny",
  };
  const useless = {
    "git push origin main": "allow",
    "git push --tags": "ask",
    "npm install a": "allow",
    "@publish": "allow",
  };
  const useful = { "*": "allow", "git *": "allow", "@checks": "allow", "npm install b": "ask", "git push -f": "deny" };
  const own = {
    bash: { ...useful, ...useless },
    read: { "vault/a": "allow" },
    path: { "docs/*": "allow" },
    deploy: "allow",
  };
  const cli = over({ locked: true, yoloMode: false, sandbox: true, permission: rules }, own, {
    yoloMode: true,
    sandbox: true,
  });
  const findings = ofKind(cli, "locked");
  assert.deepEqual(
    findings.map(({ pattern }) => pattern).sort(),
    [...Object.keys(useless), "vault/a", "*", undefined].sort(),
  );
  assert.ok(findings.every(({ message }) => message.includes(cli.resolve(TEAM))));
  assert.match(findings.at(-1).message, /^"yoloMode": true has no effect/);
});

test("rules in another agent's syntax are found, and ours that look like them are not", () => {
  const all = (...patterns) => Object.fromEntries(patterns.map((pattern) => [pattern, "deny"]));
  const bash = [
    "terraform apply:*",
    "pnpm add:*",
    "Bash(git status)",
    "run_shell_command(git)",
    "git (push|pull) *",
    "git\\s+push",
    '["git", "push"]',
  ];
  const path = ["Read(./.env)", "!.env.example", "*.[ch]", "/vault/**"];
  const keys = ["WebFetch(domain:a.test)", "Agent(Explore)", "run_shell_command", "MultiEdit", "mcp__github"];
  const permission = {
    bash: all(
      ...bash,
      "npm run test:*",
      "yarn test:*",
      "rake db:*",
      "docker pull node:*",
      "git push origin HEAD:*",
      "curl localhost:*",
    ),
    path: all(...path, "app/[id]/*", "//etc/passwd", "/etc/*", "/elsewhere/*"),
    network: all("domain:a.test"),
    mcp: all("mcp__wiki", "mcp__db__drop"),
    ...all(...keys, "WebSearch", "apply_patch", "mcp__db__*"),
  };
  const findings = ofKind(openCli({ permission }, { "vault/": "", "etc/": "" }), "never-matches");
  assert.deepEqual(
    findings.map(({ surface, pattern }) => (pattern === "*" ? surface : pattern)),
    [...bash, ...path, "domain:a.test", "mcp__wiki", ...keys],
  );
  assert.deepEqual([findings[0].fix, findings[3].fix], ['Write "terraform apply *".', 'Write "git *".']);
});
