import assert from "node:assert/strict";
import { test } from "node:test";
import { HARD_INPUTS, prepare, usualConfig } from "../bench/hard-inputs.mjs";
import { makeHome } from "./support/folders.mjs";
import { openGate } from "./support/gate.mjs";

const project = makeHome();
prepare(project, 31_000);

for (const [name, [command, verdicts, configure = usualConfig]] of Object.entries(HARD_INPUTS))
  test(`${name}: ${verdicts.replace(" ", " or ")}`, () => {
    const folders = makeHome();
    configure(folders);
    const verdict = openGate(undefined, {}, { folders: { ...folders, cwd: project.cwd } }).verdict(command);
    assert.ok(verdicts.includes(verdict), verdict);
  });
