// Importing this starts the test file again in a network namespace of its own, where no address leads anywhere else.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { whyNoSandbox } from "../bash/sandbox.mjs";

/** These are put on the loopback interface. The first is reserved for documentation, and so passes for a public one. */
export const ADDRESSES = { public: "198.51.100.7", private: "10.9.8.7", linkLocal: "169.254.7.7" };

const HOSTS = `127.0.0.1 localhost rebound.test
${ADDRESSES.public} allowed.test denied.test new.test other.test registry.test files.test git.test proxy.test a.corp.test
${ADDRESSES.private} private.test
${ADDRESSES.linkLocal} link-local.test
`;

const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
const isMissing = (name) => !PATH.split(":").some((folder) => fs.existsSync(path.join(folder, name)));
const missing = ["curl", "ip", "nsenter", "openssl", "python3", "setpriv"].find(isMissing);

export const NEEDS_OWN_NETWORK = { skip: whyNoSandbox() ?? (missing && `${missing} is not installed`) };

if (!process.env.IN_OWN_NETWORK && !NEEDS_OWN_NETWORK.skip) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hosts-"));
  fs.writeFileSync(path.join(folder, "hosts"), HOSTS);
  const steps = Object.values(ADDRESSES).map((address) => `ip address add ${address}/32 dev lo`);
  const script = [...steps, 'exec setpriv --inh-caps -all --ambient-caps -all "$@"'].join(" && ");
  const options = "--unshare-user --unshare-net --cap-add ALL --die-with-parent --dev-bind / /".split(" ");
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status } = spawnSync(
    "bwrap",
    [...options, "--ro-bind", path.join(folder, "hosts"), "/etc/hosts", "sh", "-c", script, "sh", ...self],
    { stdio: "inherit", env: { ...process.env, PATH, IN_OWN_NETWORK: "1" } },
  );
  fs.rmSync(folder, { recursive: true });
  process.exit(status ?? 1);
}
