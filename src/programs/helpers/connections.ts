// Functions for the `connects` field of an entry.
import type { NetworkUse, PackageManager } from "../../effects/effect.ts";
import { startsUnknown } from "../../effects/placeholders.ts";
import {
  destinationsOfUrl,
  isLocalhost,
  normaliseHost,
  portIn,
  schemeOf,
  UNKNOWN_HOST,
  urlArguments,
} from "../../network/hosts.ts";
import type { Arguments } from "../arguments.ts";
import type { ParsedCall, Surroundings } from "../matching/hints.ts";

/** Only these go through an HTTP proxy. */
const isWebUrl = (url: string): boolean => /^(?:https?|wss?|file)$/.test(schemeOf(url));

/** The proxies that the line itself chooses for a program. */
export function proxiesIn({ environment }: Surroundings): string[] {
  return environment.flatMap((variable) => /^(?:https?|all)_proxy=(.+)/is.exec(variable)?.[1] ?? []);
}

interface WebClient {
  urls(args: Arguments): readonly string[];
  /** The other addresses that its options send it to, such as a proxy. */
  detours?(args: Arguments): readonly string[];
  /** The options with which it takes more addresses from somewhere else. */
  readonly unseen?: string;
  /** The options with which it needs the user's credentials or a connection of its own. */
  readonly direct?: string;
}

/** For a program such as curl. A detour that is not known is most likely the sandbox's own proxy. */
export const webClient =
  ({ urls, detours, unseen, direct }: WebClient) =>
  ({ args }: ParsedCall, surroundings: Surroundings): NetworkUse => {
    const others = [...(detours?.(args) ?? []), ...proxiesIn(surroundings)].filter(Boolean);
    const hasUnseen = (unseen && args.has(unseen)) || args.hasUnknownWords;
    return {
      destinations: [...urls(args), ...others]
        .flatMap((url) => destinationsOfUrl(url))
        .concat(hasUnseen ? UNKNOWN_HOST : []),
      proxied: urls(args).every(isWebUrl) && others.every(startsUnknown) && !(direct && args.has(direct)),
    };
  };

/** A socket of its own knows no proxy. So from the sandbox it only reaches `localhost`. */
export function plainSocket(written: string, port: string | undefined): NetworkUse {
  const host = normaliseHost(written);
  return { destinations: [{ host, port: portIn(port) }], proxied: isLocalhost(host) };
}

interface Installer {
  /** The subcommands that only download, each by its first words. By default, all do. */
  readonly fetching?: string;
  /** The options with which it installs outside the project. */
  readonly global?: string;
}

const OTHER_REGISTRY = "--registry -i --index-url --default-index --no-index --offline --git";

/** For a package manager. Its other subcommands, such as `publish`, need credentials or install outside the project. */
export const installer =
  (manager: PackageManager, { fetching, global }: Installer = {}) =>
  ({ args, subcommands }: ParsedCall, { environment }: Surroundings): NetworkUse => {
    const inVariables = urlArguments(
      environment.filter((variable) => /^\w*(?:registry|index|goproxy)\w*=/i.test(variable)),
    );
    const urls = [...urlArguments(args.words), ...inVariables];
    const task = `${subcommands.join(" ")} `;
    const isGlobal = (global && args.has(global)) || args.value("--location") === "global";
    const onlyFetches = fetching?.split(", ").some((start) => task.startsWith(`${start} `)) ?? true;
    return {
      destinations: urls.flatMap((url) => destinationsOfUrl(url)),
      // Go names a module by the host that it comes from.
      possibleHosts: manager === "go" ? args.operands : undefined,
      manager,
      usesMainRegistry: !args.has(OTHER_REGISTRY) && !inVariables.length,
      proxied: onlyFetches && !isGlobal && urls.every(isWebUrl),
    };
  };
