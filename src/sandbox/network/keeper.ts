// The program that holds a session's network namespace. It is started from the text of these functions, so they can
// use nothing else of this package.
import type { Server, Socket } from "node:net";

/** `listen` is answered with a server in the namespace. `publish` comes with one of the machine's, to be led inside. */
export interface KeeperRequest {
  readonly action: "listen" | "publish" | "unpublish";
  readonly address: string;
  readonly port: number;
}

/** Joins two connections. Each direction can end by itself. */
export function relay(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.allowHalfOpen = true;
    from.on("error", () => to.destroy()).pipe(to);
    from.on("close", () => to.end().resume());
  }
}

function keeper(join: typeof relay): void {
  const net = process.getBuiltinModule("node:net");
  const published = new Map<number, Server>();
  const answer = (server?: Server): unknown => process.send?.({ pid: process.pid }, server, {}, () => server?.close());
  process.title = "pi-permit-network";
  process.on("disconnect", () => process.exit());
  process.on("message", ({ action, address, port }: KeeperRequest, given) => {
    if (action === "listen") {
      const server = net.createServer((early) => early.destroy());
      server.on("error", () => answer()).listen({ host: address, port }, () => answer(server));
      return;
    }
    published.get(port)?.close();
    published.delete(port);
    if (given instanceof net.Server) {
      given.on("error", () => {}).on("connection", (socket) => join(socket, net.connect(port, address)));
      published.set(port, given);
    }
    answer();
  });
  answer();
}

export const keeperScript = (): string => `(${keeper})(${relay})`;
