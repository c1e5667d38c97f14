// One spelling for each host, so that letter case, a final dot or a number in hexadecimal change nothing.
import os from "node:os";
import type { Destination } from "../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { ignoreErrors } from "../paths/disk.ts";

export const UNKNOWN_HOST: Destination = { host: UNKNOWN_TEXT };

/** The names under which a program reaches its own machine. */
const LOCAL_NAMES = ["localhost", "127.0.0.1", "::1", "0.0.0.0", "::"];

const PORTS = new Map(
  Object.entries({
    ...{ http: 80, ws: 80, https: 443, wss: 443, ssh: 22, sftp: 22, scp: 22, ftp: 21, git: 9418, rsync: 873 },
    ...{ postgres: 5432, postgresql: 5432, mysql: 3306, redis: 6379, rediss: 6379, mongodb: 27017 },
  }),
);

const withoutFinalDots = (host: string): string => host.replace(/(?<!\.)\.+$/, "");

/** An IPv6 address comes back without brackets, and one that holds an IPv4 address as that. */
export function normaliseHost(written: string): string {
  if (!isKnown(written)) return UNKNOWN_TEXT;
  const bare = withoutFinalDots(written.replace(/^\[(.*)\]$/s, "$1"));
  const authority = bare.includes(":") ? `[${bare.replace(/%.*/s, "")}]` : bare;
  const parsed = /[/\\?#@]/.test(bare) ? undefined : ignoreErrors(() => new URL(`http://${authority}`).hostname);
  const host = withoutFinalDots(parsed?.replace(/^\[|\]$/g, "") ?? bare.toLowerCase());
  const halves = /^(?:::ffff:|64:ff9b::)([\da-f]{1,4}):([\da-f]{1,4})$/.exec(host)?.slice(1);
  return halves?.flatMap((half) => [Number(`0x${half}`) >> 8, Number(`0x${half}`) & 255]).join(".") ?? host;
}

/** Splits `user@host:port`. An IPv6 address takes a port only if it is in brackets. */
export function splitAuthority(authority: string): [host: string, port: string | undefined] {
  const rest = authority.slice(authority.lastIndexOf("@") + 1);
  const [, host = rest, port] = /^(\[[^\]]*\]|[^:]*):([^:]*)$/.exec(rest) ?? [];
  return [host, port || undefined];
}

export const portIn = (text: string | undefined): number | undefined =>
  text !== undefined && /^\d+$/.test(text) ? Number(text) : undefined;

/** Unknown text anywhere in it, other than a number as the port, could hold an `@` and so change the host. */
export function parseAuthority(authority: string, defaultPort?: number): Destination {
  if (!isKnown(authority.replace(/:\d*\uFDD3$/, ""))) return UNKNOWN_HOST;
  const [host, port] = splitAuthority(authority);
  return { host: normaliseHost(host), port: port === undefined ? defaultPort : portIn(port) };
}

/** Without a scheme of its own, an address has `scheme`. `git+https` counts as `https`. */
export const schemeOf = (url: string, scheme = "http"): string =>
  /^(?:[a-z]+\+)?([a-z][a-z\d]*):\//i.exec(url)?.[1]?.toLowerCase() ?? scheme;

/** There are two if programs disagree, as they do about a backslash, and none for a `file:` address. */
export function destinationsOfUrl(url: string, defaultScheme?: string): Destination[] {
  const scheme = schemeOf(url, defaultScheme);
  if (scheme === "file") return [];
  const [authority = ""] = url.replace(/^[a-z][a-z\d+]*:\/+/i, "").split(/[/?#]/, 1);
  const readings = new Set([authority, authority.split("\\", 1)[0] ?? ""]);
  return [...readings].map((one) => parseAuthority(one, PORTS.get(scheme))).filter(({ host }) => host);
}

/** The addresses with a scheme that stand in a text. */
export const urlsIn = (text: string): string[] => text.match(/\b[a-z][a-z\d+]{1,15}:\/\/[^\s"'<>`,;|()]+/gi) ?? [];

/** The words that are an address, alone or as in `--index=URL`, `-iURL` and `name@URL`. `git@host:path` is one too. */
export const urlArguments = (words: readonly string[]): string[] =>
  words.flatMap((word) => {
    const [, user, host] = /^(git@)([\w.-]{1,253}):/.exec(word) ?? [];
    return user
      ? `ssh://${host}`
      : (/^(?:[\w@./[\]-]{1,214} ?[=@] ?|-[a-z])?([a-z][a-z\d+]*:\/\/\S+)$/i.exec(word)?.[1] ?? []);
  });

export const isLocalhost = (host: string): boolean => LOCAL_NAMES.includes(host) || host.endsWith(".localhost");

/** The names by which a rule can refer to a host. */
export const namesOfHost = (host: string): string[] => (isLocalhost(host) ? [host, ...LOCAL_NAMES] : [host]);

export const isAddress = (host: string): boolean => /^(?:\d{1,3}\.){3}\d{1,3}$|:/.test(host);

/** Whether an address lies in a range such as `10.0.0.0/8`. Nothing lies in a range that is not valid. */
export function isInRange(host: string, range: string): boolean {
  if (!isAddress(host)) return false;
  const [start = "", bits] = range.split("/");
  const familyOf = (address: string): "ipv4" | "ipv6" => (address.includes(":") ? "ipv6" : "ipv4");
  const list = new (process.getBuiltinModule("node:net").BlockList)();
  ignoreErrors(() => list.addSubnet(start, Number(bits), familyOf(start)));
  return familyOf(host) === familyOf(start) && list.check(host, familyOf(host));
}

export const isLoopback = (host: string): boolean =>
  isLocalhost(host) || (isAddress(host) && /^(?:127|0)\./.test(host));

/** A service that listens on every address also answers on those of the machine's other interfaces. */
export const isOwnAddress = (host: string): boolean =>
  isAddress(host) &&
  Object.values(ignoreErrors(os.networkInterfaces) ?? {}).some((all) =>
    all?.some(({ address, internal }) => !internal && address === host),
  );

/** The private and the link-local ranges, and the one that carriers and VPNs use. */
const PRIVATE = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 169.254.0.0/16 fc00::/7 fe80::/9".split(" ");

export const isPrivate = (host: string): boolean => isLoopback(host) || PRIVATE.some((range) => isInRange(host, range));

/** For example `github.com`, which stands for its two web ports, or `localhost:5432`. Approvals store this name. */
export function nameOfDestination({ host, port }: Destination): string {
  const name = isLocalhost(host) ? "localhost" : host;
  if (port === undefined || ((port === 80 || port === 443) && !isLoopback(host))) return name;
  return `${name.includes(":") ? `[${name}]` : name}:${port}`;
}
