import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const roots = [];
process.on("exit", () => {
  for (const root of roots) fs.rmSync(root, { recursive: true, force: true });
});

/** A throw-away home folder with a project at `~/work/app`. It is not under /tmp, which rules treat specially. */
export function makeHome(files = {}) {
  const base = fs.existsSync("/var/tmp") ? "/var/tmp" : os.tmpdir();
  const root = fs.realpathSync(fs.mkdtempSync(path.join(base, "pi-permission-")));
  roots.push(root);
  const home = path.join(root, "user");
  const cwd = path.join(home, "work/app");
  const agentDir = path.join(home, ".pi/agent");
  for (const folder of [cwd, agentDir]) fs.mkdirSync(folder, { recursive: true });
  const resolve = (name) => (name.startsWith("~/") ? path.join(home, name.slice(2)) : path.resolve(cwd, name));

  /** Takes text, JSON or `{ symlink }` by name. A name that ends in `/` is a folder. */
  function write(entries) {
    for (const [name, content] of Object.entries(entries)) if (content !== undefined) writeOne(name, content);
  }

  function writeOne(name, content) {
    const file = resolve(name);
    fs.mkdirSync(name.endsWith("/") ? file : path.dirname(file), { recursive: true });
    if (name.endsWith("/")) return;
    if (content.symlink) fs.symlinkSync(content.symlink.replace(/^~(?=\/|$)/, home), file);
    else if (typeof content === "string" || Buffer.isBuffer(content)) fs.writeFileSync(file, content, { mode: 0o755 });
    else fs.writeFileSync(file, JSON.stringify(content, null, 2));
  }

  write(files);
  return { root, home, cwd, agentDir, resolve, write };
}

export const GLOBAL_CONFIG = "~/.pi/agent/extensions/pi-permission-system/config.json";
export const PROJECT_CONFIG = ".pi/extensions/pi-permission-system/config.json";
/** It exists only in the mount namespace of `own-etc.mjs`. */
export const OWN_ETC_MARKER = "/etc/made-for-a-test";
