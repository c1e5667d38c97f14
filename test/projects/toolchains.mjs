import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** Outside `/tmp` and the checkout, so that the sandbox treats them as it does a user's toolchains. */
const FOLDER = process.env.PROJECT_TOOLCHAINS ?? "/var/tmp/pi-permit-toolchains";

const FROM_NPM = {
  npm: { pnpm: "12.31.0", yarn: "1.22.22", bun: "1.5.0", tsx: "4.23.16" },
  berry: { "@yarnpkg/cli-dist": "4.19.0" },
};
const FROM_CONDA_FORGE = { conda: ["python=3.14", "pytest", "go-nocgo", "rust"], uv: ["uv"] };

/** Installs what is missing, and returns the folder of each set's programs. It needs npm and micromamba. */
function installToolchains() {
  const run = (program, args, cwd) => execFileSync(program, args, { cwd, stdio: ["ignore", "ignore", "inherit"] });
  const folders = {};
  for (const [name, dependencies] of Object.entries(FROM_NPM)) {
    const cwd = path.join(FOLDER, name);
    folders[name] = path.join(cwd, "node_modules/.bin");
    if (fs.existsSync(folders[name])) continue;
    fs.mkdirSync(cwd, { recursive: true });
    const allowScripts = { bun: true, pnpm: true, esbuild: true, yarn: false };
    fs.writeFileSync(path.join(cwd, "package.json"), JSON.stringify({ dependencies, allowScripts }));
    run("npm", ["install"], cwd);
  }
  for (const [name, packages] of Object.entries(FROM_CONDA_FORGE)) {
    folders[name] = path.join(FOLDER, name, "bin");
    if (!fs.existsSync(folders[name]))
      run("micromamba", ["create", "-y", "-q", "-p", path.join(FOLDER, name), "-c", "conda-forge", ...packages]);
  }
  return folders;
}

const TOOLS = installToolchains();

/** `first` is the set whose programs win, as Yarn 4 must over Yarn 1. */
export const pathWith = (first) =>
  [TOOLS[first], TOOLS.npm, path.dirname(process.execPath), TOOLS.conda, "/usr/local/bin:/usr/bin:/bin"]
    .filter(Boolean)
    .join(":");
