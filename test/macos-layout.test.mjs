// The real command on a disk that is laid out as on macOS, where /tmp, /var and /etc are links into /private.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { whyNoSandbox } from "./bash/sandbox.mjs";

const skip = whyNoSandbox();
const TEMP = "/var/folders/ab/cd/T";
const LINKED = ["tmp", "var", "etc"];

const LAYOUT = [
  ..."--unshare-all --die-with-parent --dev /dev --proc /proc".split(" "),
  ...["/usr", "/bin", "/lib", "/lib64"].filter(fs.existsSync).flatMap((folder) => ["--ro-bind", folder, folder]),
  ...["--ro-bind", process.execPath, "/opt/node", "--ro-bind", path.dirname(import.meta.dirname), "/opt/gate"],
  ...LINKED.flatMap((name) => ["--dir", `/private/${name}`, "--symlink", `private/${name}`, `/${name}`]),
];

const SCRIPT = `mkdir -p "$TMPDIR" "$HOME" "$PROJECT" && cd "$PROJECT" && touch a.txt run.sh /etc/hosts
printf %s "$CONFIG" > /config.json
for command; do /opt/node /opt/gate/dist/pi-permit.cjs check --config /config.json "$command" > /dev/null; echo $?; done`;

function assertVerdicts(config, lists, { home = "/Users/me", project = `${home}/app` } = {}) {
  const expected = Object.entries(lists).flatMap(([verdict, commands]) => commands.map((one) => [one, verdict]));
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: home,
    TMPDIR: `${TEMP}/`,
    PROJECT: project,
    CONFIG: JSON.stringify(config),
  };
  const args = [...LAYOUT, "sh", "-c", SCRIPT, "sh", ...expected.map(([command]) => command)];
  const codes = execFileSync("bwrap", args, { env, encoding: "utf8" }).split("\n");
  const actual = expected.map(([command], index) => [command, { 0: "allow", 1: "deny", 3: "ask" }[codes[index]]]);
  assert.deepEqual(actual, expected);
}

test("temporary files do not ask, and system files do under both names", { skip }, () => {
  assertVerdicts(
    { extends: "standard" },
    {
      allow: [
        "ls 2> /tmp/err",
        "ls | tee /private/tmp/a",
        'f=$(mktemp); ls > "$f"; sed -i s/a/b/ "$f"; rm "$f"',
        `cp a.txt /private${TEMP}/a.txt`,
      ],
      ask: ["cp a.txt /var/folders/ab/cd/C/a", `cp a.txt /private${TEMP}/jiti/a.mjs`],
    },
  );
  assertVerdicts(
    { permission: { "*": "allow", bash: { "*": "allow", "@dangerous": "deny" }, path: { "@secrets": "deny" } } },
    {
      allow: ["cat /etc/hosts", "ls > /var/tmp/a"],
      deny: ["ls > /etc/hosts", "cp a.txt /private/etc/hosts", "cat /private/etc/master.passwd", "cat ~/.ssh/a"],
    },
  );
});

test("the floor and self-protection hold under both names", { skip }, () =>
  assertVerdicts(
    { permission: { "*": "allow", bash: "allow" }, yoloMode: true },
    {
      deny: ["rm -rf /etc", "rm -rf /private/etc/*", "rm -rf /var/", "rm -rf /private", "rm -rf /Users/me"],
      ask: ["touch /private/etc/codex/config.toml"],
      allow: ['rm -rf /tmp/* "$TMPDIR/a"'],
    },
  ),
);

test("a rule holds under both names", { skip }, () => {
  const outside = { "*": "ask", "/tmp*": "allow", "/var/log/*": "allow", "/etc*": "deny" };
  const permission = { external_directory: outside, path: { "/tmp/no/*": "deny", "/private/tmp/b": "deny" } };
  assertVerdicts(
    { extends: "standard", permission },
    {
      allow: ["cat /tmp/a /private/tmp/a /var/log/a /private/var/log/a"],
      deny: ["cat /private/etc/hosts", "cd /private/tmp && cat no/a", "cat /tmp/b"],
      ask: ["cat /private/var/a"],
    },
  );
});

for (const project of ["/tmp/app", `${TEMP}/app`])
  test(`a project in ${path.dirname(project)} is the same under both names`, { skip }, () => {
    const bash = { "./run.sh *": "allow", "./run.sh b": "deny", [`${project}/run.sh c`]: "deny" };
    const permission = { bash, path: { "vault/*": "deny" }, external_directory: { "@temp": "deny" } };
    assertVerdicts(
      { extends: "standard", permission },
      {
        allow: [`cd ${project} && ls > b.txt`, `${project}/run.sh a`],
        deny: [`cat ${project}/vault/a`, `${project}/run.sh b`, "./run.sh c", "cat ../a"],
        ask: [`touch ${project}/.pi/settings.json`],
      },
      { project },
    );
  });

test("a home folder in /tmp is not temporary under either name", { skip }, () => {
  for (const home of ["/tmp/me", "/private/tmp/me"])
    assertVerdicts({ extends: "standard" }, { ask: ["touch /tmp/me/a", "touch /private/tmp/me/a"] }, { home });
});
