// Builds the library into dist/. Pi loads the source, so its install, which has no compiler, skips this.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const compiler = "node_modules/typescript/bin/tsc";
if (fs.existsSync(compiler) || !process.env.npm_config_omit?.includes("dev")) {
  fs.rmSync("dist", { recursive: true, force: true });
  execFileSync(process.execPath, [compiler, "--project", "tsconfig.build.json"], { stdio: "inherit" });
}
