// Builds the library, the command and the gate into dist/. Pi's install from git has no compiler, skips this, and loads the source.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const compiler = "node_modules/typescript/bin/tsc";
const MODULE_URL = 'const moduleUrl = require("node:url").pathToFileURL(__filename).href;';
const SHARED = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  define: { "import.meta.url": "moduleUrl" },
};

/** What `Bundle` runs: one function, in ASCII. */
const bundleOf = (entry, name) => ({
  ...SHARED,
  entryPoints: [entry],
  outfile: `dist/${name}.bundle`,
  external: ["@earendil-works/*"],
  supported: { "dynamic-import": false },
  minifyWhitespace: !process.env.READABLE,
  lineLimit: 200,
  banner: { js: `(function (module, require, __filename) { "use strict"; ${MODULE_URL}` },
  footer: { js: "})" },
});

if (fs.existsSync(compiler) || !process.env.npm_config_omit?.includes("dev")) {
  const { buildSync } = await import("esbuild");
  fs.rmSync("dist", { recursive: true, force: true });
  execFileSync(process.execPath, [compiler, "--project", "tsconfig.build.json"], { stdio: "inherit" });
  buildSync(bundleOf("src/cli/main.ts", "cli"));
  buildSync(bundleOf("src/pi/attach.ts", "gate"));
  // The Node that runs npm may be too old to import TypeScript.
  const [{ text }] = buildSync({
    ...SHARED,
    entryPoints: ["src/fingerprint.ts"],
    format: "esm",
    write: false,
  }).outputFiles;
  const { fingerprintOf } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  fs.writeFileSync("dist/gate.fingerprint", fingerprintOf("src"));
  buildSync({
    ...SHARED,
    entryPoints: ["src/cli/start.ts"],
    outfile: "dist/pi-permit.cjs",
    banner: { js: MODULE_URL },
  });
}
