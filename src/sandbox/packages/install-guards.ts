// Keeps npm and pnpm from beginning an install that cannot finish in the sandbox.
import fs from "node:fs";
import path from "node:path";
import { fileNameFor } from "../../text/digest.ts";
import { shellQuote } from "../../text/quoting.ts";
import type { Plan } from "../plan/plan.ts";
import { stored } from "./settings.ts";

/** These empty `node_modules` first, and find out afterwards that they cannot reach the registry. */
const HARMFUL_INSTALLS = {
  npm: "ci|clean-install|ic|install-clean|isntall-clean|install-ci-test|cit|sit|clean-install-test",
  pnpm: "install|i|ci|clean-install|install-test|it|add|update|up|upgrade|remove|rm|uninstall|un|dedupe|prune|fetch",
};

/** In pnpm 10, the project's settings override its variable, but not this. */
const PNPM_OPTION = "--config.verify-deps-before-run=warn";

type Guarded = keyof typeof HARMFUL_INSTALLS;

/** Asks the proxy for the registry in its argument, which may ask the user. It fails only if that is refused. */
const ASK_PROXY = `const { hostname, port, protocol } = new URL(process.argv[1]);
const path = hostname + ":" + (port || (protocol === "http:" ? 80 : 443));
require("node:http").request(process.env.http_proxy, { method: "CONNECT", path, agent: false })
  .on("connect", ({ statusCode }) => process.exit(statusCode === 403 ? 3 : 0)).on("error", () => {}).end();`;

/** The sandbox's notes recognise a refusal by these words. */
export const INSTALL_REFUSED = "was not started, because an install cannot finish in the sandbox";

/**
 * A folder for the front of the `PATH`. The gate sees an install in a command line, but not one that a script or a
 * Makefile starts. So before one in the project, these scripts make sure that the registry can be reached.
 */
export function installGuards(
  { dataFolder, git }: Plan,
  inherited: NodeJS.ProcessEnv,
  mayInstall: (name: Guarded) => boolean,
  pnpmStore: string | undefined,
): string | undefined {
  const folders = (inherited.PATH ?? "").split(":");
  const options = { npm: [], pnpm: [PNPM_OPTION, ...(pnpmStore ? [`--config.store-dir=${pnpmStore}`] : [])] };
  const scripts = (["npm", "pnpm"] as const)
    .filter((name) => folders.some((folder) => fs.existsSync(path.join(folder, name))))
    .map((name) => ({ name, text: guardScript(name, git.top, mayInstall(name), options[name]) }));
  const guards = path.join(dataFolder, "guards", fileNameFor(JSON.stringify(scripts)));
  for (const { name, text } of scripts) stored(path.join(guards, name), text, 0o500);
  return scripts.length && !guards.includes(":") ? guards : undefined;
}

const guardScript = (
  name: Guarded,
  project: string,
  mayInstall: boolean,
  options: readonly string[],
): string => `#!/bin/sh
project=${shellQuote(project)} real= isPast= isValue=
IFS=:
set -f
for folder in $PATH; do
  [ "$isPast" ] && [ -x "$folder/${name}" ] && real=$folder/${name} && break
  [ "$folder" = "\${0%/*}" ] && isPast=1
done
[ "$real" ] || { echo "${name}: not found" >&2; exit 127; }
canFinish() {
  ${mayInstall ? "" : "return 1"}
  for one; do case $one in --offline|--registry*) return ;; esac; done
  NODE_USE_ENV_PROXY= ${shellQuote(process.execPath)} -e ${shellQuote(ASK_PROXY)} "$("$real" config get registry)" 2>/dev/null
  [ $? != 3 ]
}
case $(pwd -P)/ in "$project"/*)
  for word; do
    [ "$isValue" ] && isValue= && continue
    case $word in
      -C|--prefix|--dir|-F|--filter|--loglevel|--reporter|--registry|--cache${name === "npm" ? "|-w|--workspace" : ""}) isValue=1 ;;
      -*) ;;
      ${HARMFUL_INSTALLS[name]}) canFinish "$@" && break; echo "${name} $word ${INSTALL_REFUSED}" >&2; exit 1 ;;
      *) break ;;
    esac
  done
esac
exec "$real" ${options.map(shellQuote).join(" ")} "$@"
`;
