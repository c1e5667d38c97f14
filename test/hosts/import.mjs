// Imported rules, and a hook that defers, against the real programs. It needs the npm registry.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { openGate } from "../support/gate.mjs";
import { CLAUDE, CODEX, GEMINI } from "../support/importing.mjs";
import { openHost, SHELL } from "./programs.mjs";

const words = (text) => text.split(/,\s+/);

/** Imports the host's rules, and returns the gate. */
async function importInto(host, name) {
  assert.equal((await host.permit("import", name, "--write")).status, 0);
  return openGate(undefined, {}, { folders: host });
}

/** The calls on which the gate is not as the host is, each with both verdicts. */
const differences = (calls, theirs, ours) =>
  calls.flatMap((call, index) =>
    theirs[index] === ours[index] ? [] : `${call}: ${theirs[index]}, here ${ours[index]}`,
  );

test("claude: the gate agrees with Claude Code, but for the rules that it lists", async () => {
  const reads = words(".env, x/.env, vault/k, x/vault/k, a/b/c, x/a/b/c, top, x/top, docs/x/a.md, ~/lib/a, ~/other");
  const writes = words("src/a/b, x/src/a, x/a.md, src/a.lock, src/ci.yml, vault/new, lib/a.ts, ~/lib/b, other");
  const commands = words("zz, zz a, zzz, zz push, zz push ok, zz wipe, yy, yy a, xx a main, xx a, ww a, zz a && yy a");
  const host = openHost("claude", undefined, {
    ...Object.fromEntries(reads.map((name) => [name, "hello"])),
    [CLAUDE]: {
      permissions: {
        defaultMode: "default",
        additionalDirectories: ["~/lib"],
        allow: words(
          "Bash(zz:*), Bash(zz push ok), Bash(yy), Bash(xx * main), Edit(src/**), Edit(*.md), Edit(lib/*.ts)",
        ),
        ask: words("Bash(zz push:*), Edit(*.yml)"),
        deny: words("Bash(ww *), Read(./.env), Read(vault/**), Read(a/b/**), Read(docs/*.md), Edit(src/*.lock)"),
      },
    },
    ".claude/settings.json": { permissions: { allow: ["Bash(ww a)"], deny: ["Bash(zz wipe)", "Read(/top)"] } },
  });
  await host.trust();
  const gate = await importInto(host, "claude");
  const ours = [
    ...reads.map((path) => gate.verdict("read", { path })),
    ...writes.map((path) => gate.verdict("write", { path })),
    ...commands.map((command) => gate.verdict(command)),
  ];
  const { results } = await host.play([
    ...reads.map((name) => ["Read", { file_path: host.resolve(name) }]),
    ...writes.map((name) => ["Write", { file_path: host.resolve(name), content: "x" }]),
    ...commands.map(SHELL.claude),
  ]);
  const verdictOf = (result) => {
    if (/been denied|denied by|deny rule/.test(result)) return "deny";
    return /command not found|hello|created successfully/.test(result) ? "allow" : "ask";
  };
  assert.deepEqual(differences([...reads, ...writes, ...commands], results.map(verdictOf), ours), [
    "docs/x/a.md: allow, here deny",
    "lib/a.ts: allow, here ask",
  ]);
  const { notes } = JSON.parse((await host.permit("import", "claude", "--json")).stdout);
  for (const rule of ["Read(docs/*.md)", "Edit(lib/*.ts)"]) assert.ok(notes.some((note) => note.rule === rule));
});

test("codex: the gate agrees with Codex's own check of its rules", async () => {
  const rules = `prefix_rule(pattern = ["zz", ["push", "pull"]], decision = "forbidden")
prefix_rule(["zz"])
prefix_rule(pattern = ["zz", "push", "ok"], decision = "allow")
VERBS = ["tag", "b\\x61ck"]
for verb in VERBS:
    prefix_rule(["zz"] + [verb], "prompt")
prefix_rule(pattern = ["yy", "*"])
`;
  const host = openHost("codex", undefined, { [CODEX]: rules });
  const gate = await importInto(host, "codex");
  const commands = words("zz, zz a, zzz, zz push, zz pull a, zz push ok, zz tag, zz back a, yy a, yy *");
  const check = (command) => {
    const args = ["execpolicy", "check", "--rules", host.resolve(CODEX), "--", ...command.split(" ")];
    const { decision = "prompt" } = JSON.parse(spawnSync("codex", args, { env: host.env }).stdout);
    return { allow: "allow", prompt: "ask", forbidden: "deny" }[decision];
  };
  const ours = commands.map((command) => gate.verdict(command));
  assert.deepEqual(differences(commands, commands.map(check), ours), ["yy *: allow, here ask"]);
});

const OWN_RULES = {
  claude: { [CLAUDE]: { permissions: { allow: ["Bash(node:*)"], deny: ["Bash(node -p *)"] } } },
  codex: { [CODEX]: 'prefix_rule(["node", "-p"], "forbidden")' },
  gemini: { [GEMINI]: '[[rule]]\ntoolName="run_shell_command"\ncommandPrefix="node -p"\ndecision="deny"\npriority=9' },
};

for (const [name, files] of Object.entries(OWN_RULES))
  test(`${name}: with --defer the host's own rules decide, and the gate's denies and specific asks bind`, async () => {
    const config = { extends: "standard", permission: { bash: { "node * denied": "deny", "node * asked": "ask" } } };
    const script = 'require("fs").writeFileSync(process.argv[2], "")';
    const host = openHost(name, config, { ...files, "make.js": script });
    assert.equal((await host.permit("install", name, "--defer")).status, 0);
    await host.trust();
    const commands = ["left", "denied", "asked"].map((file) => `node make.js ${file}`);
    const { results } = await host.play([...commands, "node -p 40+2"].map((command) => SHELL[name](command)));
    assert.deepEqual(
      ["left", "denied", "asked"].filter((file) => fs.existsSync(host.resolve(file))),
      ["left"],
    );
    assert.match(results[3], /denied|forbid|rejected/);
    assert.doesNotMatch(results[3], /The user can allow/);
  });
