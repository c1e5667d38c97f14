import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { loadPolicy } from "../src/index.ts";
import { PROGRAMS } from "../src/programs/table.ts";
import { openCli, SYSTEM_NODE } from "./support/cli.mjs";
import { makeHome } from "./support/folders.mjs";
import { bash, installPi, PACKAGE } from "./support/pi.mjs";

function checkout() {
  const { cwd } = makeHome({ node_modules: { symlink: path.join(PACKAGE, "node_modules") } });
  const filter = (file) => !file.endsWith(".cache");
  for (const name of ["package.json", "tsconfig.json", "src", "presets", "dist"])
    fs.cpSync(path.join(PACKAGE, name), path.join(cwd, name), { recursive: true, filter, preserveTimestamps: true });
  return {
    folder: cwd,
    caches: () => fs.readdirSync(path.join(cwd, "dist")).filter((name) => name.endsWith(".cache")),
  };
}

test("a check, which loads programs as they are named, judges each as the source does", () => {
  const cli = openCli({ extends: "standard" });
  const command = PROGRAMS.flatMap(({ names }) => names.split(/\s+/).map((name) => `(${name} a)`)).join("\n");
  Object.assign(process.env, { HOME: cli.home, PI_CODING_AGENT_DIR: "" });
  const { verdict, reasons } = cli.json("check", command);
  assert.deepEqual({ verdict, reasons }, loadPolicy({ cwd: cli.cwd }).judge({ tool: "bash", input: { command } }));
});

test("a check of one program loads only its group of the catalog", () => {
  const { folder, caches } = checkout();
  const { home } = makeHome();
  spawnSync(SYSTEM_NODE, [path.join(folder, "dist/pi-permit.cjs"), "check", "sed p a.txt"], { env: { HOME: home } });
  const loaded = caches().map((name) => name.split(".")[0]);
  assert.deepEqual(loaded.sort(), ["catalog-sed", "check"]);
  const code = loaded.map((name) => fs.readFileSync(path.join(folder, `dist/${name}.bundle`), "utf8")).join();
  const held = PROGRAMS.map(({ names }) => names).filter((names) => code.includes(`names:"${names}"`));
  assert.deepEqual(held, ["sed gsed", "sd"]);
});

test("Pi takes the bundle until the source is edited", async () => {
  const { folder, caches } = checkout();
  const pi = await installPi(undefined, {}, folder);
  const refusal = async () => (await pi.print([bash("make")])).results[0];
  assert.match(await refusal(), /requires approval/);
  assert.match(caches().join(), /^gate\.bundle/);
  const file = path.join(folder, "src/messages/refusals.ts");
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("requires approval", "needs a nod"));
  assert.match(await refusal(), /needs a nod/);
});

test("cached code that is cut short is replaced", () => {
  const { folder, caches } = checkout();
  const { home } = makeHome();
  const status = () =>
    spawnSync(SYSTEM_NODE, [path.join(folder, "dist/pi-permit.cjs"), "check", "rm -rf ~"], { env: { HOME: home } })
      .status;
  assert.equal(status(), 1);
  const files = caches().map((name) => path.join(folder, "dist", name));
  for (const file of files) fs.truncateSync(file, 1000);
  assert.deepEqual([status(), status()], [1, 1]);
  assert.ok(files.length > 1 && files.every((file) => fs.statSync(file).size > 1000));
});
