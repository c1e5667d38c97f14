import assert from "node:assert/strict";
import { test } from "node:test";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const FILES = { "a.txt": "", "src/a.ts": "", "scripts/test.sh": "#!/bin/sh\ntrue\n", pytest: "#!/bin/sh\ntrue\n" };
const withBash = (bash, others = {}) => openGate({ permission: { "*": "allow", bash, ...others } }, FILES);
const only = (id, others) => withBash({ "*": "ask", [id]: "allow" }, others);
const read = (path) => ["read", { path }];
const write = (path) => ["write", { path }];

test("@read-only is proved for the whole command", () => {
  assertVerdicts(only("@read-only"), {
    allow: [
      "find src -name '*.ts' -exec grep -l a {} +",
      "git branch --contains HEAD",
      "git log $(git describe --tags)..",
      "bash -n a.txt",
      "node --version",
      "npm ls",
      "pip list",
      "go list ./...",
      "cargo metadata --no-deps",
      "gem list",
      "ruby -c a.txt",
      "java -version",
      "make --version",
    ],
    ask: [
      "ls --what",
      "./ls",
      "PATH=. ls",
      'sed "$option" a.txt',
      "find . -exec touch {} +",
      "sudo ls",
      "cargo tree",
      "make -n",
      "env",
    ],
  });
});

test("behind a runner it holds while the agent cannot change the project's code, and nothing is fetched", () => {
  const behind = [
    "python -m pip list",
    "poetry run pip list",
    "pnpm exec tsc --version",
    "bundle exec rubocop --version",
    "./gradlew --version",
  ];
  assertVerdicts(only("@read-only", { write: "ask", edit: "deny" }), {
    allow: behind,
    ask: ["npx tsc --version", "uv run pip list", "python -m cat a.txt", "poetry run pip install a"],
  });
  assertVerdicts(only("@read-only"), { ask: behind });
});

test("@edits is no worse than the write tool", () => {
  assertVerdicts(only("@edits"), {
    allow: [
      "mkdir -p b && cp -r src b && mv a.txt b",
      "sed -i s/a/b/ a.txt",
      "rm -f a.txt",
      "sort -o b a.txt",
      "chmod +x a.txt",
      "git add -A",
      "git stash",
    ],
    ask: [
      "rm -r src",
      "rm $(find . -type f)",
      "sed -i '1e id' a.txt",
      "cp --what a.txt b",
      "cp a.txt /etc/a",
      "ln -s a.txt b",
      "chmod 4755 a.txt",
      "tar xf a.tar",
      "git commit -m a",
      "git checkout -b a",
      "git stash drop",
      "git tag -d a",
      "git reset HEAD~1",
    ],
  });
});

test("@checks covers the toolchains, also behind their runners", () => {
  assertVerdicts(only("@checks"), {
    allow: [
      "npm test -- -t a",
      "npm run test:unit",
      "pnpm -r lint",
      "yarn jest",
      "npx tsc --noEmit",
      "bun test",
      "node --test",
      "node_modules/.bin/eslint .",
      "turbo run build",
      "python -m pytest",
      "uv run ruff check",
      "poetry run mypy .",
      ".venv/bin/pytest",
      "tox -e py312",
      "python manage.py test",
      "go vet ./...",
      "golangci-lint run",
      "cargo +nightly clippy",
      "cargo nextest run",
      "bundle exec rspec",
      "bundle exec rake test",
      "bin/rails test",
      "mvn clean verify",
      "./gradlew :app:testDebugUnitTest spotlessCheck",
      "make",
      "make -j4 unit-test",
      "just lint",
      "scripts/test.sh",
    ],
    ask: [
      "npm run dev",
      "pylint --init-hook a",
      "pytest --basetemp src",
      "npm run build:deploy",
      "npm run build-and-run",
      "npm install",
      "npx tsx a.ts",
      "npx @other/tsc",
      "npx -p other tsc",
      "npx tsc@npm:other",
      "uv run --with other pytest",
      "uv run python a.py",
      "python -m http.server",
      "tox -e release",
      "go run .",
      "go test $FLAGS",
      "go test -exec ./a",
      "cargo run",
      "cargo publish",
      "mvn install",
      "gradle build publish",
      "make install",
      "make test deploy",
      "make clean",
      "make drop-test-db",
      "make test CC='sh a'",
      "sudo make test",
      "PATH=. npm test",
      "./pytest",
      "/tmp/test.sh",
      "echo id > test.sh; ./test.sh",
    ],
  });
});

test("@network and the dangerous classes apply to what runs, and ask where it might", () => {
  assertVerdicts(
    withBash({
      "*": "allow",
      "@network": "deny",
      "@git-force-push": "deny",
      "@dangerous": "ask",
      "@sensitive-redirect": "deny",
    }),
    {
      deny: [
        "curl a",
        "sudo wget a",
        "git fetch",
        "npm ci",
        "uv run pip install a",
        "gh pr view",
        "uvx ruff",
        "cat < /dev/tcp/a/80",
        "make > /etc/a",
      ],
      ask: [
        'git "$verb"',
        '"$program" a',
        'rm "$a" b',
        'git reset "$to"',
        "git checkout src",
        "git checkout -B main",
        "sudo su",
        "git reflog expire --all",
        "eval $code",
      ],
      allow: [
        "curl --version",
        "git status",
        "npm test",
        "rsync -a src b",
        'git commit -m "$text"',
        'rm -- "$a"',
        'cat "$a"',
        "git checkout topic",
      ],
    },
  );
});

test("@secrets, @runs-later and @temp are classes of paths", () => {
  const permission = {
    "*": "allow",
    bash: "allow",
    path: { "@secrets": "deny", "@runs-later": "ask" },
    external_directory: { "*": "allow", "@temp": "ask" },
  };
  const files = {
    "api/.env": "",
    "a.example": { symlink: "api/.env" },
    "py/.env/lib/a.py": "",
    "~/.zshrc": { symlink: "~/work/app/zshrc" },
  };
  assertVerdicts(openGate({ permission }, files), {
    deny: [
      ...[
        ".env",
        "api/.env.local",
        "a.example",
        "tls/server.key",
        "~/.ssh/a",
        "~/.aws/credentials",
        "~/.pi/agent/auth.json",
      ].map(read),
      "grep -r KEY api",
      'cat api/"$1".env',
      "git diff --name-only main | xargs cat",
      "ls ~/.ssh",
    ],
    ask: [
      ...[".git/hooks/pre-push", "sub/.git/config", ".pi/extensions/a.ts", "~/.bashrc", "zshrc", "/tmp/a"].map(write),
      "git config core.hooksPath a",
      "mv .git a",
      'cat "$file"',
    ],
    allow: [
      ...[".env.example", "~/.ssh/id_rsa.pub", "src/env.ts", ".git/config", "~/.bashrc", "/tmpfile"].map(read),
      "ls -l api/.env",
      "grep -r a py",
      "git diff --name-only -- py | wc -l",
      read("src/.env.d.ts"),
      "rm .git/index.lock",
      "git commit -m a",
      'ls ~/work/"$folder"',
    ],
  });
});

test("a prompt says what the class means", async () => {
  const gate = openGate({ extends: "standard" });
  const messages = [];
  for (const command of ["git reset --hard", "cat .env"])
    await gate.review(command, undefined, async ({ message }) => messages.push(message) && { kind: "no" });
  assert.match(messages[0], /matched '@dangerous'.*\nIt discards uncommitted changes\./s);
  assert.match(messages[1], /It holds secrets\./);
});

test("a class that is misspelt, or on the wrong surface, is reported", () => {
  const warnings = withBash(
    { "*": "ask", "@dangerus": "deny" },
    { read: { "@edits": "ask", "@types/*": "allow" } },
  ).warnings();
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /config\.json:6: '@dangerus' is not a class of commands.* Did you mean '@dangerous'\?/);
  assert.match(warnings[1], /'@edits' is not a class of paths/);
});

test("without a bash rule, a read-only command is as free as the read tool", () => {
  const under = (permission) => openGate({ permission }, FILES);
  assertVerdicts(under({ read: { "*": "allow", "*.ts": "ask" }, bash: { "git log *": "ask" } }), {
    allow: ["cat a.txt | wc -l", "git status"],
    ask: ["git log", "cat src/a.ts", "cat ../other/a", "touch b"],
  });
  assertVerdicts(under({ read: { "~/work/*": "allow" } }), { allow: ["ls"] });
  for (const permission of [{}, { read: { "src/*": "allow" } }, { read: "allow", bash: "ask" }])
    assertVerdicts(under(permission), { ask: ["ls"] });
  assertVerdicts(under({ "*": "deny", read: "allow" }), { deny: ["ls"] });
});
