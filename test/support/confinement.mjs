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
  async function run(command, { environment, effects = [], line, signal = AbortSignal.timeout(60_000) } = {}) {
    let output = "";
    const result = await sandbox.run(context, {
      words: ["/bin/bash", "-c", command],
      line: line ?? { command, effects, openings: [], runsCode: true, onlyReads: false },
      allowedWrites: () => [],
      signal,
      environment: { HOME: opened.home, PATH: process.env.PATH, ...environment },
      onOutput: (data) => {
        output += data;
      },
    });
    return { ...result, output, note: result.notes.join("\n"), toReview: result.unreviewed.map(({ path }) => path) };
  }

  return {
    ...opened,
    notices,
    evaluation,
    run,
    close: () => sandbox.close(),
    /** `confined` and `outside` run unasked. `ask` is followed by where the line then runs. */
    verdict(command, input) {
      const { verdict, confined, outside } = evaluation({ command, ...input });
      const place = (confined && "confined") ?? (outside && "outside");
      return verdict === "allow" ? (place ?? verdict) : [verdict, place].filter(Boolean).join(" ");
    },
    answer: (command, askUser, input) =>
      opened.gate.review(
        { sandbox, id: "call", call: { name: "bash", input: { command, ...input } } },
        opened.queueOf(askUser),
      ),
    /** Runs a command as the gate would after a yes. It throws unless that is in the sandbox. */
    approve(command, settings) {
      const { confined, outside, verdict } = evaluation({ command });
      if (!confined) throw new Error(`${command}: ${outside?.why ?? verdict}`);
      return run(command, { ...settings, line: confined });
    },
    /** Runs the commands one after another in one sandbox, and returns those that succeed. */
    async succeeding(commands, settings) {
      const script = commands.map((command, index) => `(${command}\n) >/dev/null 2>&1 && echo ${index}`).join("\n");
      const { output } = await run(script, settings);
      return output.split("\n").flatMap((index) => commands[index] ?? []);
    },
  };
}
