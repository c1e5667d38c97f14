import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openCli, SYSTEM_NODE } from "./support/cli.mjs";
import { makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";
import { blocksIn, page, transcripts } from "./support/manual.mjs";
import { PACKAGE } from "./support/pi.mjs";
import { EXAMPLE_FILES, summary } from "./support/summary.mjs";

const PAGES = ["README.md", ...fs.readdirSync(path.join(PACKAGE, "docs")).map((name) => `docs/${name}`)];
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

test("pi-permit prints what its page shows", () => {
  const text = page("docs/pi-permit.md");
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

test("the program that the architecture shows does what its examples say", () => {
  const [entry] = blocksIn(page("docs/architecture.md"), "ts");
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
