// Small real projects. `setUp` is what their owner has done, outside the sandbox, and `work` is what the agent does.

const TOKEN = `$\{NPM_TOKEN}`;
const COMMIT = ["git status --short", "git add -A && git commit -qm work", "git log --format=%s"];

const javascript = (more = {}) => ({
  "package.json": {
    name: "app",
    type: "module",
    scripts: { build: "node build.js", test: "node --test", types: "tsx main.ts" },
    dependencies: { dep: "file:./dep.tgz" },
    ...more,
  },
  "build.js": 'import fs from "node:fs"; import dep from "dep"; fs.writeFileSync("out.js", `export default ${dep};`);',
  "out.test.js": 'import assert from "node:assert"; import out from "./out.js"; assert.equal(out, 42);',
  "main.ts": 'import fs from "node:fs"; const text: string = "typed"; fs.writeFileSync("typed.txt", text);',
  "~/dep/package/package.json": { name: "dep", version: "1.0.0" },
  "~/dep/package/index.js": "module.exports = 42;",
  ".npmrc": `//127.0.0.1:9/team/:_authToken=${TOKEN}\n`,
  ".gitignore": ".env\nnode_modules\n.yarn\n",
});
const PACK = "tar czf dep.tgz --mtime=@0 --sort=name -C ~/dep package";
const scripts = (manager) => [
  `${manager} run build`,
  `${manager} run test`,
  `${manager} run types`,
  `${manager} run none`,
];

export const PROJECTS = {
  npm: {
    files: javascript(),
    setUp: `${PACK} && npm install`,
    work: [...scripts("npm"), "npx -c 'node build.js'", ...COMMIT],
  },
  pnpm: {
    files: javascript(),
    setUp: `${PACK} && pnpm install`,
    work: [...scripts("pnpm"), "pnpm exec node build.js", ...COMMIT],
  },
  "yarn 1": { files: javascript(), setUp: `${PACK} && yarn install`, work: [...scripts("yarn"), ...COMMIT] },
  "yarn 4": {
    tools: "berry",
    files: {
      ...javascript(),
      ".yarnrc.yml": `npmAuthToken: "${TOKEN}"\n`,
      "~/.yarnrc.yml": "enableTelemetry: false\nnpmScopes:\n  team:\n    npmAuthToken: secret\n",
    },
    setUp: `${PACK} && yarn install`,
    work: [...scripts("yarn"), ...COMMIT],
  },
  bun: {
    files: {
      ...javascript(),
      "~/.bunfig.toml": '[install]\nregistry = { url = "http://127.0.0.1:9/", token = "secret" }\n',
    },
    setUp: `${PACK} && bun install`,
    work: [
      ...scripts("bun"),
      "bun main.ts",
      "bun build main.ts --target node --outfile bundle.js",
      "bun test",
      ...COMMIT,
    ],
  },
  Python: {
    files: {
      "pool.py": `from concurrent.futures import ProcessPoolExecutor
import multiprocessing, pathlib
def total():
    with ProcessPoolExecutor(2) as pool, multiprocessing.Manager() as manager:
        return sum(manager.list(list(pool.map(abs, range(-3, 0)))))
if __name__ == "__main__":
    pathlib.Path("total.txt").write_text(str(total()))
`,
      "test_pool.py":
        "import pool\ndef test_total(tmp_path):\n    (tmp_path / 'a').touch()\n    assert pool.total() == 6\n",
      ".gitignore": ".env\n.venv\n__pycache__\n",
    },
    setUp: "python -m venv --without-pip --system-site-packages .venv",
    work: [
      "python pool.py",
      "pytest -q",
      ".venv/bin/python -m pytest -q",
      "python -m compileall -q pool.py",
      "pytest none.py",
      ...COMMIT,
    ],
  },
  Go: {
    files: {
      "go.mod": "module app\n\ngo 1.20\n",
      "main.go": "package main\n\nfunc answer() int {   return 42 }\nfunc main() { println(answer()) }\n",
      "main_test.go": 'package main\n\nimport "testing"\n\nfunc TestAnswer(t *testing.T) { t.TempDir(); answer() }\n',
    },
    work: [
      "gofmt -w .",
      "go build -buildvcs=false -trimpath -o app .",
      "go vet ./...",
      "go test ./...",
      "./app",
      "go run ./none",
      ...COMMIT,
    ],
  },
  Rust: {
    files: {
      "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/main.rs": 'fn main() { std::fs::write("ran.txt", "ran").unwrap() }\n#[test] fn works() {}\n',
      ".gitignore": ".env\ntarget\n",
    },
    work: ["cargo build", "cargo test", "cargo run", "cargo run --bin none", ...COMMIT],
  },
  make: {
    files: {
      "src/Makefile": "app: app.c\n\tcc -o app app.c\ntest: app\n\t./app > result.txt\nclean:\n\trm -f app\n",
      "src/app.c": 'int puts(const char *); int main(void) { puts("built"); }\n',
      ".githooks/pre-commit": "#!/bin/sh\nmake -C src test",
    },
    setUp: "git config core.hooksPath .githooks",
    folder: "src",
    work: ["make", "make test", "make none", "make clean", ...COMMIT],
  },
};

/** A linked worktree of the same project. */
PROJECTS["make, in a linked worktree"] = {
  ...PROJECTS.make,
  afterCommit: "git worktree add -q ../linked",
  folder: "../linked/src",
};

/** The projects' owner has these. The registry is a closed port on loopback. */
export const USER_FILES = {
  ".env": "KEY=secret\n",
  ".gitignore": ".env\n",
  "~/.npmrc": "registry=http://127.0.0.1:9/\n//127.0.0.1:9/:_authToken=secret\naudit=false\nupdate-notifier=false\n",
  "~/.gitconfig": "[user]\nname=a\nemail=a@example.com\n",
  "~/.ssh/id_ed25519": "secret",
};
