// `npm run test:projects`: the same work in real Pi, with the sandbox and without it, must give the same results.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { bash, installPi } from "../support/pi.mjs";
import { PROJECTS, USER_FILES } from "./projects.mjs";
import { pathWith } from "./toolchains.mjs";

const NOBODY = 65534;
const USERS = process.getuid() === 0 ? { root: undefined, "an ordinary user": NOBODY } : { "the user": undefined };
const OFF = { extends: "open", sandbox: false, yoloMode: true };
const ON = { extends: "standard", sandbox: true };

/** Caches that hold times or absolute paths, so only their names are compared. */
const VARIES = /__pycache__|\.pytest_cache|\.venv|node_modules\/\.|\.yarn\/install-state|\.pnp\./;
/** Git's own files, and Cargo's, whose names depend on the project's path. */
const SKIPPED = /^\.git(?:\/|$)|^target\/.*\//;

function filesIn(top) {
  const entries = fs.readdirSync(top, { recursive: true, withFileTypes: true }).map((entry) => {
    const file = path.join(entry.parentPath, entry.name);
    const name = path.relative(top, file);
    const isCompared = entry.isFile() && !VARIES.test(name) && !name.startsWith("target/");
    return [name, isCompared ? createHash("sha256").update(fs.readFileSync(file)).digest("hex") : ""];
  });
  return Object.fromEntries(entries.filter(([name]) => !SKIPPED.test(name)));
}

async function open({ files, setUp = "true", afterCommit = "true", folder = ".", tools }, config, uid) {
  const variables = { PATH: pathWith(tools), NPM_TOKEN: "secret" };
  const pi = await installPi(config, { ...USER_FILES, ...files }, undefined, variables);
  if (uid) pi.handTo(uid);
  const sh = (script, cwd = pi.cwd) =>
    execFileSync("sh", ["-c", script], { cwd, env: pi.env, uid, gid: uid, encoding: "utf8", stdio: "pipe" });
  sh(`git init -q && ${setUp} && git add -A && git commit -qnm start && ${afterCommit}`);
  const cwd = pi.resolve(folder);
  pi.startIn(cwd);
  return { ...pi, sh: (script) => sh(script, cwd) };
}

async function work(pi, commands) {
  const rpc = pi.rpc();
  const results = await rpc.play(...commands.map(bash));
  const { status } = rpc;
  await rpc.close();
  assert.deepEqual([rpc.dialogs.map(({ title }) => title), rpc.notices], [[], []]);
  const exitCodes = results.map((result) => Number(/exited with code (\d+)$/.exec(result)?.[1] ?? 0));
  const files = filesIn(pi.sh("git rev-parse --show-toplevel").trim());
  return { results, status, outcome: { exitCodes, files, history: pi.sh("git log --format=%s --name-status") } };
}

const logOf = (pi) =>
  fs.readFileSync(
    pi.resolve(GLOBAL_CONFIG.replace("config.json", "logs/pi-permission-system-permission-review.jsonl")),
    "utf8",
  );

for (const [user, uid] of Object.entries(USERS)) {
  for (const [name, project] of Object.entries(PROJECTS))
    test(`${name}, as ${user}`, async () => {
      const off = await work(await open(project, OFF, uid), project.work);
      const pi = await open(project, ON, uid);
      const on = await work(pi, project.work);
      const said = on.results.join("\n");
      assert.deepEqual(on.outcome, off.outcome, `${said}\n${JSON.stringify([on.outcome, off.outcome])}`);
      const failed = project.work.filter((_, index) => on.outcome.exitCodes[index]);
      assert.deepEqual(
        failed,
        project.work.filter((command) => command.includes("none")),
        said,
      );
      assert.equal(on.status, "sandbox");
      assert.doesNotMatch(said + logOf(pi), /secret|outsideSandbox|In the sandbox,|background processes/);
    });

  // Outside the sandbox, pnpm would install first. So these have nothing to be compared with.
  for (const name of ["npm", "pnpm", "yarn 1", "yarn 4", "bun"])
    test(`${name} with a stale lockfile leaves the installed packages alone, as ${user}`, async () => {
      const pi = await open(PROJECTS[name], { ...ON, permission: { network: "deny" } }, uid);
      const [manager] = name.split(" ");
      const manifest = JSON.parse(fs.readFileSync(pi.resolve("package.json"), "utf8"));
      const stale = { ...manifest, dependencies: { ...manifest.dependencies, missing: "1.0.0" } };
      const installs = [`${manager} install`, `${manager} install --force`, "npm ci"];
      pi.write({
        "package.json": stale,
        Makefile: installs.map((one, index) => `t${index}:\n\tCI=true ${one}\n`).join(""),
      });
      const installed = () => Object.keys(filesIn(pi.cwd)).filter((file) => /^node_modules|^\.pnp/.test(file));
      const before = installed();
      const { outcome } = await work(pi, [...installs.map((_, index) => `make t${index}`), `${manager} run build`]);
      assert.deepEqual(outcome.exitCodes.slice(0, 3), [2, 2, 2]);
      assert.deepEqual(installed(), before);
      // Yarn 4 runs no script with a stale lockfile.
      if (name !== "yarn 4") assert.equal(outcome.exitCodes[3], 0);
    });
}
