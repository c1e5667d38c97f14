import assert from "node:assert/strict";
import { test } from "node:test";
import { openCli } from "../support/cli.mjs";
import { PROJECT_CONFIG } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";

const all = (action, ...patterns) => Object.fromEntries(patterns.map((pattern) => [pattern, action]));
const findingsOf = (permission, files) => openCli({ permission }, files).json("lint").findings;
const found = (permission, files) => findingsOf(permission, files).map(({ kind, pattern }) => `${kind} ${pattern}`);

test("the presets, and what init writes, have no findings", () => {
  for (const preset of ["read-only", "standard", "open"]) {
    const cli = openCli();
    cli.run("init", preset);
    assert.deepEqual([cli.run("lint").status, cli.run("lint", preset).status], [0, 0], preset);
  }
});

test("a rule never wins if a later one matches everything that it does", () => {
  const bash = {
    "git log *": "allow",
    "git push *": "deny",
    "git *": "ask",
    "@git-clean": "deny",
    "@dangerous": "ask",
    make: "allow",
    "make *": "ask",
  };
  assert.deepEqual(found({ bash, read: { "*.md": "deny", "*": "allow" } }), [
    "never-wins git log *",
    "never-wins git push *",
    "never-wins @git-clean",
    "never-wins make",
    "never-wins *.md",
  ]);
  const repeated = openCli('{"permission": {"bash": {\n"ls": "deny",\n"ls": "allow"}}}').json("lint").findings;
  assert.deepEqual(
    repeated.map(({ kind, line }) => [kind, line]),
    [["never-wins", 2]],
  );
});

test("a rule that can still win is left alone", () => {
  const bash = {
    ...{ "tool *": "deny", "tool ?*": "allow" },
    ...{ "curl * | sh": "deny", "curl *": "ask" },
    ...{ "git push --force *": "deny", "* --force *": "deny" },
    ...{ "ssh host * && *": "deny", "find * -exec * ;": "ask" },
  };
  assert.deepEqual(
    found({ bash, mcp: { "wiki_*": "allow", "*": "ask" }, patch: "ask", ffgrep: "allow", lsp: "allow" }),
    [],
  );
  assert.deepEqual(
    openCli({ extends: "standard", permission: { read: { "*.md": "deny", "*": "allow" } } }).json("lint").findings,
    [],
  );
});

test("a project's rule that keeps a global place is found, and one that overrides a global rule is not", () => {
  const project = { permission: { bash: { "tool a *": "deny", "other *": "deny" } } };
  const [finding, ...rest] = findingsOf(
    { bash: { "other b": "allow", "tool a *": "ask", "tool *": "allow" } },
    { [PROJECT_CONFIG]: project },
  );
  assert.deepEqual([finding.pattern, finding.file.endsWith(PROJECT_CONFIG), rest], ["tool a *", true, []]);
});

test("a pattern that cannot match what it is written for is found", () => {
  const bash = ["cd * && make", "ls * | head *", "CI=1 make", "git {pull,fetch} *", "make ", "^git .*"];
  const path = ["*.{pem,key}", "$TMPDIR/*"];
  const permission = {
    bash: { ...all("allow", ...bash), ">": "deny" },
    path: all("deny", ...path),
    read: { "@runs-later": "ask" },
    fetch: { "https://*": "deny" },
  };
  assert.deepEqual(
    found(permission),
    [...bash, ">", ...path, "@runs-later", "https://*"].map((pattern) => `never-matches ${pattern}`),
  );
});

test("an allow that grants more is found, with a command that the gate allows, and its fix works", () => {
  const wide = ["find *", "git -C *", "git push origin *", "python3 *", "uv run *", "npm *", "bash *"];
  const narrow = [
    "git log *",
    "git branch --list *",
    "timeout *",
    "xargs *",
    "uv run pytest *",
    "python3 -m mypy *",
    "rm -rf build/*",
    "bun test*",
  ];
  const bash = all("allow", ...wide, ...narrow);
  const findings = findingsOf({ bash }).filter(({ kind }) => kind.startsWith("grants"));
  assert.deepEqual(
    findings.map(({ pattern }) => pattern),
    wide,
  );
  for (const { kind, examples, fix } of findings) {
    const verdicts = (rules) => examples.map((command) => openGate({ permission: { bash: rules } }).verdict(command));
    assert.deepEqual(new Set(verdicts(bash)), new Set(["allow"]), String(examples));
    if (kind === "grants-code") continue;
    const added = JSON.parse(`{${/^Put (.*) right after it/.exec(fix)[1]}}`);
    assert.deepEqual(new Set(verdicts({ ...bash, ...added })), new Set(["ask"]), fix);
  }
  assert.deepEqual(found({ bash: { "git *": "allow", "@dangerous": "ask" } }), []);
  assert.deepEqual(found({ "*": "allow", bash: { "sudo *": "ask" } }), ["grants-code undefined"]);
});

test("a folder without /* is found, and a file is not", () => {
  const permission = {
    path: {
      "~/.ssh": "deny",
      src: "ask",
      "~/notes/": "allow",
      "~/.aws/credentials": "deny",
      "~/.gnupg": "deny",
      "~/.gnupg/*": "deny",
      Makefile: "ask",
    },
    external_directory: { "~/Downloads/dev": "allow", "~/TODO": "allow", "~/a.txt": "allow" },
  };
  assert.deepEqual(
    found(permission, { "src/": "", "~/TODO": "" }).filter((text) => text.startsWith("folder")),
    ["~/.ssh", "src", "~/notes/", "~/Downloads/dev"].map((pattern) => `folder-without-star ${pattern}`),
  );
});

test("unknown keys and classes are found, in agent files too, each with what to write", () => {
  const config = {
    yolomode: true,
    permission: {
      Bash: "ask",
      "external-directory": "ask",
      bash: { "@readonly": "allow", "@secrets": "deny", ls: "alow" },
    },
  };
  const cli = openCli(config, { ".pi/agents/a.md": "---\npermission:\n  skills: deny\n---\n" });
  assert.deepEqual(
    cli.json("lint").findings.map(({ fix }) => fix),
    [
      'Write "yoloMode".',
      'Write "bash".',
      'Write "external_directory".',
      'Write "@read-only".',
      'Move it under "path".',
      'Write "allow".',
      'Write "skill".',
    ],
  );
  const { status, stdout } = cli.run("lint", ".pi/agents/a.md");
  assert.equal(status, 1);
  assert.match(stdout, /^~\/work\/app\/\.pi\/agents\/a\.md:3 {2}unknown-key.*Fix: Write "skill".*1 finding in/s);
});

test("a list is replaced by a class only where the other rules keep their meaning", () => {
  const readers = all("allow", "ls *", "cat *", "head *", "git log *");
  const lists = (permission) =>
    findingsOf(permission)
      .filter(({ kind }) => kind === "class-would-replace")
      .map(({ message }) => message.split(" (")[0]);
  assert.deepEqual(
    lists({
      bash: {
        ...readers,
        "timeout *": "allow",
        "git -C *": "allow",
        ...all("deny", "rm -rf *", "rm -fr *", "rm -r *", "rm -rf /tmp/*"),
      },
    }),
    ["@read-only would replace 4 rules", "@recursive-delete would replace 3 rules"],
  );
  assert.deepEqual(lists({ bash: { "git *": "ask", ...readers } }), []);
});

test("no fix overrides a deny", () => {
  const readers = all("allow", "ls *", "cat *", "wc *", "head *");
  const fixesOf = (bash) => findingsOf({ bash }).map(({ fix }) => fix);
  assert.deepEqual(fixesOf({ "*": "ask", "git *": "deny", ...readers, "npm run*": "allow" }), [
    'Put "@read-only": "allow" above line 5, and remove the rules in lines 6-9.',
  ]);
  assert.deepEqual(fixesOf({ "*": "deny", ...readers }), []);
  assert.deepEqual(fixesOf(all("deny", "git restore *", "git reset --hard *", "git checkout -f *")), []);
  assert.match(fixesOf({ "git reset --hard *": "deny", "git checkout *": "allow" })[0], /"@git-discard": "deny"/);
  assert.deepEqual(found({ path: all("deny", "build/", "build/*") }), []);
});

test("a deny that a later class overrides, or that is written for another gate, is found", () => {
  const bash = {
    ...all("deny", "cat *", "npm *", "git push:*", "npm run db:*", "* && rm *", "*; drop table*", "A=1 *"),
    "@read-only": "allow",
  };
  assert.deepEqual(found({ bash, path: { "*/.ssh": "deny" }, wrte: "deny", dear: "deny" }), [
    "lifted-by-class cat *",
    "never-matches git push:*",
    "never-matches * && rm *",
    "never-matches A=1 *",
    "folder-without-star */.ssh",
    "unknown-key *",
  ]);
});
