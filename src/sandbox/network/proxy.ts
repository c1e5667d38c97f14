import type { LookupAddress } from "node:dns";
import type { Agent, Server as HttpServer, IncomingMessage } from "node:http";
import type { LookupFunction, Socket } from "node:net";
import type { PrepareRequestFunctionOpts, PrepareRequestFunctionResult, Server } from "proxy-chain";
import type { Connection } from "../../calls/request.ts";
import { gateMessage } from "../../messages/refusals.ts";
import { isLocalhost, normaliseHost } from "../../network/hosts.ts";
import { dependency } from "../../package-files.ts";
import { messageOf } from "../../text/display.ts";
import { once } from "../../util/memoise.ts";
import type { Client } from "./client.ts";
import { connectFor, relay } from "./relay.ts";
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
    return upstreamProxyUrl
      ? { upstreamProxyUrl, httpAgent: agentFor() }
      : connectDirectly(request, isHttp, target, addresses);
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

/** Not the global agent, which Pi may have pointed at a proxy. */
function agentFor(server?: Socket): Agent {
  const agent = new (process.getBuiltinModule("node:http").Agent)();
  return server ? Object.assign(agent, { createConnection: () => server.resume() }) : agent;
}

/**
 * The library sends the request on, and the answer goes back as it comes, unparsed. That is several times as fast, but
 * an HTTP/1.0 client might not understand it.
 */
async function connectDirectly(
  { socket, httpVersion }: IncomingMessage,
  isHttp: boolean,
  { host, port }: Connection,
  addresses: readonly string[],
): Promise<PrepareRequestFunctionResult> {
  const options = { host, port, lookup: lookupOf(addresses), autoSelectFamily: true };
  const isParsed = isHttp && httpVersion !== "1.1";
  const server = isParsed ? process.getBuiltinModule("node:net").connect(options) : connectFor(socket, options);
  await new Promise((resolve, reject) => server.on("connect", resolve).on("error", reject).on("close", reject)).catch(
    (error) => {
      throw failure(
        BAD_GATEWAY,
        gateMessage(`${host} could not be reached: ${messageOf(error?.errors?.[0] ?? error)}`),
      );
    },
  );
  server.on("error", () => socket.destroy());
  if (isHttp) return { httpAgent: agentFor(server) };
  // The library only tells this "server" of the tunnel, once it has answered the client.
  return { customConnectServer: { emit: () => relay(socket, server) } as unknown as HttpServer };
}

/** A second lookup could give another address than those that were judged. */
function lookupOf(addresses: readonly string[]): LookupFunction {
  const all = addresses.map((address): LookupAddress => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_name, _options, done) => process.nextTick(done, null, all);
}
