import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { saveSettings } from "../src/config/saving.ts";
import { makeHome } from "./support/folders.mjs";

async function saved(text) {
  const { resolve } = makeHome({ "real.json": text, "config.json": { symlink: "real.json" } });
  fs.chmodSync(resolve("real.json"), 0o640);
  const error = await saveSettings(resolve("config.json"), { yoloMode: true }).catch(({ message }) => message);
  assert.ok(fs.lstatSync(resolve("config.json")).isSymbolicLink());
  assert.equal(fs.statSync(resolve("real.json")).mode & 0o777, 0o640);
  assert.deepEqual(fs.readdirSync(resolve(".")), ["config.json", "real.json"]);
  return { error, text: fs.readFileSync(resolve("real.json"), "utf8") };
}

test("saving changes one value, and keeps comments, layout, mode and link", async () => {
  const edits = [
    ['{\n  "yoloMode": false, // careful\n}', '{\n  "yoloMode": true, // careful\n}'],
    [
      '// mine\n{ // top\n\t// rules\n\t"permission": {} // end\n}\n',
      '// mine\n{ // top\n\t"yoloMode": true,\n\t// rules\n\t"permission": {} // end\n}\n',
    ],
    ['\uFEFF{\r\n    "debugLog": true\r\n}\r\n', '\uFEFF{\r\n    "yoloMode": true,\r\n    "debugLog": true\r\n}\r\n'],
    ['{"debugLog": true}', '{"yoloMode": true,"debugLog": true}'],
    ["{}", '{"yoloMode": true}'],
    ["{\n}", '{\n  "yoloMode": true\n}'],
    ["// nothing yet", '// nothing yet\n{\n  "yoloMode": true,\n  "version": 1\n}\n'],
  ];
  for (const [before, after] of edits) assert.deepEqual(await saved(before), { error: undefined, text: after });
});

test("a file that cannot be read whole is left as it is", async () => {
  const faults = [
    ['{\n"permission": {"bash": "deny"', /config\.json:2: .*Mend that first/],
    ["[]", /an object is expected/],
    ['{"yoloMode": true, "yoloMode": false}', /appears twice/],
    [Buffer.from("{} // caf\xE9", "latin1"), /not saved as UTF-8/],
  ];
  for (const [before, cause] of faults) {
    const { error, text } = await saved(before);
    assert.match(error, cause);
    assert.equal(text, before.toString());
  }
});
