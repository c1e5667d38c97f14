import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openCli, SYSTEM_NODE } from "./support/cli.mjs";
import { NEEDS_SANDBOX } from "./support/confinement.mjs";
import { makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";
import { assertExamples, blocksIn, page, transcripts } from "./support/manual.mjs";
import { PACKAGE } from "./support/pi.mjs";
import { EXAMPLE_FILES, summary } from "./support/summary.mjs";

const PAGES = [
  ...fs.readdirSync(PACKAGE).filter((name) => /^(README|SECURITY|CONTRIBUTING)\.md$/.test(name)),
  ...fs.readdirSync(path.join(PACKAGE, "docs")).map((name) => `docs/${name}`),
];
const configIn = (text) => blocksIn(text, "jsonc")[0];

for (const name of ["README.md", "docs/classes.md"])
  test(`the commands in ${name} get the verdicts that it shows`, () => {
    const readme = page(name);
    const rows = [...readme.matchAll(/^\| `(.*)` +\| (allow|ask|deny) +\|$/gm)];
    const gate = openGate(configIn(readme), { "src/a.ts": "" });
    assert.equal(rows.length, 5);
    assert.deepEqual(
      rows.map(([, command]) => gate.verdict(command.replaceAll("\\|", "|"))),
      rows.map(([, , verdict]) => verdict),
    );
  });

for (const name of [
  "README.md",
  "docs/rules.md",
  "docs/presets.md",
  "docs/protection.md",
  "docs/commands.md",
  "docs/searches.md",
  "docs/harm.md",
  "docs/importing.md",
])
  test(`the examples in ${name} are true`, () => assert.ok(assertExamples(page(name)) > 0));

test("the architecture's first example is true", () => {
  const text = page("docs/architecture.md");
  assert.deepEqual(transcripts(text), blocksIn(text, "console"));
});

for (const name of ["docs/sandbox.md", "docs/network.md"])
  test(`the examples in ${name} are true`, NEEDS_SANDBOX, () => assert.ok(assertExamples(page(name)) > 0));

test("the paths that are listed for a class are in it, and the exceptions are not", () => {
  const [secrets, exceptions, runsLater] = blocksIn(page("docs/classes.md"), "text");
  const sample = (pattern) =>
    pattern
      .replace(/^AGENT/, "~/.pi/agent")
      .replace(/\/$/, "/a")
      .replaceAll("*", "a");
  const calls = (tool, list, folder = "") =>
    list.match(/\S+/g).map((pattern) => [tool, { path: sample(pattern.replace(/^\*/, `${folder}*`)) }]);
  const denying = (id) => openGate({ permission: { "*": "allow", path: { [id]: "deny" } } });
  // Every file in ~/.ssh is a secret, so only an exception can be read there.
  assertVerdicts(denying("@secrets"), { deny: calls("read", secrets), allow: calls("read", exceptions, "~/.ssh/") });
  assertVerdicts(denying("@runs-later"), { deny: calls("write", runsLater) });
});

test("the glossary has at most 15 terms", () => {
  assert.ok(page("docs/glossary.md").match(/^## /gm).length <= 15);
});

test("each known gap is still one", () => {
  const [, gaps] = page("docs/commands.md").split("## Known gaps");
  const inputs = [...gaps.matchAll(/\| `([^`]*)` +\|$/gm)].map(([, input]) => input);
  const files = {
    ".env": "",
    "node_modules/a/.env": "",
    "docs/a.txt": { symlink: "../.env" },
    "show.sh": '#!/bin/sh\ncat "$FILE"\n',
  };
  assert.ok(inputs.length > 10);
  assertVerdicts(openGate(configIn(gaps), files), { allow: inputs });
});

for (const name of ["docs/pi-permit.md", "docs/replay.md"])
  test(`pi-permit prints what ${name} shows`, () => {
    const text = page(name);
    assert.deepEqual(transcripts(text), blocksIn(text, "console"));
  });

test("the library's examples give the values in their comments", () => {
  const { cwd, home } = makeHome({ "node_modules/pi-permission-system": { symlink: PACKAGE } });
  const examples = blocksIn(page("docs/library.md"), "js");
  assert.equal(examples.length, 2);
  for (const example of examples) {
    const checked = example.replace(/^(.*); \/\/ (true|false|".*"|\[\])$/gm, "assert.deepEqual($1, $2);");
    assert.match(checked, /assert/);
    const program = `import assert from "node:assert/strict";\n${checked}`;
    execFileSync(SYSTEM_NODE, ["--input-type=module", "-e", program], { cwd, env: { HOME: home } });
  }
});

test("every config in the manual loads without a warning, and so do the saved approvals", () => {
  const configs = PAGES.flatMap((name) => blocksIn(page(name), "jsonc"));
  assert.ok(configs.length > 4);
  for (const config of configs) assert.deepEqual(openGate(config).warnings(), []);
  const [saved] = blocksIn(page("docs/approvals.md"), "json");
  const cli = openCli(undefined, { "~/.pi/agent/extensions/pi-permission-system/approvals.json": saved });
  assert.equal(cli.json("approvals", "--all").approvals.length, 2);
});

test("the program that the manual shows does what its examples say", () => {
  const [entry] = blocksIn(page("docs/adding-a-program.md"), "ts");
  const examples = [...entry.split("examples:")[1].matchAll(/"(.*)": "(.*)"/g)];
  assert.notEqual(examples.length, 0);
  for (const [, command, expected] of examples) assert.equal(summary(makeHome(EXAMPLE_FILES), command), expected);
});

test("every link in the manual leads to a file and a heading", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((name) =>
    [...page(name).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const headings = page(file ? path.join(path.dirname(name), file) : name).match(/(?<=^#+ ).*/gm) ?? [];
      return !anchor || headings.map(slug).includes(anchor) ? [] : `${name}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test("the agent file that the manual shows denies writing", () => {
  const [file] = blocksIn(page("docs/configuration.md"), "text");
  assertVerdicts(openGate(undefined, { ".pi/agents/a.md": file }, { agent: "a" }), {
    deny: ["touch a"],
    allow: ["ls"],
  });
});
