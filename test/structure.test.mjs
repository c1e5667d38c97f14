// The properties of the source that docs/architecture.md promises.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { makeHome } from "./support/folders.mjs";
import { PACKAGE } from "./support/pi.mjs";

const SOURCE = path.join(PACKAGE, "src");
const FILES = fs.readdirSync(SOURCE, { recursive: true }).filter((name) => name.endsWith(".ts"));

/** The modules that a source file imports, relative to `src/` if they are ours. */
function importsOf(file, { types }) {
  const text = fs.readFileSync(path.join(SOURCE, file), "utf8");
  return [...text.matchAll(/^(?:import|export) (type )?[^;]*? from "(.*)";$/gm)]
    .filter(([, onlyTypes]) => types || !onlyTypes)
    .map(([, , name]) => (name.startsWith(".") ? path.join(path.dirname(file), name) : name));
}

function reachable(start, next) {
  const found = new Set(next(start));
  for (const one of found) for (const other of next(one)) found.add(other);
  return found;
}

test("no folder has more than 18 files", () => {
  const folders = [...Map.groupBy(FILES, path.dirname)];
  assert.ok(folders.length > 20);
  assert.deepEqual(
    folders.filter(([, files]) => files.length > 18).map(([folder]) => folder),
    [],
  );
});

test("the top-level folders import each other without a cycle", () => {
  const topOf = (file) => file.split("/")[0];
  const next = (top) =>
    FILES.filter((file) => topOf(file) === top)
      .flatMap((file) => importsOf(file, { types: true }).map(topOf))
      .filter((other) => other !== top);
  const tops = [...new Set(FILES.map(topOf))];
  const imported = new Map(tops.map((top) => [top, next(top)]));
  assert.ok(imported.get("engine").includes("policy"));
  assert.deepEqual(
    tops.filter((top) => reachable(top, (one) => imported.get(one) ?? []).has(top)),
    [],
  );
});

test("decide loads nothing that could reach the disk or start a process", () => {
  const loaded = reachable("engine/decide.ts", (file) =>
    FILES.includes(file) ? importsOf(file, { types: false }) : [],
  );
  assert.deepEqual([...loaded], ["policy/rule.ts"]);
});

test("a new kind of effect does not compile until each stage handles it", () => {
  const { cwd } = makeHome({ node_modules: { symlink: path.join(PACKAGE, "node_modules") } });
  for (const name of ["package.json", "tsconfig.json", "src"])
    fs.cpSync(path.join(PACKAGE, name), path.join(cwd, name), { recursive: true });
  const file = path.join(cwd, "src/effects/effect.ts");
  const added = 'export type Effect = { readonly kind: "new"; readonly cause: Cause } |';
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("export type Effect =", added));
  const compiler = path.join(PACKAGE, "node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [compiler], { cwd, encoding: "utf8" });
  assert.deepEqual([...new Set(stdout.match(/(?<=^src\/)[^(]+/gm))].sort(), [
    "approvals/grant-builder.ts",
    "cli/commands/effect-tree.ts",
    "engine/confine.ts",
    "messages/explanations.ts",
    "messages/parts.ts",
    "messages/refusals.ts",
    "messages/suggested-rules.ts",
    "policy/cost.ts",
    "policy/policy.ts",
  ]);
});
