import { createBashToolDefinition, type ExtensionAPI, getShellConfig } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../calls/tool-call.ts";
import { locateToolPath } from "../calls/tool-path.ts";
import type { Effect } from "../effects/effect.ts";
import type { EvaluationContext } from "../engine/context.ts";
import { expandTilde } from "../paths/native.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { stringAt } from "../util/json.ts";
import { confinedOperations } from "./confined-operations.ts";

const UNCONFINED = {
  type: "boolean",
  description:
    "Commands that no rule allows run in a sandbox without network, whose background processes end with the command. Set this only if a command cannot work there. The user is asked.",
};

interface Dependencies {
  readonly cwd: string;
  readonly store: string;
  context(): EvaluationContext;
  warn(message: string): void;
}

/** Stands in for Pi's `bash` tool while the sandbox is on, so that the call itself stays as the model wrote it. */
export class ConfinedBash {
  readonly #pi: ExtensionAPI;
  readonly #deps: Dependencies;
  readonly #sandbox: Sandbox;
  /** By their input, because providers repeat ids. A call that is not in here is confined. */
  readonly #unconfined = new WeakSet<object>();
  readonly #effects = new WeakMap<object, readonly Effect[]>();
  /** A script can run the `write` tool beside a command. These are the real paths of the present run. */
  readonly #written = new Set<string>();
  /** Pi hands back this very object, for as long as the tool is ours. */
  #parameters: object | undefined;

  constructor(pi: ExtensionAPI, deps: Dependencies) {
    this.#pi = pi;
    this.#deps = deps;
    this.#sandbox = new Sandbox(deps.store, deps.warn);
  }

  /** Returns whether commands can be confined. A run keeps the tools that it began with, so this must precede one. */
  prepare(context: EvaluationContext): boolean {
    this.#written.clear();
    if (!context.config.settings.sandbox || !this.#sandbox.isReady(context)) return false;
    const tool = this.#tool();
    if (!tool || tool.parameters === this.#parameters) return tool !== undefined;
    if (tool.sourceInfo.path !== "builtin:bash")
      return this.#sandbox.unavailable(`${tool.sourceInfo.path} has replaced Pi's bash tool`);
    this.#register();
    return true;
  }

  isReady(context: EvaluationContext): boolean {
    return (
      this.#parameters !== undefined && this.#tool()?.parameters === this.#parameters && this.#sandbox.isReady(context)
    );
  }

  /** Takes note of a call that has passed the gate. A command is confined if `effects` are given. */
  admit({ name, input }: ToolCall, effects: readonly Effect[] | undefined): void {
    if (effects) this.#effects.set(input, effects);
    else if (name === "bash") this.#unconfined.add(input);
    else if (name === "write" && this.#parameters)
      this.#written.add(locateToolPath(stringAt(input, "path") ?? "", this.#deps.context().paths).real);
  }

  #tool(): ReturnType<ExtensionAPI["getAllTools"]>[number] | undefined {
    return this.#pi.getAllTools().find(({ name }) => name === "bash");
  }

  #register(): void {
    const { cwd, context } = this.#deps;
    const { shellCommandPrefix: commandPrefix, shellPath: given } = this.#pi.getSettings();
    const shellPath = given && expandTilde(given);
    const plain = createBashToolDefinition(cwd, { commandPrefix, shellPath });
    const confined = (effects: readonly Effect[]): typeof plain => {
      const { shell, args } = getShellConfig(shellPath);
      const operations = confinedOperations((command, job) =>
        this.#sandbox.run(context, {
          ...job,
          effects,
          spared: () => [...this.#written],
          words: [shell, ...args, command],
        }),
      );
      return createBashToolDefinition(cwd, { commandPrefix, operations });
    };
    const parameters = { ...plain.parameters, properties: { ...plain.parameters.properties, unconfined: UNCONFINED } };
    this.#parameters = parameters;
    const tool: typeof plain = {
      ...plain,
      parameters,
      // What another call writes meanwhile would be taken for the confined command's doing.
      executionMode: "sequential",
      execute: (id, input, ...rest) =>
        (this.#unconfined.has(input) ? plain : confined(this.#effects.get(input) ?? [])).execute(id, input, ...rest),
    };
    this.#pi.registerTool(tool);
  }
}
