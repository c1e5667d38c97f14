// Importing this starts the test file again in a mount namespace whose /etc is its own, so that it can write there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { whyNoSandbox } from "../bash/sandbox.mjs";
import { OWN_ETC_MARKER } from "./folders.mjs";

export const ADMIN_CONFIG = "/etc/pi-permission-system/config.json";
export const NEEDS_OWN_ETC = { skip: whyNoSandbox() };

const ADMIN_FOLDERS = ["pi-permission-system", "claude-code", "codex", "gemini-cli"].map((name) => `/etc/${name}`);

if (!NEEDS_OWN_ETC.skip && !fs.existsSync(OWN_ETC_MARKER)) {
  const entries = fs.readdirSync("/etc").map((name) => `/etc/${name}`);
  const kept = entries
    .filter((entry) => !ADMIN_FOLDERS.includes(entry))
    .flatMap((entry) =>
      fs.lstatSync(entry).isSymbolicLink() ? ["--symlink", fs.readlinkSync(entry), entry] : ["--ro-bind", entry, entry],
    );
  const options = "--unshare-user --uid 0 --gid 0 --cap-add ALL --die-with-parent --dev-bind / / --tmpfs /etc".split(
    " ",
  );
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status } = spawnSync("bwrap", [...options, ...kept, "--dir", OWN_ETC_MARKER, ...self], { stdio: "inherit" });
  process.exit(status ?? 1);
}

/** Replaces all of the administrator's files. It takes text or JSON by path. */
export function setAdminFiles(files) {
  assert.ok(fs.existsSync(OWN_ETC_MARKER), "this would write to the real /etc");
  for (const folder of ADMIN_FOLDERS) fs.rmSync(folder, { recursive: true, force: true });
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o755 });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2), { mode: 0o644 });
  }
}
