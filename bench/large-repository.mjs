import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { GLOBAL_CONFIG, makeHome } from "../test/support/folders.mjs";
import { startSession } from "./pi-session.mjs";
import { inTurn, median, timed } from "./statistics.mjs";

const [PACKAGES, MODULES, FOLDERS, FILES] = [20, 50, 19, 10];
const SEARCHES = ["grep -r KEY .", "rg --hidden KEY", "git add -A"];
const count = (length) => Array.from({ length }, (_, index) => index);

/** 200,000 tracked files of one line in 20,000 folders, under 100 ignore lines. */
function makeRepository() {
  const ignored = count(50).flatMap((index) => [`*.tmp${index}`, `/build${index}/`]);
  const config = { extends: "standard", permission: { path: { "*.env": "deny" } } };
  const folders = makeHome({ [GLOBAL_CONFIG]: config, ".gitignore": ignored.join("\n") });
  const modules = count(PACKAGES).flatMap((one) => count(MODULES).map((other) => `p${one}/m${other}`));
  const all = modules.flatMap((module) => [module, ...count(FOLDERS).map((index) => `${module}/d${index}`)]);
  for (const [index, folder] of all.entries()) {
    fs.mkdirSync(folders.resolve(folder), { recursive: true });
    for (const file of count(FILES))
      fs.writeFileSync(folders.resolve(`${folder}/f${index}-${file}.ts`), "export {};\n");
  }
  execFileSync("sh", ["-c", "git init -q && git add -A"], { cwd: folders.cwd });
  return folders;
}

/** The time of each search's verdict, without and with a denied file in the last folder, and that of `grep -r`. */
export async function large({ extension }) {
  const folders = makeRepository();
  const session = await startSession(extension, folders);
  const judged = (command, expected) => async () => {
    const { verdict, ms } = await session.judge(command);
    if (verdict !== expected) throw new Error(`${command}: ${verdict}`);
    return ms;
  };
  const grep = timed(() => spawnSync("grep", ["-r", "KEY", "."], { cwd: folders.cwd }));
  const measure = async (expected) =>
    (await inTurn(5, [grep, ...SEARCHES.map((command) => judged(command, expected))])).map(median);
  const [real, ...allowed] = await measure("allow");
  folders.write({ "p9/m9/d9/.env": "KEY=1\n" });
  const [, ...denied] = await measure("deny");
  return {
    real,
    searches: SEARCHES.map((command, index) => ({ command, allow: allowed[index], deny: denied[index] })),
  };
}
