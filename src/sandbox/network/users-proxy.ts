import type { Connection } from "../../calls/request.ts";
import { isAddress, isInRange, isLocalhost, normaliseHost, splitAuthority } from "../../network/hosts.ts";

const variable = (environment: NodeJS.ProcessEnv, name: string): string | undefined =>
  environment[name] || environment[name.toUpperCase()];

export const hasUsersProxy = (environment: NodeJS.ProcessEnv): boolean =>
  ["http_proxy", "https_proxy", "all_proxy"].some((name) => variable(environment, name));

/** The proxy that the user's own programs would connect through, if any. A tunnel to port 80 carries HTTP. */
export function usersProxyFor(target: Connection, isHttp: boolean, environment: NodeJS.ProcessEnv): string | undefined {
  const name = isHttp || target.port === 80 ? "http_proxy" : "https_proxy";
  const proxy = (variable(environment, name) ?? variable(environment, "all_proxy"))?.trim();
  const exceptions = variable(environment, "no_proxy")?.split(/[\s,]+/) ?? [];
  if (!proxy || isLocalhost(target.host) || exceptions.some((entry) => exempts(entry, target))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** An entry of `NO_PROXY` is `*`, a range of addresses, or a host with its subdomains and an optional port. */
function exempts(entry: string, { host, port }: Connection): boolean {
  if (entry === "*") return true;
  if (entry.includes("/")) return isInRange(host, entry);
  const [written, wantedPort = `${port}`] = splitAuthority(entry.replace(/^\*?\./, ""));
  const name = normaliseHost(written);
  return wantedPort === `${port}` && (host === name || (!isAddress(host) && host.endsWith(`.${name}`)));
}
