import type { LookupAddress } from "node:dns";
import type { Agent } from "node:http";
import type { Socket } from "node:net";
import type { PrepareRequestFunctionOpts, PrepareRequestFunctionResult, Server } from "proxy-chain";
import type { Connection } from "../../calls/request.ts";
import { gateMessage } from "../../messages/refusals.ts";
import { isLocalhost, normaliseHost } from "../../network/hosts.ts";
import { dependency } from "../../package-files.ts";
import { once } from "../../util/memoise.ts";
import type { Client } from "./client.ts";
import { usersProxyFor } from "./users-proxy.ts";

const FORBIDDEN = 403;
const BAD_GATEWAY = 502;
const VALID_HOST = /^(?:[\w.-]{1,253}|[\da-f:]{2,39})$/;

const library = once(() => dependency<typeof import("proxy-chain")>("proxy-chain"));

const failure = (status: number, message: string): Error => new (library().RequestError)(`${message}\n`, status);

interface Dependencies {
  clientOf(socket: Socket): Client | undefined;
  /** Whether a port of the machine's `localhost` leads back to a server in the sandbox. */
  isOwnPort(port: number): Promise<boolean>;
}

/** The only way out of the sandbox. It runs in Pi's process, where a connection can wait for a person. */
export class HttpProxy {
  readonly #deps: Dependencies;
  #server: Server | undefined;
  #agent: Agent | undefined;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The library is loaded for the first connection. */
  accept(socket: Socket): void {
    this.#server ??= new (library().Server)({
      authRealm: "pi-permission-system",
      prepareRequestFunction: (request) => this.#route(request),
    });
    socket.allowHalfOpen = true;
    this.#server.server.emit("connection", socket.setNoDelay());
  }

  close(): void {
    this.#server?.closeConnections();
    this.#agent?.destroy();
  }

  async #route({ request, hostname, port, isHttp }: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
    const client = this.#deps.clientOf(request.socket);
    const target = { host: normaliseHost(hostname), port };
    if (!client) throw failure(FORBIDDEN, gateMessage("The command that was given this proxy has ended."));
    if (!VALID_HOST.test(target.host) || !port)
      throw failure(BAD_GATEWAY, gateMessage("That is not a host and a port."));
    const addresses = await this.#allowedAddresses(client, target);
    const upstreamProxyUrl = usersProxyFor(target, isHttp, client.environment);
    if (!upstreamProxyUrl && !addresses.length)
      throw failure(BAD_GATEWAY, gateMessage(`The name ${target.host} could not be resolved.`));
    if (upstreamProxyUrl && !URL.canParse(upstreamProxyUrl))
      throw failure(BAD_GATEWAY, gateMessage("The user's HTTP_PROXY or HTTPS_PROXY is not a valid address."));
    if (request.socket.destroyed) throw failure(BAD_GATEWAY, "The client has gone.");
    // The library reads the address again, and must find the very host that was judged.
    const authority = `${target.host.includes(":") ? `[${target.host}]` : target.host}:${port}`;
    request.url = isHttp ? `http://${authority.replace(/:80$/, "")}${pathOf(request.url)}` : authority;
    this.#agent ??= new (process.getBuiltinModule("node:http").Agent)({ keepAlive: true, timeout: 4000 });
    return {
      httpAgent: this.#agent,
      ...(upstreamProxyUrl ? { upstreamProxyUrl } : { dnsLookup: lookupOf(addresses) }),
    };
  }

  /** The name is judged first, and then what it resolves to. */
  async #allowedAddresses(client: Client, target: Connection): Promise<string[]> {
    const { host, port } = target;
    if (/^(?:localhost|127\.0\.0\.1)$/.test(host) && (await this.#deps.isOwnPort(port))) return ["127.0.0.1"];
    const require = async (connections: readonly Connection[]): Promise<void> => {
      const refusal = await client.review(connections);
      if (refusal) throw failure(FORBIDDEN, refusal);
    };
    await require([target]);
    const addresses = await client.addressesOf(host);
    if (!isLocalhost(host)) await require(addresses.map((address) => ({ ...target, address })));
    return addresses;
  }
}

function pathOf(url = ""): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}

/** A second lookup could give another address than the one that was judged. */
function lookupOf(addresses: readonly string[]): NonNullable<PrepareRequestFunctionResult>["dnsLookup"] {
  const all = addresses.map((address): LookupAddress => ({ address, family: address.includes(":") ? 6 : 4 }));
  const lookup = (_: string, options: { all?: boolean }, done: (...answer: unknown[]) => void): void =>
    process.nextTick(() => (options.all ? done(null, all) : done(null, all[0]?.address, all[0]?.family)));
  return lookup as never;
}
