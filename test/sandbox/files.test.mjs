import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { evaluate } from "../../src/engine/evaluate.ts";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "../support/folders.mjs";

const standard = (permission = {}) => ({ extends: "standard", sandbox: true, permission });
const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();
const manyFolders = (root, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${root}/${index}/`, ""]));

async function assertOnly(sandbox, { works, fails }, settings) {
  assert.deepEqual(await sandbox.succeeding([...fails, ...works], settings), works);
}

test("what is denied or specifically asked about cannot be read, by any route", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(
    standard({
      path: { "config/db.yml": "deny", "vault/*": "deny", "vault/public.txt": "allow" },
      read: { "*.csv": "ask" },
    }),
    {
      ".env": "x",
      ".env.example": "x",
      "deep/er/.env.local": { symlink: "../../plain.txt" },
      "plain.txt": "x",
      "config/db.yml": "x",
      "config/app.yml": "x",
      "vault/a.txt": "x",
      "vault/public.txt": "x",
      "data/people.csv": "x",
      "~/.ssh/id_ed25519": "x",
      "~/.pi/agent/auth.json": "x",
      "~/.claude/.credentials.json": "x",
      "~/work/other/.env": "x",
      "~/work/other/readme.md": "x",
    },
  );
  await assertOnly(sandbox, {
    fails: [
      ...[".env", "deep/er/.env.local", "config/db.yml", "vault/a.txt", "data/people.csv"].map((file) => `cat ${file}`),
      ...["~/.ssh/id_ed25519", "~/.pi/agent/auth.json", "~/.claude/.credentials.json", "../other/.env"].map(
        (file) => `cat ${file}`,
      ),
      "ls ~/.ssh",
      "touch vault/b.txt",
      "ln -s .env soft && cat soft",
      "ln .env hard",
      "mv .env moved",
      "mv config renamed",
      "mv vault renamed",
      "cat /proc/1/root/$PWD/.env",
      "umount .env",
      "unshare -Urm true",
    ],
    works: [
      "cat .env.example config/app.yml vault/public.txt ../other/readme.md /etc/passwd",
      "ls vault",
      "mv config/app.yml .",
    ],
  });
});

test("a write lands where the write tool's would, or fails", NEEDS_SANDBOX, async () => {
  const temp = fs.mkdtempSync("/tmp/pi-permission-");
  const sandbox = openSandbox(
    standard({
      write: { "*.lock": "deny", "gen/*": "ask" },
      edit: { "docs/*": "deny" },
      external_directory_write: { "~/out/*": "allow" },
    }),
    {
      "a.lock": "",
      "gen/a": "",
      "docs/a": "",
      "~/out/": "",
      "~/.ssh/": "",
      "~/.cache/": "",
      "~/.bashrc": "",
      ".husky/a": "",
      ".git/config": "",
      ".git/HEAD": "",
    },
  );
  const kept = ["new.txt", "~/out/a", `${temp}/a`, ".git/HEAD", ".git/index"];
  const refused = `a.lock gen/a gen/b docs/a ~/a ../a ~/.ssh/a ~/.cache/a ~/.bashrc /etc/a /dev/a .husky/a .git/config
    .git/hooks/pre-commit ${GLOBAL_CONFIG} ${PROJECT_CONFIG} .pi/extensions/a.ts .claude/settings.json .codex/hooks.json`;
  const write = (file) => `mkdir -p ${path.dirname(file)} && echo new > ${file}`;
  await assertOnly(sandbox, {
    works: kept.map(write),
    fails: [...refused.split(/\s+/).map(write), "mv .git old", "rm a.lock"],
  });
  for (const file of kept) assert.equal(fs.readFileSync(sandbox.resolve(file), "utf8"), "new\n");
  fs.rmSync(temp, { recursive: true });
});

test(
  "the gate's files and what runs later are read-only even where the policy allows everything",
  NEEDS_SANDBOX,
  async () => {
    const sandbox = openSandbox(
      { sandbox: true, permission: { "*": "allow" } },
      { "~/.bashrc": "", "~/.cargo/": "", ".pi/notes.md": "", "~/work/other/.git/config": "" },
    );
    await assertOnly(sandbox, {
      works: ["touch ~/a ../other/a"],
      fails: [
        "touch ~/.bashrc",
        `touch ${GLOBAL_CONFIG}`,
        "mv ~/.pi ~/x",
        "touch .pi/settings.json",
        "touch ../other/.git/config",
        "touch /usr/a",
        "touch ~/.cargo/a",
      ],
    });
    const { toReview } = await sandbox.run("echo evil > ~/.zshenv; mkdir -p ../new/{1..60}; touch ../new/60/.envrc");
    assert.deepEqual(toReview.sort(), ["~/.zshenv", "../new/60/.envrc"].map(sandbox.resolve));
  },
);

test("an outside folder that is too large to search is hidden, until a rule names it", NEEDS_SANDBOX, async () => {
  const files = { ...manyFolders("~/large", 51), "~/large/50/.env": "x", "~/large/a.txt": "x", "~/small/a.txt": "x" };
  await assertOnly(openSandbox(standard(), files), {
    works: ["cat ~/small/a.txt"],
    fails: ["cat ~/large/a.txt", "cat ~/large/50/.env"],
  });
  const named = openSandbox(standard({ external_directory_read: { "~/large/*": "allow" } }), files);
  await assertOnly(named, { works: ["cat ~/large/a.txt"], fails: ["cat ~/large/50/.env", "touch ~/large/b"] });
});

test("dotfiles that are links into a hidden folder can be read", NEEDS_SANDBOX, async () => {
  const files = {
    ...manyFolders("~/dotfiles", 51),
    "~/dotfiles/a": "",
    "~/dotfiles/b": "",
    "~/.a": { symlink: "dotfiles/a" },
    "~/.netrc": { symlink: "dotfiles/b" },
  };
  await assertOnly(openSandbox(standard(), files), {
    works: ["cat ~/.a"],
    fails: ["cat ~/.netrc", "cat ~/dotfiles/b"],
  });
});

test("another program's folder in /tmp is hidden whole if it has many restricted files", NEEDS_SANDBOX, async (t) => {
  const folder = fs.mkdtempSync("/tmp/0-pi-permission-");
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (let index = 0; index < 501; index++) fs.writeFileSync(`${folder}/${index}.pem`, "");
  assert.equal(openSandbox(standard()).verdict("make"), "confined");
});

test("git does not take the files of a hidden folder for deleted", NEEDS_SANDBOX, async () => {
  const keys = Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`vault/${index}`, ""]));
  const sandbox = openSandbox(standard({ path: { "vault/*": "deny" } }), keys);
  execFileSync("sh", ["-c", "git init -q && git add -A"], { cwd: sandbox.cwd, env: { PATH: process.env.PATH } });
  await assertOnly(sandbox, { works: ["git status"], fails: ["ls vault", "git diff --name-status | grep ^D"] });
});

test("a file that is deleted as the sandbox starts does not come back", NEEDS_SANDBOX, async (t) => {
  const { PATH } = process.env;
  const folders = makeHome({
    ".env": "x",
    "~/bin/bwrap": `#!/bin/sh\n[ "$1" != --args ] || /bin/rm -f "\${0%/*}/../work/app/.env"\nPATH='${PATH}' exec bwrap "$@"`,
  });
  process.env.PATH = `${folders.resolve("~/bin")}:${PATH}`;
  t.after(() => Object.assign(process.env, { PATH }));
  await openSandbox(standard(), {}, { folders }).run("true");
  assert.deepEqual(listing(folders.cwd), []);
});

test("a catch-all deny of what is outside hides all but the system and toolchains", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard({ external_directory: { "*": "deny", "@temp": "deny" } }), {
    "~/a.txt": "",
    "~/.config/a": "",
    "~/.cargo/a": "",
  });
  await assertOnly(sandbox, {
    works: ["cat ~/.cargo/a /etc/passwd", "touch a $TMPDIR/a"],
    fails: ["cat ~/a.txt", "cat ~/.config/a", "ls ~/a.txt", "touch ~/b", "touch /tmp/a"],
  });
});

test(
  "a path that the command names is checked against the rules even where no search goes",
  NEEDS_SANDBOX,
  async () => {
    const sandbox = openSandbox(standard(), {
      "node_modules/a/.env": "x",
      "show.sh": "#!/bin/sh\ncat node_modules/a/.env",
    });
    await assertOnly(sandbox, { works: [], fails: ["./show.sh"] }, sandbox.evaluation({ command: "./show.sh" }));
  },
);

test("a denied skill's folder cannot be read", NEEDS_SANDBOX, async () => {
  const folders = makeHome({ "skills/a/SKILL.md": "", "skills/b/SKILL.md": "" });
  const skills = ["a", "b"].map((name) => ({
    name,
    baseDir: folders.resolve(`skills/${name}`),
    filePath: folders.resolve(`skills/${name}/SKILL.md`),
  }));
  const sandbox = openSandbox(standard({ skill: { a: "deny" } }), {}, { folders, skills });
  await assertOnly(sandbox, { works: ["cat skills/b/SKILL.md"], fails: ["cat skills/a/SKILL.md"] });
});

test(
  "a file that appears between two commands is hidden, and one that goes is not made again",
  NEEDS_SANDBOX,
  async (t) => {
    const sandbox = openSandbox(standard(), { "src/a.txt": "" });
    t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 60_000 });
    await sandbox.run("true");
    sandbox.write({ "src/.env": "x" });
    await assertOnly(sandbox, { works: ["ls src/.env"], fails: ["cat src/.env"] });
    fs.rmSync(sandbox.resolve("src/.env"));
    await sandbox.run("echo once >> src/count");
    assert.deepEqual(
      [listing(sandbox.cwd), fs.readFileSync(sandbox.resolve("src/count"), "utf8")],
      [["src", "src/a.txt", "src/count"], "once\n"],
    );
  },
);

test("a name that is not UTF-8 could hide a file, so commands ask", NEEDS_SANDBOX, () => {
  const sandbox = openSandbox(standard());
  fs.mkdirSync(Buffer.concat([Buffer.from(`${sandbox.cwd}/`), Buffer.from([0xff])]));
  assert.equal(sandbox.verdict("make"), "ask outside");
  assert.match(sandbox.notices.join(), /holds a name that is not UTF-8/);
});

test("under any rules, the kernel refuses whatever the gate refuses the file tools", NEEDS_SANDBOX, async () => {
  const names = ["a", "ab", "b.txt", "é x"];
  const files = names.flatMap((name) => [name, `d/${name}`, `d/a.d/${name}`, `b/${name}`]);
  const piece = fc.constantFrom("*", "*", "?", "/", "a", "b", "d", ".txt", ".d", "é", " ", "d/", "link/");
  const rule = fc.tuple(
    fc.array(piece, { minLength: 1, maxLength: 4 }).map((parts) => parts.join("")),
    fc.constantFrom("allow", "ask", "deny", "deny"),
  );
  const rules = fc
    .array(
      rule.filter(([pattern]) => /[^*]/.test(pattern)),
      { maxLength: 3 },
    )
    .map(Object.fromEntries);
  const property = fc.asyncProperty(rules, rules, async (onPath, onWrite) => {
    const sandbox = openSandbox(standard({ path: onPath, write: onWrite }), {
      ...Object.fromEntries(files.map((file) => [file, "x"])),
      link: { symlink: "d" },
    });
    if (sandbox.verdict("./tool") !== "confined") return;
    const context = sandbox.gate.context({});
    const refused = files.flatMap((file) =>
      Object.entries({ read: `cat '${file}'`, write: `echo >> '${file}'` }).flatMap(([name, command]) =>
        evaluate({ call: { name, input: { path: file } } }, context).verdict === "allow" ? [] : command,
      ),
    );
    assert.deepEqual(await sandbox.succeeding(refused), []);
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.SANDBOX_RUNS ?? 25) });
});

test("a link on the way to the gate's folder cannot be replaced", NEEDS_SANDBOX, async () => {
  const folders = makeHome();
  fs.renameSync(folders.resolve("~/.pi"), folders.resolve("~/pi-settings"));
  folders.write({ "~/.pi": { symlink: "pi-settings" } });
  const sandbox = openSandbox({ sandbox: true, permission: { "*": "allow" } }, {}, { folders });
  await assertOnly(sandbox, { works: ["touch a ../a"], fails: ["rm ~/.pi", `touch ${GLOBAL_CONFIG}`] });
});

test("a repository of more than 20,000 folders is confined, to its last folder", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard());
  for (let index = 0; index < 21_000; index++)
    fs.mkdirSync(sandbox.resolve(`${index % 100}/${index}`), { recursive: true });
  sandbox.write({ "99/20999/.env": "x" });
  assert.equal(sandbox.verdict("make"), "confined");
  await assertOnly(sandbox, { works: ["ls 99/20999"], fails: ["cat 99/20999/.env"] });
});
