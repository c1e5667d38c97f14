import type { Destination } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { normaliseHost, parseAuthority, portIn } from "../../network/hosts.ts";
import type { Surroundings } from "../matching/hints.ts";

const SSH_PORT = 22;

type Setting = readonly [key: string, value: string];

const parseSetting = (line: string): Setting => {
  const [, key = "", value = ""] = /^[\s"]*(\w+)[\s="]+([^"]*)/.exec(line) ?? [];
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

/** Where ssh connects for a destination. `options` are the values of `-o`, which come before the user's settings. */
export function sshDestinations(
  given: Destination,
  { paths, texts }: Surroundings,
  options: readonly string[] = [],
): Destination[] {
  const inFile = texts(`${paths.home}/.ssh/config`).flatMap((text) => settingsFor(given.host, text));
  const settings = [...options.map(parseSetting), ...inFile];
  const first = (wanted: string): string | undefined => settings.find(([key]) => key === wanted)?.[1];
  const name = first("hostname")?.replaceAll("%h", given.host);
  const written = first("port") ?? `${SSH_PORT}`;
  const port = given.port ?? (isKnown(written) ? portIn(written) : undefined);
  const jumps = (first("proxyjump") ?? "none").split(",").filter((jump) => jump !== "none");
  return [
    name ? { host: normaliseHost(name), port, alias: given.host } : { host: given.host, port },
    ...jumps.map((jump) => parseAuthority(jump.replace(/^ssh:\/\//, ""), SSH_PORT)),
  ];
}
