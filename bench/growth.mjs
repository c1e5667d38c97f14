import { evaluate } from "../src/engine/evaluate.ts";
import { openGate } from "../test/support/gate.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const CALL = { name: "bash", input: { command: "git commit -m a && cat src/a.ts" } };

function judging(command) {
  const { gate } = openGate({ extends: "standard" });
  return () => evaluate({ call: { name: "bash", input: { command } } }, gate.context({}));
}

/** The first call reads the files. */
function firstCall(config) {
  const { gate } = openGate(config);
  return () => [gate, evaluate({ call: CALL }, gate.context({}))];
}

/** By name, the larger size, and what makes the work for a size. The work returns what it holds on to. */
export const GROWING = {
  "commands in a line": {
    size: 5000,
    prepare: (count) => judging(times(count, (index) => `cat f${index}`).join(" && ")),
  },
  "bytes of a here-document": {
    size: 1e6,
    prepare: (count) => judging(`cat > a <<E\n${"$HOME and some text\n".repeat(count / 20)}E`),
  },
  rules: {
    size: 19_000,
    prepare(count) {
      const rules = (make) =>
        Object.fromEntries(times(count / 2, (index) => [make(index), index % 2 ? "allow" : "deny"]));
      return firstCall({
        permission: { bash: rules((index) => `git sub${index} *`), path: rules((index) => `~/d${index}/*`) },
      });
    },
  },
  approvals: {
    size: 20_000,
    prepare(count) {
      const opened = openGate({ extends: "standard" });
      const approvals = times(count, (index) => ({
        project: opened.cwd,
        grant: { kind: "prefix", words: ["tool", `sub${index}`], readOnly: false },
      }));
      opened.write({ [opened.locations.approvals]: { version: 1, approvals } });
      return () => [opened, evaluate({ call: CALL }, opened.gate.context({}))];
    },
  },
};
