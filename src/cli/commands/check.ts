import fs from "node:fs";
import { commandOf, FILE_TOOLS, type ToolCall } from "../../calls/tool-call.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { evaluate } from "../../engine/evaluate.ts";
import { verdictOf } from "../../messages/call-verdict.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { messageOf } from "../../text/display.ts";
import { asObject, type JsonObject } from "../../util/json.ts";
import { openForAnyHost, requireValidConfig } from "../../workspace/open.ts";
import { type Command, type ParsedArgs, UsageError } from "../command.ts";
import { locationsOf, PERMIT_OPTION, POLICY_OPTIONS, TRUST_OPTIONS, trustOf, warn } from "../policy-options.ts";
import { showEffects } from "./effect-tree.ts";

const EXIT_CODES = { allow: 0, deny: 1, ask: 3 };

export const check: Command = {
  summary: "Show a call's verdict, and the rule behind each of its effects",
  usage: ["[OPTIONS] 'COMMAND'", "[OPTIONS] --tool NAME --input JSON"],
  details: `Nothing is run. Saved approvals count. For COMMAND or JSON, - is standard input.
    Exits 0 for allow, 1 for deny and 3 for ask.`,
  options: {
    tool: { valueName: "NAME", description: "The tool, if not bash" },
    input: { valueName: "JSON", description: "The tool's input" },
    ...POLICY_OPTIONS,
    ...PERMIT_OPTION,
    ...TRUST_OPTIONS,
  },
  examples: [
    "'git status && npm publish'",
    `--tool read --input '{"path": ".env"}'`,
    "--config read-only --json 'sed -i s/a/b/ notes.md'",
  ],

  run(args, { out, err }) {
    const call = parseCall(args);
    const agent = args.value("agent");
    const workspace = openForAnyHost(locationsOf(args), trustOf(args));
    const warnings = requireValidConfig(workspace, agent);
    const note = (message: string): void => void warnings.push(message);
    const sandbox = new Sandbox(workspace.locations.sandbox, note);
    const context = new EvaluationContext(workspace, workspace.approvals(note), { agent, sandbox });
    requireArguments(call, context);
    const evaluation = evaluate({ call }, context);
    warn(err, warnings);
    const place = {
      confined: evaluation.verdict === "allow" && Boolean(evaluation.confined),
      outside: evaluation.outside?.why,
    };
    if (args.has("json")) out.json({ ...verdictOf(evaluation), ...place, warnings });
    else showEffects(out, call, evaluation);
    return EXIT_CODES[evaluation.verdict];
  },
};

function parseCall(args: ParsedArgs): ToolCall {
  const [command] = args.operandsUpTo(1, " Put the whole command in quotes.");
  const name = args.value("tool") ?? "bash";
  const input = args.value("input");
  if (command !== undefined && (input || name !== "bash"))
    throw new UsageError("Give either a command, or --tool with --input.");
  if (command !== undefined) return { name, input: { command: readIfDash(command) } };
  if (!input && name === "bash") throw new UsageError("Give a command, or --tool with --input.");
  return { name, input: parseInput(readIfDash(input ?? "{}")) };
}

const readIfDash = (text: string): string => (text === "-" ? new TextDecoder().decode(fs.readFileSync(0)) : text);

function parseInput(text: string): JsonObject {
  try {
    const input: unknown = JSON.parse(text);
    if (asObject(input) !== input || Array.isArray(input)) throw new Error("it is another kind of value");
    return asObject(input);
  } catch (error) {
    throw new UsageError(`--input is not a JSON object: ${messageOf(error)}.`);
  }
}

/** Pi rejects a call without its command or path before the gate sees it, so a verdict on it would mislead. */
function requireArguments(call: ToolCall, { toolInfo }: EvaluationContext): void {
  const { name, input } = call;
  const takesPath = FILE_TOOLS.has(name) && (/^(?:read|write|edit)$/.test(name) || "path" in input);
  const key = name === "bash" ? "command" : takesPath && !commandOf(call, toolInfo) && "path";
  if (key && typeof input[key] !== "string") throw new UsageError(`The input of ${name} needs "${key}", as text.`);
}
