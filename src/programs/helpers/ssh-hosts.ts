import type { Destination } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import {
  destinationsOfUrl,
  normaliseHost,
  parseAuthority,
  portIn,
  schemeOf,
  UNKNOWN_HOST,
} from "../../network/hosts.ts";
import type { Surroundings } from "../matching/hints.ts";
import { endpointOf } from "./network.ts";
import { isUrl } from "./roles.ts";

const SSH_PORT = "22";
const MAX_JUMPS = 4;
const MAX_JUMP_DEPTH = 3;

type Setting = readonly [key: string, value: string];

const parseSetting = (line: string): Setting => {
  const [, key = "", value = ""] = /^[\s"]*(\w+)[\s="]+([^"#]*)/.exec(line) ?? [];
  return [key.toLowerCase(), value.trim()];
};

/** The settings of the `Host` blocks that name this very host. Wildcards, `Match` and `Include` are not followed. */
function settingsFor(host: string, text: string): Setting[] {
  let applies = false;
  return text.split("\n").flatMap((line) => {
    const [key, value] = parseSetting(line);
    if (key === "host" || key === "match") applies = key === "host" && value.toLowerCase().split(/\s+/).includes(host);
    return applies ? [[key, value] as const] : [];
  });
}

/**
 * Where ssh connects for a destination. `options` are the values of `-o`, which come before the settings in `file`. A
 * host that it jumps through is looked up in that file too.
 */
export function sshDestinations(
  given: Destination,
  { paths, texts }: Surroundings,
  options: readonly string[] = [],
  file = `${paths.home}/.ssh/config`,
): Destination[] {
  const config = texts(file);
  const resolve = ({ host, port }: Destination, own: readonly Setting[], depth: number): Destination[] => {
    const settings = [...own, ...config.flatMap((text) => settingsFor(host, text))];
    const first = (wanted: string): string | undefined => settings.find(([key]) => key === wanted)?.[1];
    const name = first("hostname")?.replaceAll("%h", host);
    const target = {
      host: name ? normaliseHost(name) : host,
      port: port ?? portIn(first("port") ?? SSH_PORT),
      alias: host,
    };
    const jumps = (first("proxyjump") ?? "none").split(",").filter((jump) => jump !== "none");
    const next = (jump: string): Destination[] =>
      depth < MAX_JUMP_DEPTH ? resolve(parseAuthority(jump.replace(/^ssh:\/\//, "")), [], depth + 1) : [UNKNOWN_HOST];
    return [target, ...jumps.slice(0, MAX_JUMPS).flatMap(next), ...(jumps.length > MAX_JUMPS ? [UNKNOWN_HOST] : [])];
  };
  return [...resolve(given, options.map(parseSetting), 0), ...(config.every(isKnown) ? [] : [UNKNOWN_HOST])];
}

/** For a URL, or for git's `user@host:path` and `[host:port]:path`. A local path has none. */
export function destinationsOfRemote(address: string, surroundings: Surroundings): Destination[] {
  const url = address.replace(/^https?::/, "");
  if (isUrl(url) && schemeOf(url) !== "ssh") return destinationsOfUrl(url);
  const { remote, path } = endpointOf(url);
  if (!remote && isKnown(url.split("/", 1)[0] ?? "")) return [];
  const authority = url.slice(0, remote ? url.length - path.length : undefined).replace(/^[\w+]+:\/\/|:$/g, "");
  return sshDestinations(parseAuthority(authority.replace(/\[([^:\]]*:\d+)\]$/, "$1")), surroundings);
}
