import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { PrepareRequestFunctionOpts, PrepareRequestFunctionResult, Server } from "proxy-chain";
import type { Connection } from "../../calls/request.ts";
import { gateMessage } from "../../messages/refusals.ts";
import { isLocalhost, normaliseHost } from "../../network/hosts.ts";
import { dependency } from "../../package-files.ts";
import { succeeds } from "../../paths/disk.ts";
import { messageOf } from "../../text/display.ts";
import { once } from "../../util/memoise.ts";
import type { Client } from "./client.ts";
import { agentFor, directRoute } from "./direct-route.ts";
import { usersProxyFor } from "./users-proxy.ts";

const FORBIDDEN = 403;
const LENGTH_REQUIRED = 411;
const BAD_GATEWAY = 502;
const VALID_HOST = /^(?:[\w.-]{1,253}|[\da-f:]{2,39})$/;

const library = once(() => dependency<typeof import("proxy-chain")>("proxy-chain"));

const answer = (status: number, text: string): Error => new (library().RequestError)(`${text}\n`, status);
const failure = (status: number, message: string): Error => answer(status, gateMessage(message));

interface Dependencies {
  clientOf(socket: Socket): Client | undefined;
  /** Whether a port of the machine's `localhost` leads back to a server in the sandbox. */
  isOwnPort(port: number): Promise<boolean>;
}

/** The only way out of the sandbox. It runs in Pi's process, where a connection can wait for a person. */
export class HttpProxy {
  readonly #deps: Dependencies;
  #server: Server | undefined;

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
  }

  async #route({ request, hostname, port, isHttp }: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
    const client = this.#deps.clientOf(request.socket);
    const target = { host: normaliseHost(hostname), port };
    const authority = `${target.host.includes(":") ? `[${target.host}]` : target.host}:${port}`;
    if (!client) throw failure(FORBIDDEN, "The command that was given this proxy has ended.");
    if (!VALID_HOST.test(target.host) || !port || !URL.canParse(`http://${authority}`))
      throw failure(BAD_GATEWAY, "That is not a host and a port.");
    if (hasUnframedBody(request))
      throw failure(LENGTH_REQUIRED, "The proxy needs a Content-Length for this method's body.");
    const addresses = await this.#allowedAddresses(client, target);
    if (request.socket.destroyed) throw failure(BAD_GATEWAY, "The client has gone.");
    // The library reads the address again, and must find the very host that was judged.
    request.url = isHttp ? `http://${authority.replace(/:80$/, "")}${pathOf(request.url)}` : authority;
    const usersProxy = usersProxyFor(target, isHttp, client.environment);
    if (usersProxy) return usersRoute(usersProxy);
    if (!addresses.length) throw failure(BAD_GATEWAY, `The name ${target.host} could not be resolved.`);
    return directRoute(request, target, addresses).catch((error) => {
      throw failure(BAD_GATEWAY, `${target.host} could not be reached: ${messageOf(error)}`);
    });
  }

  /** The name is judged first, and then what it resolves to. */
  async #allowedAddresses(client: Client, target: Connection): Promise<string[]> {
    const { host, port } = target;
    if (/^(?:localhost|127\.0\.0\.1)$/.test(host) && (await this.#deps.isOwnPort(port))) return ["127.0.0.1"];
    const require = async (connections: readonly Connection[]): Promise<void> => {
      const refusal = await client.review(connections);
      if (refusal) throw answer(FORBIDDEN, refusal);
    };
    await require([target]);
    const addresses = await client.addressesOf(host);
    if (!isLocalhost(host)) await require(addresses.map((address) => ({ ...target, address: normaliseHost(address) })));
    return addresses;
  }
}

function pathOf(url = ""): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}

/** The library would send such a body on without saying where it ends, and a server could take it for a request. */
const hasUnframedBody = ({ method = "", headers }: IncomingMessage): boolean =>
  headers["transfer-encoding"] !== undefined && !/^(?:POST|PUT|PATCH|CONNECT)$/.test(method);

/** The library does not catch what it throws about an address that it cannot read. */
function usersRoute(proxy: string): PrepareRequestFunctionResult {
  if (succeeds(() => decodeURIComponent(new URL(proxy).href)))
    return { upstreamProxyUrl: proxy, httpAgent: agentFor() };
  throw failure(BAD_GATEWAY, "The user's HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not a valid address.");
}
