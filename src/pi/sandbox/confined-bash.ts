import {
  type BashOperations,
  createBashToolDefinition,
  createLocalBashOperations,
  type ExtensionAPI,
  getShellConfig,
} from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../../calls/tool-call.ts";
import { locateToolPath } from "../../calls/tool-path.ts";
import type { ConfinedLine, Obstacle } from "../../engine/confined-line.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import type { Evaluation } from "../../engine/evaluate.ts";
import { ALLOWED_BY_NAME } from "../../engine/leave.ts";
import { expandTilde } from "../../paths/native.ts";
import type { ConnectionReview } from "../../sandbox/network/client.ts";
import { notStartedMessage, ranOutsideMessage, reviewFirstMessage } from "../../sandbox/notes/messages.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { messageOf } from "../../text/display.ts";
import { stringAt } from "../../util/json.ts";

type Exec = BashOperations["exec"];
type ExecOptions = Parameters<Exec>[2];

const MAX_TIMEOUT_SECONDS = (2 ** 31 - 1) / 1000;

const UNCONFINED_PARAMETER = {
  type: "boolean",
  description:
    "Commands run in a sandbox, where restricted files such as .env look like empty devices, credentials are missing, and the network is reached through a proxy that asks the user about new hosts. A server started with & keeps running there, at localhost. A command that plainly needs more, such as git push, leaves the sandbox by itself. Set this only if another cannot work there. The user is asked.",
};

/** How the gate has let a command through. */
interface Permit {
  readonly confined?: ConfinedLine;
  readonly outside?: Obstacle;
  readonly reviewConnections?: ConnectionReview;
  /** The files that awaited review then. */
  readonly unreviewed: readonly string[];
}

/** For a call that has not passed through the gate. */
const STRICTEST: Permit = {
  confined: { command: "(unknown)", effects: [], openings: [], runsCode: true, onlyReads: false },
  unreviewed: [],
};

interface Dependencies {
  readonly cwd: string;
  readonly sandbox: Sandbox;
  newContext(): EvaluationContext;
  /** Called as a command starts, and again if it could not be confined. */
  onCommand(isConfined: boolean): void;
}

/** Replaces Pi's `bash` tool while the sandbox is on, so that the call itself can stay as the model wrote it. */
export class ConfinedBash {
  readonly #pi: ExtensionAPI;
  readonly #deps: Dependencies;
  /** Calls are known by their input object, because providers reuse ids. */
  readonly #permits = new WeakMap<object, Permit>();
  /** The real paths that the file tools may write in this agent run. A script can run one during a command. */
  readonly #allowedWrites = new Set<string>();
  /** The schema of our tool. Pi returns this same object for as long as no other extension has replaced the tool. */
  #parameters: object | undefined;

  constructor(pi: ExtensionAPI, deps: Dependencies) {
    this.#pi = pi;
    this.#deps = deps;
  }

  /** Call it before an agent run, which keeps the tools that it starts with. */
  prepare(context: EvaluationContext): void {
    const { sandbox } = this.#deps;
    sandbox.checkJobs();
    this.#allowedWrites.clear();
    if (!context.config.settings.sandbox || !sandbox.isAvailable(context)) return;
    const tool = this.#currentTool();
    if (!tool || tool.parameters === this.#parameters) return;
    if (this.isPisOwnTool) this.#register();
    else sandbox.reportUnavailable(`${tool.sourceInfo.path} has replaced Pi's bash tool`);
  }

  get isPisOwnTool(): boolean {
    return this.#currentTool()?.sourceInfo.path === "builtin:bash";
  }

  isAvailable(context: EvaluationContext): boolean {
    return (
      this.#parameters !== undefined &&
      this.#currentTool()?.parameters === this.#parameters &&
      this.#deps.sandbox.isAvailable(context)
    );
  }

  hasNetwork(context: EvaluationContext): boolean {
    return this.#deps.sandbox.hasNetwork(context);
  }

  machinesPorts(): number[] {
    return this.#deps.sandbox.machinesPorts();
  }

  hasStartedJobs(): boolean {
    return this.#deps.sandbox.hasStartedJobs();
  }

  obstacleTo(line: ConfinedLine, context: EvaluationContext): Obstacle | undefined {
    return this.#deps.sandbox.obstacleTo(line, context);
  }

  /** Records a call that has passed the gate. */
  recordAllowedCall({ name, input }: ToolCall, evaluation: Evaluation, reviewConnections?: ConnectionReview): void {
    const { confined, outside, unreviewed = [], paths } = evaluation;
    if (name === "bash") this.#permits.set(input, { confined, outside, unreviewed, reviewConnections });
    else if ((name === "write" || name === "edit") && this.#parameters)
      this.#allowedWrites.add(locateToolPath(stringAt(input, "path") ?? "", paths).real);
  }

  #currentTool(): ReturnType<ExtensionAPI["getAllTools"]>[number] | undefined {
    return this.#pi.getAllTools().find(({ name }) => name === "bash");
  }

  #register(): void {
    const { cwd } = this.#deps;
    const { shellCommandPrefix: commandPrefix, shellPath: configuredShell } = this.#pi.getSettings();
    const shellPath = configuredShell && expandTilde(configuredShell);
    const plain = createBashToolDefinition(cwd, { commandPrefix, shellPath });
    const toolFor = (input: object): typeof plain => {
      const permit = this.#permits.get(input) ?? STRICTEST;
      const exec: Exec = (text, folder, options) => {
        const { shell, args } = getShellConfig(shellPath);
        if (permit.confined) return this.#runInside([shell, ...args, text], permit.confined, permit, options);
        return this.#runOutside(permit, options, () =>
          createLocalBashOperations({ shellPath }).exec(text, folder, options),
        );
      };
      return createBashToolDefinition(cwd, { commandPrefix, operations: { exec } });
    };
    const properties = { ...plain.parameters.properties, unconfined: UNCONFINED_PARAMETER };
    const parameters = { ...plain.parameters, properties };
    this.#parameters = parameters;
    const tool: typeof plain = {
      ...plain,
      parameters,
      // Otherwise a command outside the sandbox could run a file that a confined one is just writing.
      executionMode: "sequential",
      execute: (id, input, ...rest) => toolFor(input).execute(id, input, ...rest),
    };
    this.#pi.registerTool(tool);
  }

  /** A background job or another session may have left a file to review since the gate saw the call. */
  async #runOutside(permit: Permit, { onData }: ExecOptions, run: () => ReturnType<Exec>): ReturnType<Exec> {
    const { outside, unreviewed } = permit;
    this.#deps.sandbox.checkJobs();
    const unseen = this.#deps
      .newContext()
      .unreviewedPaths()
      .filter((path) => !unreviewed.includes(path));
    if (unseen.length) throw new Error(reviewFirstMessage(unseen));
    this.#deps.onCommand(false);
    try {
      return await run();
    } finally {
      if (outside && outside !== ALLOWED_BY_NAME) onData(Buffer.from(`\n${ranOutsideMessage(outside.why)}`));
    }
  }

  /** Pi's `bash` tool recognises an abort and a timeout by the message of the error. */
  async #runInside(
    words: string[],
    line: ConfinedLine,
    { reviewConnections }: Permit,
    options: ExecOptions,
  ): ReturnType<Exec> {
    const { sandbox, newContext, onCommand } = this.#deps;
    const { onData: onOutput, signal: abort, timeout, env: environment = process.env } = options;
    const deadline = timeoutSignal(timeout);
    const signal = AbortSignal.any([abort, deadline].filter((one) => one !== undefined));
    const job = {
      words,
      line,
      environment,
      onOutput,
      signal,
      reviewConnections,
      allowedWrites: () => [...this.#allowedWrites],
    };
    onCommand(true);
    const { exitCode, notes } = await sandbox.run(newContext, job).catch((error) => {
      onCommand(true);
      throw new Error(notStartedMessage(messageOf(error)));
    });
    if (notes.length) onOutput(Buffer.from(`\n${notes.join("\n")}`));
    if (abort?.aborted) throw new Error("aborted");
    if (deadline?.aborted) throw new Error(`timeout:${timeout}`);
    return { exitCode };
  }
}

function timeoutSignal(seconds: number | undefined): AbortSignal | undefined {
  if (seconds === undefined) return undefined;
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return AbortSignal.timeout(Math.ceil(seconds * 1000));
  throw new Error(`Invalid timeout: it must be above 0 and at most ${MAX_TIMEOUT_SECONDS} seconds`);
}
