import { bestOf, type Match, type NetworkAccess } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { isAddress, isInRange, namesOfHost, normaliseHost, splitAuthority } from "../../network/hosts.ts";
import { memoise } from "../../util/memoise.ts";
import { markWildcards, Wildcards } from "./wildcards.ts";

const RANGE = /^(?:[\d.]+|[\da-f:]+)\/\d{1,3}$/i;

/** A pattern of the `network` surface: a host, a range of addresses or a class, with an optional port. */
class HostPattern {
  /** In its normal spelling. */
  readonly host: string;
  readonly port: string | undefined;
  /** It goes on after the host, as in `example.com/docs`. The gate cannot tell one page from another. */
  readonly hasPath: boolean;
  readonly #matcher: Wildcards;

  constructor(text: string) {
    const [, authority = "", rest = ""] = /^(?:[a-z+*]+:\/\/|domain:)?([^/]*)(.*)$/is.exec(text.trim()) ?? [];
    const [host, port] = splitAuthority(authority);
    const isClass = authority.startsWith("@");
    this.host = RANGE.test(text) ? text : `${isClass ? "@" : ""}${normalise(host)}`;
    this.port = RANGE.test(text) || port === "*" ? undefined : port?.replace(/^0+(?=\d)/, "");
    this.hasPath = !RANGE.test(text) && !/^\/?\**$/.test(rest);
    this.#matcher = new Wildcards(markWildcards(this.host));
  }

  /** An ask or a deny also sees an alias, and the whole host if the pattern has a path. */
  match(access: NetworkAccess, restricts: boolean): Match {
    if (this.hasPath && !restricts) return "no";
    // Otherwise `*:22` would ask about every word with a dot in it.
    if (this.host === "*" && access.by === "guess" && access.port === undefined && isKnown(access.host)) return "no";
    const port = this.#matchPort(access.port);
    if (port === "no") return port;
    const hosts = [access.host, access.address, restricts ? access.alias : undefined].flatMap((host) => host ?? []);
    const host = bestOf(hosts.map((one) => this.#matchHost(one, access)));
    return host === "yes" ? port : host;
  }

  #matchPort(port: number | undefined): Match {
    if (this.port === undefined) return "yes";
    if (port === undefined) return "maybe";
    return new Wildcards(markWildcards(this.port)).matchesCertainly(`${port}`) ? "yes" : "no";
  }

  #matchHost(host: string, access: NetworkAccess): Match {
    if (this.host === "*") return "yes";
    if (!isKnown(host)) return "maybe";
    return this.#includes(host, access) ? "yes" : "no";
  }

  #includes(host: string, { isMachine, isRegistry }: NetworkAccess): boolean {
    if (this.host === "@loopback") return isMachine();
    if (this.host === "@registries") return isRegistry();
    if (RANGE.test(this.host)) return namesOfHost(host).some((name) => isInRange(name, this.host));
    // Anyone can register a name that starts with `10.`.
    const onlyAddresses = /^\d[\d.*?]*$/.test(this.host);
    return namesOfHost(host).some(
      (name) => (!onlyAddresses || isAddress(name)) && this.#matcher.matchesCertainly(name),
    );
  }
}

/** `.example.com` is how other programs write `*.example.com`. */
function normalise(host: string): string {
  const written = host.replace(/^\./, "*.");
  if (!/[*?]/.test(written)) return normaliseHost(written);
  const labels = written
    .toLowerCase()
    .replace(/^\[|\]$|\.$/g, "")
    .split(".");
  return labels.map((label) => (/^[ -~]*$/.test(label) ? label : normaliseHost(label))).join(".");
}

export const hostPatternOf = memoise((text: string) => new HostPattern(text));
