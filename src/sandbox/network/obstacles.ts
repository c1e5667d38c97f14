// What keeps a line that uses the network from working in the sandbox, although its words alone would let it.
import path from "node:path";
import type { PackageManager, Run } from "../../effects/effect.ts";
import type { ConfinedLine, Obstacle } from "../../engine/confined-line.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { privateRegistryOf } from "../../network/private-registries.ts";
import { findOnPath } from "../../paths/native.ts";
import { clip } from "../../text/display.ts";
import { mentions } from "../../text/mentions.ts";
import { isCredential } from "../environment.ts";
import { hasUsersProxy } from "./users-proxy.ts";

export function networkObstacleIn(line: ConfinedLine, context: EvaluationContext): Obstacle | undefined {
  const runs = line.effects.filter((one): one is Run => one.kind === "run" && !one.cause.indirect);
  const using = runs.filter(({ traits }) => traits.has("network"));
  if (!using.length) return undefined;
  const variables = context.paths.variables ?? {};
  const credential = Object.keys(variables).find(
    (name) => !/_proxy$/i.test(name) && isCredential(name, variables[name]) && mentions(line.command, name),
  );
  if (credential) return { why: `it uses the network with the credential ${credential}` };
  const managers = new Set(using.flatMap((run) => run.network?.().manager ?? []));
  const [why] = [...managers].flatMap((manager) => whyManagerCannotWork(manager, line, context) ?? []);
  if (why) return { why };
  const install = using.find(installsIntoPython);
  return install && !hasProjectPython(line, runs, context)
    ? { why: `'${clip(install.cause.text, 80)}' uses the network, and installs outside the project` }
    : undefined;
}

function whyManagerCannotWork(
  manager: PackageManager,
  line: ConfinedLine,
  context: EvaluationContext,
): string | undefined {
  const { registries, paths } = context;
  const host = privateRegistryOf(manager, line.command, registries, paths);
  if (host) return `${manager} uses the network with the user's credentials for ${host}`;
  const hasOwnProxy = registries
    .settingsOf(manager)
    .some(({ key, value }) => /(?<!no-?|go)proxy$/.test(key) && value.includes(":"));
  return hasOwnProxy && !hasUsersProxy(paths.variables ?? {})
    ? `${manager} uses the network through a proxy that HTTPS_PROXY does not name`
    : undefined;
}

const installsIntoPython = ({ network, words }: Run): boolean =>
  network?.().manager === "pip" &&
  words.includes("install") &&
  !words.some((word) => /^(?:-t|--(?:target|prefix|root|python|dry-run))/.test(word));

/** Whether the line may well use a virtual environment that it can write. */
function hasProjectPython({ command }: ConfinedLine, runs: readonly Run[], { paths }: EvaluationContext): boolean {
  // A virtual environment's `python` is a link to the machine's, so only its folder tells.
  const isWritable = (program: string | undefined): boolean =>
    program?.includes("/") === true &&
    [paths.realCwd, "/tmp"].some((top) => paths.contains(top, paths.real(paths.absolute(path.dirname(program)))));
  return (
    /\bactivate\b|\bPATH=|\b(?:uv|poetry|pdm|pipenv|hatch) run\b/.test(command) ||
    runs.some(({ words, typedForms }) => isWritable(words[0]) || isWritable(typedForms[0]?.split(" ", 1)[0])) ||
    isWritable(findOnPath("pip"))
  );
}
