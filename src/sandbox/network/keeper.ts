// The program that holds a session's network namespace. It is started from the text of a function, which can
// therefore use nothing but its arguments.
import type { Server } from "node:net";
import { connectFor, relay } from "./relay.ts";

/** `listen` is answered with a server in the namespace. `publish` comes with one of the machine's, to be led inside. */
export interface KeeperRequest {
  readonly action: "listen" | "publish" | "unpublish";
  readonly address: string;
  readonly port: number;
}

function keeper(connect: typeof connectFor, join: typeof relay): void {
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
      given.on("error", () => {}).on("connection", (socket) => join(socket, connect(socket, { host: address, port })));
      published.set(port, given);
    }
    answer();
  });
  answer();
}

export const keeperScript = (): string => `(${keeper})(${connectFor}, ${relay})`;
