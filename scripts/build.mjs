// Builds the library, the command and the gate into dist/. Pi's install from git has no compiler, and loads the source.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const compiler = "node_modules/typescript/bin/tsc";
if (fs.existsSync(compiler) || !process.env.npm_config_omit?.includes("dev")) {
  const { buildBundles } = await import("./bundles.mjs");
  fs.rmSync("dist", { recursive: true, force: true });
  execFileSync(process.execPath, [compiler, "--project", "tsconfig.build.json"], { stdio: "inherit" });
  await buildBundles();
}
