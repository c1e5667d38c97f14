import { ignoreErrors } from "../../paths/disk.ts";
import { ConfinedProcess } from "./confined-process.ts";
import { launchOf, type Namespaces } from "./launch.ts";

/**
 * Joining the network and starting process 1 do not depend on the command. So that is done while the model thinks, and
 * the inner bubblewrap then waits for its options.
 */
export class SpareProcess {
  #spare: ConfinedProcess | undefined;
  #timer: NodeJS.Immediate | undefined;

  prepare(program: string, socketGuard: readonly string[], namespaces: Namespaces): void {
    clearImmediate(this.#timer);
    this.#timer = setImmediate(() => {
      // If it cannot be started, the next command finds that out and says so.
      this.#spare ??= ignoreErrors(() => new ConfinedProcess(launchOf(program, socketGuard, namespaces), namespaces));
      this.#spare?.keepsPiAlive(false);
    }).unref();
  }

  /** A command that joins another's process 1 has no use for it. */
  take({ init }: Namespaces): ConfinedProcess | undefined {
    clearImmediate(this.#timer);
    const process = init ? undefined : this.#spare;
    if (process) this.#spare = undefined;
    process?.keepsPiAlive(true);
    return process;
  }

  discard(): void {
    clearImmediate(this.#timer);
    this.#spare?.kill();
    this.#spare = undefined;
  }
}
