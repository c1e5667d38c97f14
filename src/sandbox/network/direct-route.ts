// Connects a request to its host. The proxy library would do that too, but slowly, and without saying why it failed.
import type { LookupAddress } from "node:dns";
import type { Agent, IncomingMessage, Server } from "node:http";
import type { LookupFunction, Socket } from "node:net";
import type { PrepareRequestFunctionResult } from "proxy-chain";
import type { Connection } from "../../calls/request.ts";
import { connectFor, relay } from "./relay.ts";

/** Not the global agent, which Pi may have pointed at a proxy. */
export function agentFor(server?: Socket): Agent {
  const agent = new (process.getBuiltinModule("node:http").Agent)();
  return server ? Object.assign(agent, { createConnection: () => server.resume() }) : agent;
}

/** Throws the system's error if the host cannot be reached. */
export async function directRoute(
  request: IncomingMessage,
  { host, port }: Connection,
  addresses: readonly string[],
): Promise<PrepareRequestFunctionResult> {
  const server = connect(request, { host, port, lookup: lookupOf(addresses), autoSelectFamily: true });
  await new Promise((resolve, reject) => {
    server.on("connect", resolve).on("close", () => reject(new Error("the client has gone")));
    server.on("error", (error) => reject(error instanceof AggregateError ? error.errors[0] : error));
  });
  if (request.method !== "CONNECT") {
    if (isDownload(request)) server.on("error", () => request.socket.destroy());
    return { httpAgent: agentFor(server) };
  }
  // The library only tells this "server" of the tunnel, once it has answered the client.
  return { customConnectServer: { emit: () => relay(request.socket, server) } as unknown as Server };
}

/** The library sends such a request on, but its answer goes back unparsed, which is several times as fast. */
const isDownload = ({ method, httpVersion, headers }: IncomingMessage): boolean =>
  method === "GET" && httpVersion === "1.1" && !headers["content-length"];

function connect(request: IncomingMessage, options: Parameters<typeof connectFor>[1]): Socket {
  if (request.method === "CONNECT") return connectFor(request.socket, options);
  if (!isDownload(request)) return process.getBuiltinModule("node:net").connect(options);
  // The server is asked to close after one answer. Not every server says that it will, and the client must know.
  let isFirstLine = true;
  return connectFor(request.socket, options, (data) => {
    const end = isFirstLine ? data.indexOf("\n") + 1 : 0;
    if (!end) return data;
    isFirstLine = false;
    return Buffer.concat([data.subarray(0, end), Buffer.from("Connection: close\r\n"), data.subarray(end)]);
  });
}

/** A second lookup could give another address than those that were judged. */
function lookupOf(addresses: readonly string[]): LookupFunction {
  const all = addresses.map((address): LookupAddress => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_name, _options, done) => process.nextTick(done, null, all);
}
