import type { PathContext } from "../../paths/path-context.ts";
import { messageOf } from "../../text/display.ts";
import type { Bubblewrap } from "../bubblewrap.ts";
import type { NetworkTools } from "../processes/launch.ts";
import { findNetworkTools } from "./namespace.ts";
import { SessionNetwork } from "./session-network.ts";
import { machinesOpenPorts } from "./socket-tables.ts";

interface Dependencies {
  warn(message: string): void;
  onPortsChecked(): void;
  /** Someone has killed the keeper, most likely to free a port that it had published. */
  onLost(): void;
}

export const noNetworkNotice = (cause: string): string =>
  `The sandbox has no network: ${cause}. A command that needs one asks to run outside, and a server ends with its command.`;

/** Sets up a session's network for its first command, and again if it is lost. */
export class NetworkProvider {
  /** Set while there is a network. */
  current: SessionNetwork | undefined;
  readonly #deps: Dependencies;
  #tools: NetworkTools | Error | undefined;
  #starting: Promise<SessionNetwork | undefined> | undefined;
  #hasWarned = false;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The message of a returned error says why there can be no network. */
  probe(bubblewrap: Bubblewrap, paths: PathContext): NetworkTools | Error {
    this.#tools ??= findNetworkTools(bubblewrap, paths);
    return this.#tools;
  }

  /** The same, but it warns the user, once. */
  toolsFor(bubblewrap: Bubblewrap, paths: PathContext): NetworkTools | undefined {
    const tools = this.probe(bubblewrap, paths);
    if (!(tools instanceof Error)) return tools;
    if (!this.#hasWarned) this.#deps.warn(noNetworkNotice(tools.message));
    this.#hasWarned = true;
    return undefined;
  }

  async open(
    bubblewrap: Bubblewrap,
    paths: PathContext,
  ): Promise<{ network: SessionNetwork; tools: NetworkTools } | undefined> {
    if (this.current && !this.current.namespace.isAlive) this.#lose(this.current);
    if (this.toolsFor(bubblewrap, paths)) this.#starting ??= this.#start(bubblewrap);
    const network = await this.#starting;
    const tools = this.toolsFor(bubblewrap, paths);
    return network && tools && { network, tools };
  }

  machinesPorts(): number[] {
    return machinesOpenPorts().filter((port) => !this.current?.ports.isOurs(port));
  }

  close(): void {
    if (this.current) this.current.close();
    else void this.#starting?.then((network) => network?.close());
    this.current = undefined;
    this.#starting = undefined;
  }

  async #start(bubblewrap: Bubblewrap): Promise<SessionNetwork | undefined> {
    try {
      const network = await SessionNetwork.start(bubblewrap, this.#deps.onPortsChecked);
      void network.namespace.ended.then(() => this.#lose(network));
      this.current = network;
      return network;
    } catch (error) {
      this.#tools = new Error(messageOf(error));
      return undefined;
    }
  }

  #lose(network: SessionNetwork): void {
    if (this.current !== network) return;
    this.close();
    this.#deps.onLost();
  }
}
