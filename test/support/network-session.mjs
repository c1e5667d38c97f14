import fs from "node:fs";
import { trustedCertificate } from "./mock-hosts.mjs";
import { installPi } from "./pi.mjs";

export const RULES = {
  extends: "standard",
  sandbox: true,
  permission: { network: { "allowed.test": "allow", "denied.test": "deny", "*.corp.test": "deny" } },
};

export const forSession = ({ options }) => options.find((option) => option.endsWith("for this session"));

/** Real Pi over RPC, whose clients trust the mock hosts. `variables` may be a function of the home folder and the PATH. */
export async function openSession(t, config, files = {}, variables = {}) {
  const { cert, variablesFor } = trustedCertificate();
  const pi = await installPi(config, { "~/mock.crt": cert, ...files });
  const given = typeof variables === "function" ? variables({ home: pi.home, PATH: pi.env.PATH }) : variables;
  Object.assign(pi.env, variablesFor(pi.resolve("~/mock.crt")), given);
  const rpc = pi.rpc();
  t.after(() => rpc.close());
  return { pi, rpc };
}

/** The entries of the review log. */
export function linesOf(pi) {
  const folder = pi.resolve("~/.pi/agent/extensions/pi-permission-system/logs");
  const file = fs.readdirSync(folder).find((name) => name.includes("review"));
  return fs.readFileSync(`${folder}/${file}`, "utf8").trim().split("\n").map(JSON.parse);
}
