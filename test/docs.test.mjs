import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const page = (name) => fs.readFileSync(new URL(`../${name}`, import.meta.url), "utf8");
const configIn = (text) => /```jsonc\n(.*?)```/s.exec(text)[1];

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
