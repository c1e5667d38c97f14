import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PACKAGE } from "./support/pi.mjs";

const run = (node, ...args) => execFileSync(node, args, { cwd: PACKAGE, encoding: "utf8" });

test("the built library works on the Node that runs npm, and exports little", () => {
  const program = `
    const library = await import("pi-permission-system");
    const cache = new library.SessionApprovalCache();
    cache.remember("a", "shell:git push --force origin main", "session");
    console.log(JSON.stringify([cache.allowed("a", "shell:git push -f other"), ...Object.keys(library)]));`;
  assert.deepEqual(
    JSON.parse(run(process.env.npm_node_execpath ?? process.execPath, "--input-type=module", "-e", program)),
    [
      true,
      "PERMISSIONS_DECISION_CHANNEL",
      "PERMISSIONS_READY_CHANNEL",
      "PERMISSIONS_UI_PROMPT_CHANNEL",
      "SessionApprovalCache",
      "getPermissionsService",
      "loadPolicy",
      "publishPermissionsService",
      "unpublishPermissionsService",
    ],
  );
});

test("the demo shows an allow, an ask and a deny", () => {
  assert.match(
    run(process.execPath, "scripts/demo.mjs"),
    /gets: main\.ts\n.*Allow this command\?.*gets: hello\n.*is not permitted/s,
  );
});
