// Runs inside the sandbox: takes command lines on standard input, runs each in a shell, and prints what each did.
import { spawnSync } from "node:child_process";
import fs from "node:fs";

if (process.pid !== 2 || fs.readFileSync("/proc/1/comm", "utf8") !== "bwrap\n")
  throw new Error("this must run inside the sandbox");

const { template, home, cwd, markers, commands, shell } = JSON.parse(fs.readFileSync(0, "utf8"));
const RAN = "/run/marks/ran";
// A file that was last read before it was last changed gets a new access time when it is read.
const [READ, CHANGED] = [1e9, 1e9 + 1000];

fs.mkdirSync("/run/marks/bin", { recursive: true });
fs.writeFileSync("/run/marks/bin/forbidden", `#!/bin/sh\n: > ${RAN}\n`, { mode: 0o755 });

/** All other processes of the sandbox are the command's. One that keeps forking would outrun a kill by its id. */
function endStragglers() {
  try {
    for (;;) process.kill(-1, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

function observe(command) {
  fs.rmSync(RAN, { force: true });
  fs.rmSync(home, { recursive: true, force: true });
  fs.cpSync(template, home, { recursive: true, verbatimSymlinks: true });
  for (const file of Object.values(markers)) fs.utimesSync(file, READ, CHANGED);
  // Every process inherits descriptor 9, so waiting for it to close waits for those in the background too.
  const stdio = [...Array(9).fill("ignore"), "pipe"];
  const env = { HOME: home, PATH: "/run/marks/bin:/usr/bin:/bin" };
  if (shell === "zsh") Object.assign(env, { TMPPREFIX: "/run/marks/zsh", LANG: "C.UTF-8" });
  spawnSync(shell, ["-c", command], { cwd, env, stdio, timeout: 1000, killSignal: "SIGKILL" });
  endStragglers();
  const touched = Object.entries(markers).filter(([, file]) => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.atimeMs !== READ * 1000 || stats.mtimeMs !== CHANGED * 1000;
  });
  return [...(fs.existsSync(RAN) ? ["program"] : []), ...touched.map(([name]) => name)];
}

console.log(JSON.stringify(commands.map(observe)));
