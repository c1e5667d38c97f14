import type { ChildProcess } from "node:child_process";
import type { Server } from "node:net";
import { findProgram } from "../../paths/native.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { shellQuote } from "../../text/quoting.ts";
import type { Bubblewrap } from "../bubblewrap.ts";
import { enterNetwork, type NetworkTools, probeCommand } from "../processes/launch.ts";
import { processName } from "../processes/process-table.ts";
import { type KeeperRequest, keeperScript } from "./keeper.ts";

const TIMEOUT_MS = 10_000;

/** With `--dev`, bubblewrap would nest a second user namespace, from which no command could join the network. */
const KEEPER_OPTIONS = `--unshare-user --unshare-net --cap-drop ALL --cap-add CAP_NET_BIND_SERVICE --die-with-parent
  --ro-bind / / --dev-bind /dev /dev`.split(/\s+/);

/** Tries every step that a command takes. The message of a returned error completes "… has no network: …". */
export function findNetworkTools({ program }: Bubblewrap, paths: PathContext): NetworkTools | Error {
  if (process.versions.bun) return new Error("it needs a Pi that runs on Node, and this one runs on Bun");
  const [nsenter, sleep] = [findProgram("nsenter", paths), findProgram("sleep", paths)];
  if (!nsenter) return new Error("nsenter is not installed. Install the package util-linux, and start Pi again");
  if (!sleep) return new Error("sleep is not installed");
  const tools = { nsenter, sleep };
  const quoted = (words: readonly string[]): string => words.map(shellQuote).join(" ");
  const holder = quoted([program, ...KEEPER_OPTIONS, "/bin/sh", "-c", 'echo $$; exec "$0" 10 2>&-', sleep]);
  const command = `${quoted(enterNetwork(tools))} "$pid" ${quoted(probeCommand(program))}`;
  const script = `${holder} | { read -r pid || exit; ${command}; kill -9 "$pid"; }`;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const probe = spawnSync("/bin/sh", ["-c", script], { env: {}, encoding: "utf8", timeout: TIMEOUT_MS });
  if (probe.stdout === "started\n") return tools;
  const failure = probe.stderr?.trim().split("\n", 1)[0] || probe.error?.message || "it gave no reason";
  return new Error(`commands cannot join a namespace of the session's (${failure})`);
}

/** A network that has nothing but a loopback interface, and that the commands of one session share. */
export class Namespace {
  /** Settles once the keeper has ended. */
  readonly ended: Promise<void>;
  /** The keeper's, once it has started. */
  pid = 0;
  readonly #child: ChildProcess;
  #complaint = "";
  #lastRequest: Promise<unknown> = Promise.resolve();

  private constructor(program: string) {
    const args = [...KEEPER_OPTIONS, process.execPath, "-e", keeperScript()];
    const child = process.getBuiltinModule("node:child_process").spawn(program, args, {
      cwd: "/",
      env: {},
      detached: true,
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    child.stderr?.on("data", (data) => {
      this.#complaint ||= `${data}`.trim().split("\n", 1)[0] ?? "";
    });
    this.#child = child;
    this.ended = new Promise((resolve) => child.on("close", () => resolve()).on("error", () => resolve()));
  }

  /** Throws with the cause if the keeper does not start. */
  static async start({ program }: Bubblewrap): Promise<Namespace> {
    const namespace = new Namespace(program);
    await namespace.#nextAnswer();
    if (!namespace.pid) throw new Error(namespace.#complaint || "its keeper did not start");
    namespace.#child.stderr?.destroy();
    namespace.#child.unref();
    return namespace;
  }

  get isAlive(): boolean {
    return this.#child.connected && processName(this.pid) !== undefined;
  }

  /** A server that listens in the namespace but runs in this process. There is none if the port is taken. */
  async listen(address: string, port: number): Promise<Server | undefined> {
    const server = await this.#request({ action: "listen", address, port });
    return server?.on("error", () => {}).unref();
  }

  /** The keeper takes the server over. So whoever kills the process that has the port does not kill Pi. */
  async publish(server: Server, address: string, port: number): Promise<void> {
    await this.#request({ action: "publish", address, port }, server);
    server.close();
  }

  async unpublish(port: number): Promise<void> {
    await this.#request({ action: "unpublish", address: "", port });
  }

  close(): void {
    this.#child.kill("SIGKILL");
  }

  #request(request: KeeperRequest, server?: Server): Promise<Server | undefined> {
    const answer = this.#lastRequest.then(() => {
      if (!this.#child.connected) return undefined;
      this.#child.send(request, server, {}, () => {});
      return this.#nextAnswer();
    });
    this.#lastRequest = answer;
    return answer;
  }

  /** A keeper that does not answer is ended. The timer also keeps this process alive meanwhile. */
  #nextAnswer(): Promise<Server | undefined> {
    const child = this.#child;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.close(), TIMEOUT_MS);
      const settle = (server?: Server): void => {
        clearTimeout(timer);
        child.off("message", onMessage).off("close", onEnd).off("error", onEnd).channel?.unref();
        resolve(server);
      };
      const onEnd = (): void => settle();
      const onMessage = ({ pid }: { pid: number }, server?: Server): void => {
        this.pid = pid;
        settle(server);
      };
      child.on("message", onMessage).on("close", onEnd).on("error", onEnd);
    });
  }
}
