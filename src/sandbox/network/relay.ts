import type { Socket, TcpNetConnectOpts } from "node:net";

/**
 * Connects to a server, and copies all that it sends to `client` once the returned socket is resumed. One large buffer
 * serves again and again, which is several times as fast as a pipe. The keeper runs this function's text, so it can use
 * nothing else of this package.
 */
export function connectFor(client: Socket, options: TcpNetConnectOpts, amend = (data: Buffer): Buffer => data): Socket {
  const buffer = Buffer.allocUnsafe(256 * 1024);
  const isFlushed = (): boolean => client.writableLength === 0;
  const callback = (length: number): boolean => {
    client.write(amend(buffer.subarray(0, length)), () => isFlushed() && server.resume());
    return isFlushed();
  };
  const { connect } = process.getBuiltinModule("node:net");
  const server = connect({ ...options, allowHalfOpen: true, noDelay: true, onread: { buffer, callback } }).pause();
  client.allowHalfOpen = true;
  client.setNoDelay().on("error", () => server.destroy());
  // What the client sent last may still be on its way.
  client.on("close", () => server.destroySoon());
  return server.on("end", () => client.end());
}

/** Joins a client to the server that `connectFor` has returned. It too is run by the keeper. */
export function relay(client: Socket, server: Socket): void {
  client.pipe(server.on("error", () => client.destroy()).resume());
}
