import {
  type BashOperations,
  createBashToolDefinition,
  type ExtensionAPI,
  getShellConfig,
} from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../calls/tool-call.ts";
import { locateToolPath } from "../calls/tool-path.ts";
import type { Effect } from "../effects/effect.ts";
import type { EvaluationContext } from "../engine/context.ts";
import { expandTilde } from "../paths/native.ts";
import { BACKGROUND_JOBS_ENDED, notStartedMessage, SANDBOX_ERRORS, WAS_CONFINED } from "../sandbox/messages.ts";
import { type Result, Sandbox } from "../sandbox/sandbox.ts";
import { messageOf } from "../text/display.ts";
import { stringAt } from "../util/json.ts";

type Exec = BashOperations["exec"];

const MAX_TIMEOUT_SECONDS = (2 ** 31 - 1) / 1000;

const UNCONFINED_PARAMETER = {
  type: "boolean",
  description:
    "Commands that no rule allows run in a sandbox without network, whose background processes end with the command. Set this only if a command cannot work there. The user is asked.",
};

interface Dependencies {
  readonly cwd: string;
  readonly dataFolder: string;
  newContext(): EvaluationContext;
  warn(message: string): void;
}

/** Replaces Pi's `bash` tool while the sandbox is on, so that the call itself can stay as the model wrote it. */
export class ConfinedBash {
  readonly #pi: ExtensionAPI;
  readonly #deps: Dependencies;
  readonly #sandbox: Sandbox;
  /** Calls are known by their input object, because providers reuse ids. A call that is not in here is confined. */
  readonly #unconfined = new WeakSet<object>();
  readonly #effects = new WeakMap<object, readonly Effect[]>();
  /** The real paths that the `write` tool may write in this agent run. A script can run that tool during a command. */
  readonly #allowedWrites = new Set<string>();
  /** The schema of our tool. Pi returns this same object for as long as no other extension has replaced the tool. */
  #parameters: object | undefined;

  constructor(pi: ExtensionAPI, deps: Dependencies) {
    this.#pi = pi;
    this.#deps = deps;
    this.#sandbox = new Sandbox(deps.dataFolder, deps.warn);
  }

  /** Returns whether commands can be confined. Call it before an agent run, which keeps the tools it starts with. */
  prepare(context: EvaluationContext): boolean {
    this.#allowedWrites.clear();
    if (!context.config.settings.sandbox || !this.#sandbox.isReady(context)) return false;
    const tool = this.#currentTool();
    if (!tool || tool.parameters === this.#parameters) return tool !== undefined;
    if (tool.sourceInfo.path !== "builtin:bash")
      return this.#sandbox.reportUnavailable(`${tool.sourceInfo.path} has replaced Pi's bash tool`);
    this.#register();
    return true;
  }

  isReady(context: EvaluationContext): boolean {
    return (
      this.#parameters !== undefined &&
      this.#currentTool()?.parameters === this.#parameters &&
      this.#sandbox.isReady(context)
    );
  }

  /** Records a call that has passed the gate. A command will be confined if its `effects` are given. */
  recordAllowedCall({ name, input }: ToolCall, effects: readonly Effect[] | undefined): void {
    if (effects) this.#effects.set(input, effects);
    else if (name === "bash") this.#unconfined.add(input);
    else if (name === "write" && this.#parameters)
      this.#allowedWrites.add(locateToolPath(stringAt(input, "path") ?? "", this.#deps.newContext().paths).real);
  }

  #currentTool(): ReturnType<ExtensionAPI["getAllTools"]>[number] | undefined {
    return this.#pi.getAllTools().find(({ name }) => name === "bash");
  }

  #register(): void {
    const { cwd } = this.#deps;
    const { shellCommandPrefix: commandPrefix, shellPath: configuredShell } = this.#pi.getSettings();
    const shellPath = configuredShell && expandTilde(configuredShell);
    const plain = createBashToolDefinition(cwd, { commandPrefix, shellPath });
    const confined = (effects: readonly Effect[]): typeof plain => {
      const { shell, args } = getShellConfig(shellPath);
      const exec: Exec = (command, _cwd, options) => this.#exec([shell, ...args, command], effects, options);
      return createBashToolDefinition(cwd, { commandPrefix, operations: { exec } });
    };
    const properties = { ...plain.parameters.properties, unconfined: UNCONFINED_PARAMETER };
    const parameters = { ...plain.parameters, properties };
    this.#parameters = parameters;
    const tool: typeof plain = {
      ...plain,
      parameters,
      // Otherwise a file that another call writes meanwhile would be blamed on the confined command.
      executionMode: "sequential",
      execute: (id, input, ...rest) =>
        (this.#unconfined.has(input) ? plain : confined(this.#effects.get(input) ?? [])).execute(id, input, ...rest),
    };
    this.#pi.registerTool(tool);
  }

  /** Runs a command for Pi's `bash` tool, which recognises an abort and a timeout by the message of the error. */
  async #exec(words: readonly string[], effects: readonly Effect[], options: Parameters<Exec>[2]): ReturnType<Exec> {
    const { onData, signal: abort, timeout, env: environment = process.env } = options;
    const deadline = timeoutSignal(timeout);
    const signal = AbortSignal.any([abort, deadline].filter((one) => one !== undefined));
    let sawSandboxError = false;
    const onOutput = (data: Buffer): void => {
      sawSandboxError ||= SANDBOX_ERRORS.test(data.toString("latin1"));
      onData(data);
    };
    const job = { words, effects, environment, onOutput, signal, allowedWrites: () => [...this.#allowedWrites] };
    const result = await this.#sandbox.run(this.#deps.newContext, job).catch((error) => {
      throw new Error(notStartedMessage(messageOf(error)));
    });
    const note = noteForModel(result, sawSandboxError);
    if (note) onData(Buffer.from(`\n${note}`));
    if (abort?.aborted) throw new Error("aborted");
    if (deadline?.aborted) throw new Error(`timeout:${timeout}`);
    return { exitCode: result.exitCode || (result.violation ? 1 : 0) };
  }
}

function timeoutSignal(seconds: number | undefined): AbortSignal | undefined {
  if (seconds === undefined) return undefined;
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return AbortSignal.timeout(Math.ceil(seconds * 1000));
  throw new Error(`Invalid timeout: it must be above 0 and at most ${MAX_TIMEOUT_SECONDS} seconds`);
}

function noteForModel(result: Result, sawSandboxError: boolean): string | undefined {
  if (result.violation) return `${result.violation}\n${WAS_CONFINED}`;
  if (result.exitCode || sawSandboxError) return WAS_CONFINED;
  return result.hadBackgroundJobs ? BACKGROUND_JOBS_ENDED : undefined;
}
