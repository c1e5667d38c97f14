import { once } from "node:events";
import type { Server, Socket } from "node:net";
import type { Namespace } from "./namespace.ts";
import { type Listeners, listenersOf, socketCountOf } from "./socket-tables.ts";

/** Each takes a file descriptor or two. */
const MAX_PORTS = 200;

/** A confined command connects to a port for which the machine has a service, at `address`. */
type OnConnection = (socket: Socket, address: string, port: number) => void;

/**
 * Makes the sandbox's `localhost` and the machine's look like one. A port of the machine's is mirrored in the sandbox,
 * where the gate answers and judges each connection. A port of the sandbox's is published on the machine's loopback.
 */
export class Ports {
  /** For each port of a confined server, the one under which the machine reaches it. That differs if it was taken. */
  readonly published = new Map<number, number>();
  readonly #mirrored = new Map<number, Server[]>();
  readonly #namespace: Namespace;
  readonly #proxyPort: number;
  readonly #onConnection: OnConnection;
  #machines: Listeners = new Map();
  #lastUpdate = Promise.resolve();
  #socketCount = "";
  #isClosed = false;

  constructor(namespace: Namespace, proxyPort: number, onConnection: OnConnection) {
    this.#namespace = namespace;
    this.#proxyPort = proxyPort;
    this.#onConnection = onConnection;
  }

  isOurs(port: number): boolean {
    return this.published.has(port) || [...this.published.values()].includes(port);
  }

  /** Call it before each command. */
  mirror(): Promise<void> {
    return this.#inTurn(async () => {
      this.#machines = await listenersOf("self");
      const wanted = [...this.#machines.keys()]
        .filter((port) => !this.isOurs(port))
        .sort((a, b) => a - b)
        .slice(0, MAX_PORTS);
      for (const port of this.#mirrored.keys()) if (!wanted.includes(port)) this.#stopMirroring(port);
      for (const port of wanted) if (!this.#mirrored.has(port)) await this.#startMirroring(port);
    });
  }

  /** Quicker than `publish`, but it misses a server that has taken the place of another socket. */
  async publishIfChanged(): Promise<void> {
    await (socketCountOf(this.#namespace.pid) === this.#socketCount ? this.#lastUpdate : this.publish());
  }

  publish(): Promise<void> {
    return this.#inTurn(async () => {
      this.#socketCount = socketCountOf(this.#namespace.pid);
      const own = await listenersOf(this.#namespace.pid);
      for (const port of [this.#proxyPort, ...this.#mirrored.keys()]) own.delete(port);
      for (const port of [...this.published.keys()].filter((one) => !own.has(one))) {
        await this.#namespace.unpublish(port);
        this.published.delete(port);
      }
      for (const [port, address] of own)
        if (!this.published.has(port) && this.published.size < MAX_PORTS) await this.#startPublishing(port, address);
    });
  }

  close(): void {
    this.#isClosed = true;
    for (const port of this.#mirrored.keys()) this.#stopMirroring(port);
  }

  #inTurn(update: () => Promise<void>): Promise<void> {
    this.#lastUpdate = this.#lastUpdate.then(() => (this.#isClosed ? undefined : update()));
    return this.#lastUpdate;
  }

  /** A server of the sandbox's that already has the port keeps it. */
  async #startMirroring(port: number): Promise<void> {
    const first = await this.#namespace.listen("127.0.0.1", port);
    if (!first) return;
    const servers = [first, (await this.#namespace.listen("::1", port)) ?? []].flat();
    for (const server of servers)
      server.on("connection", (socket) => this.#onConnection(socket, this.#machines.get(port) ?? "127.0.0.1", port));
    this.#mirrored.set(port, servers);
    if (this.#isClosed) this.#stopMirroring(port);
  }

  #stopMirroring(port: number): void {
    for (const server of this.#mirrored.get(port) ?? []) server.close();
    this.#mirrored.delete(port);
  }

  async #startPublishing(port: number, address: string): Promise<void> {
    const server = (await listenOnMachine(port)) ?? (await listenOnMachine(0));
    if (!server) return;
    this.published.set(port, portOf(server));
    await this.#namespace.publish(server, address, port);
  }
}

export const portOf = (server: Server): number => (server.address() as { port: number }).port;

function listenOnMachine(port: number): Promise<Server | undefined> {
  const server = process.getBuiltinModule("node:net").createServer((early) => early.destroy());
  return once(server.listen(port, "127.0.0.1"), "listening").then(
    () => server,
    () => undefined,
  );
}
