import { clip } from "../../text/display.ts";
import { asObject, stringAt } from "../../util/json.ts";
import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import { type Command, UsageError } from "../command.ts";
import type { Output } from "../output.ts";
import { locationsOf, PERMIT_OPTION, POLICY_OPTIONS, warn } from "../policy-options.ts";
import { readCases } from "./case-file.ts";
import { type CaseResult, hasOwnConfig, runCase } from "./run-case.ts";

const MAX_SAID_LINES = 8;

export const test: Command = {
  summary: "Check that calls get the verdicts that you expect",
  usage: ["[OPTIONS] FILE…"],
  details: `A file has one case a line:

    {"id": "env", "steps": [{"tool": "read", "input": {"path": ".env"}, "expect": "deny"}]}

    Each case is judged in an empty home folder, and nothing is run. A case without
    "global" or "project" has your real config. Exits 1 if a case fails.`,
  options: {
    only: { valueName: "PREFIX", description: "The cases whose id starts so" },
    ...POLICY_OPTIONS,
    ...PERMIT_OPTION,
  },
  examples: ["policy.jsonl", "--config standard --only git/ policy.jsonl"],

  async run(args, { out, err }) {
    if (!args.operands.length) throw new UsageError("Name a file of cases.");
    const only = args.value("only") ?? "";
    const cases = args.operands
      .flatMap((file) => readCases(file, (message) => warn(err, [message])))
      .filter(({ id }) => id.startsWith(only))
      .map((one) => ({ agent: args.value("agent"), ...one }));
    if (!cases.length)
      throw new Error(`There is no case${only && ` whose id starts with '${only}'`} in ${args.operands.join(", ")}.`);
    const real = locationsOf(args);
    const agents = new Set(cases.filter((one) => !hasOwnConfig(one)).map((one) => one.agent));
    if (agents.size) {
      const workspace = openWorkspace(real, true);
      warn(err, new Set([...agents].flatMap((name) => requireValidConfig(workspace, name))));
    }
    err.flush();
    const results: CaseResult[] = [];
    for (const one of cases) {
      const result = await runCase(one, real);
      results.push(result);
      if (!args.has("json")) showFailures(out, result);
    }
    const failed = results.filter(({ passed }) => !passed).length;
    const passed = results.length - failed;
    if (args.has("json")) out.json({ passed, failed, cases: results });
    (args.has("json") ? err : out).line([failed ? "deny" : "allow", `${passed} passed, ${failed} failed`]);
    return failed ? 1 : 0;
  },
};

function showFailures(out: Output, { id, where, steps }: CaseResult): void {
  for (const { tool, input, fault, said } of steps.filter((step) => step.fault)) {
    const call = tool ? (stringAt(asObject(input), "command") ?? `${tool} ${JSON.stringify(input)}`) : String(input);
    out.line(["deny", "FAIL "], ["strong", id], `: ${fault}`, ["faint", id === where ? "" : `  ${where}`]);
    out.line(`     ${clip(call, 200)}`);
    // Of a prompt, only the parts that ask are shown. The call stands before them, and the choices after.
    const lines = said.split("\n\nPermission Required")[0]?.split("\n") ?? [];
    const firstPart = lines.findIndex((line) => line.startsWith("? "));
    const relevant = lines.slice(Math.max(0, firstPart)).filter(Boolean);
    for (const line of relevant.slice(0, MAX_SAID_LINES)) out.line(["faint", `     ${clip(line, 300)}`]);
  }
  out.flush();
}
