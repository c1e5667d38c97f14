import { evaluate } from "../../src/engine/evaluate.ts";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { whyNoSandbox } from "../bash/sandbox.mjs";
import { openGate } from "./gate.mjs";

export const NEEDS_SANDBOX = { skip: whyNoSandbox() };

/** The gate and the real sandbox on real files. */
export function openSandbox(config, files, options) {
  const opened = openGate(config, files, options);
  const notices = [];
  const sandbox = new Sandbox(opened.locations.sandbox, (message) => notices.push(message));
  const context = () => opened.gate.context({ sandbox });
  const evaluation = (input) => evaluate({ call: { name: "bash", input } }, context());

  /** Runs a command confined, whatever the gate would say of it. */
  async function run(command, { environment, effects = [] } = {}) {
    let output = "";
    const result = await sandbox.run(context, {
      words: ["/bin/bash", "-c", command],
      effects,
      allowedWrites: () => [],
      signal: AbortSignal.timeout(60_000),
      environment: { HOME: opened.home, PATH: process.env.PATH, ...environment },
      onOutput: (data) => {
        output += data;
      },
    });
    return { ...result, output };
  }

  return {
    ...opened,
    notices,
    evaluation,
    run,
    verdict(command, input) {
      const { verdict, confined } = evaluation({ command, ...input });
      return confined ? "confined" : verdict;
    },
    /** Runs the commands one after another in one sandbox, and returns those that succeed. */
    async succeeding(commands, settings) {
      const script = commands.map((command, index) => `(${command}\n) >/dev/null 2>&1 && echo ${index}`).join("\n");
      const { output } = await run(script, settings);
      return output.split("\n").flatMap((index) => commands[index] ?? []);
    },
  };
}
