import fs from "node:fs";
import { suggestion } from "../config/suggestion.ts";
import { packageFile } from "../package-files.ts";
import { messageOf } from "../text/display.ts";
import { COMMON_OPTIONS, type Command, Given, type Streams, UsageError } from "./command.ts";
import { showHelp, showOverview } from "./help.ts";
import { Output } from "./output.ts";

/** Each is loaded when it is wanted, so that none slows another's start. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["check", async () => (await import("./check.ts")).check],
  ["test", async () => (await import("./cases/index.ts")).test],
  ["lint", async () => (await import("./lint/index.ts")).lint],
  ["replay", async () => (await import("./replay/index.ts")).replay],
  ["init", async () => (await import("./init.ts")).init],
  ["approvals", async () => (await import("./approvals.ts")).approvals],
  ["log", async () => (await import("./log.ts")).log],
]);

/** Returns the exit code. Every failure is 2, which no verdict has. */
export async function main(args: readonly string[]): Promise<number> {
  const streams = { out: new Output(1), err: new Output(2) };
  try {
    const code = await dispatch(args, streams);
    streams.err.flush();
    streams.out.flush();
    return code;
  } catch (error) {
    const name = args.find((word) => COMMANDS.has(word));
    streams.err.paragraph(`pi-permit: ${messageOf(error)}`);
    if (error instanceof UsageError) streams.err.line(`See pi-permit ${name ? `${name} ` : ""}--help.`);
    streams.err.flush();
    return 2;
  }
}

async function dispatch(args: readonly string[], streams: Streams): Promise<number> {
  const [name = "", ...rest] = args[0] === "help" ? [...args.slice(1, 2), "--help"] : args;
  const load = COMMANDS.get(name);
  if (!load) return withoutCommand(name, streams);
  const command = await load();
  const given = new Given(rest, { ...command.options, ...COMMON_OPTIONS });
  if (!given.has("help")) return command.run(given, streams);
  showHelp(streams.out, name, command);
  return 0;
}

async function withoutCommand(word: string, { out, err }: Streams): Promise<number> {
  if (word === "--version" || word === "-v") {
    out.line(JSON.parse(fs.readFileSync(packageFile("package.json"), "utf8")).version);
    return 0;
  }
  if (word && word !== "--help" && word !== "-h") {
    const hint = word.startsWith("-") ? " Options follow the command." : suggestion(word, [...COMMANDS.keys()]);
    throw new UsageError(`Unknown command '${word}'.${hint}`);
  }
  const commands = await Promise.all([...COMMANDS].map(async ([name, load]) => [name, await load()] as const));
  showOverview(word ? out : err, new Map(commands));
  return word ? 0 : 2;
}
