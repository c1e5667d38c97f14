// The hosts that a call names, as effects. They are only worked out where a rule or the sandbox needs them.
import { argumentsOf, FILE_TOOLS, type ToolCall } from "../calls/tool-call.ts";
import { destinationsInInput } from "../calls/url-arguments.ts";
import type { Cause, Destination, Effect, NetworkAccess, Run } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import { isLocalhost, isLoopback, isOwnAddress, UNKNOWN_HOST } from "../network/hosts.ts";
import { possibleHostsIn } from "../network/possible-hosts.ts";
import { usersNetworkRules } from "../policy/surfaces/network.ts";
import { once } from "../util/memoise.ts";
import type { EvaluationContext } from "./context.ts";

/** Of one command or tool. The rest count as one unknown host. */
const MAX_HOSTS = 100;

type Named = Destination & Pick<NetworkAccess, "cause" | "by">;

export function networkAccess(
  named: Named & { address?: string },
  confined: boolean,
  context: EvaluationContext,
): NetworkAccess {
  const isRegistry = once(() => named.by === "install" || context.registries.includes(named));
  const { host, address = host } = named;
  const isMachine = once(() => isLoopback(address) || isOwnAddress(address));
  return { ...named, kind: "network", confined, isMachine, isRegistry };
}

export function networkEffects(
  call: ToolCall | undefined,
  { effects, command }: { readonly effects: readonly Effect[]; readonly command?: string },
  confined: boolean,
  context: EvaluationContext,
): NetworkAccess[] {
  if (!call || (!confined && !context.policy.ruleSets.some((ruleSet) => usersNetworkRules(ruleSet).length))) return [];
  const considered = effects.filter(({ cause: { indirect } }) => !indirect || !(confined || indirect.remote));
  const named = command === undefined ? namedByTool(call) : considered.flatMap((effect) => namedBy(effect, context));
  const machinesPorts = once(() => new Set(context.sandbox?.machinesPorts()));
  const all = confined
    ? named.filter((one) => isAskedBeforehand(one, machinesPorts))
    : [...named, ...guesses(considered, context)];
  // In a script on disk, unknown addresses are too common to ask about.
  return all
    .filter(({ host, cause }) => isKnown(host) || cause.indirect?.source !== "script")
    .map((one) => networkAccess(one, confined, context));
}

function namedByTool(call: ToolCall): Named[] {
  const { name } = call;
  const destinations = FILE_TOOLS.has(name) ? [] : argumentsOf(call).flatMap((one) => destinationsInInput(name, one));
  return withCause(destinations, { text: name }, "name");
}

function withCause(destinations: readonly Destination[], cause: Cause, by: Named["by"]): Named[] {
  const distinct = new Map(destinations.map((one) => [`${one.port} ${one.host}`, one]));
  const all = [...distinct.values()];
  return (all.length > MAX_HOSTS ? [...all.slice(0, MAX_HOSTS), UNKNOWN_HOST] : all).map((destination) => ({
    ...destination,
    cause,
    by,
  }));
}

function namedBy(effect: Effect, { registries }: EvaluationContext): Named[] {
  const { cause } = effect;
  if (effect.kind === "unknown") return cause.indirect ? [] : withCause([UNKNOWN_HOST], cause, "guess");
  const use = "network" in effect ? effect.network?.() : undefined;
  if (!use) return [];
  return [
    ...withCause(use.destinations, cause, "name"),
    ...withCause(use.manager && use.usesMainRegistry ? registries.mainOf(use.manager) : [], cause, "install"),
  ];
}

/** Each word is read once, because many commands share their variables. The line itself comes before its scripts. */
function guesses(effects: readonly Effect[], { paths }: EvaluationContext): Named[] {
  const runs = new Map<string, Run>();
  for (const run of effects.filter((one) => one.kind === "run")) {
    const words = run.network?.().possibleHosts;
    for (const word of words ? [...words, ...run.environment] : [])
      if (!runs.has(word) || !run.cause.indirect) runs.set(word, run);
  }
  return [...runs].flatMap(([word, { cause, folder }]) => {
    const isFile = (name: string): boolean => paths.fileOrFolder(paths.absolute(name, folder)) === "file";
    return withCause(possibleHostsIn(word, isFile), cause, "guess");
  });
}

/** The proxy judges the others. `localhost` is the sandbox itself, unless the machine has that port. */
function isAskedBeforehand({ host, port, by }: Named, machinesPorts: () => ReadonlySet<number>): boolean {
  if (by === "guess" || !isKnown(host) || port === undefined) return false;
  return !isLocalhost(host) || machinesPorts().has(port);
}
