// Runs inside the sandbox: for each command, tells whether its program is installed and what it changed on disk.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const { cwd, env, watched, commands } = JSON.parse(fs.readFileSync(0, "utf8"));
const run = (command) =>
  spawnSync("/bin/bash", ["-c", command], { cwd, env, stdio: "ignore", timeout: 3000, killSignal: "SIGKILL" });

function snapshot() {
  const files = watched.flatMap((root) =>
    fs.readdirSync(root, { recursive: true }).map((name) => path.join(root, name)),
  );
  return new Map(
    files.map((file) => {
      const stats = fs.lstatSync(file, { bigint: true });
      return [file, `${stats.mode} ${stats.isDirectory() ? "" : `${stats.ino} ${stats.size} ${stats.ctimeNs}`}`];
    }),
  );
}

// Files of this very second would make git refresh its index.
run(`git init -qb main . && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a &&
  git ls-files -z | xargs -0 touch -d 2020-01-01 && git update-index --really-refresh`);

const results = commands.map(({ command, program }) => {
  if (run(`command -v '${program}'`).status !== 0) return { command, installed: false, changed: [] };
  const before = snapshot();
  run(command);
  const after = snapshot();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (file) => before.get(file) !== after.get(file),
  );
  return { command, installed: true, changed };
});
console.log(JSON.stringify(results));
