import { messageOf } from "../text/display.ts";
import { COMMON_OPTIONS, type Command, ParsedArgs, type Streams, UsageError } from "./command.ts";
import { Output } from "./output.ts";

export const runCommand = (name: string, command: Command, words: readonly string[]): Promise<number> =>
  runWithStreams(`pi-permit ${name}`, (streams) => {
    const args = new ParsedArgs(words, { ...command.options, ...COMMON_OPTIONS });
    if (!args.has("help")) return command.run(args, streams);
    showHelp(streams.out, name, command);
    return 0;
  });

/** Runs a job, writes its output and returns its exit code. Every error exits with 2, which no verdict uses. */
export async function runWithStreams(
  name: string,
  job: (streams: Streams) => ReturnType<Command["run"]>,
): Promise<number> {
  const streams = { out: new Output(1), err: new Output(2) };
  try {
    const code = await job(streams);
    streams.err.flush();
    streams.out.flush();
    return code;
  } catch (error) {
    streams.err.paragraph(`pi-permit: ${messageOf(error)}`);
    if (error instanceof UsageError) streams.err.line(`See ${name} --help.`);
    streams.err.flush();
    return 2;
  }
}

function showHelp(out: Output, name: string, { summary, usage, details, options, examples }: Command): void {
  out.line(`${summary}.`);
  out.heading("Usage");
  for (const form of usage) out.line(`  pi-permit ${name} ${form}`.trimEnd());
  out.line();
  out.paragraph(details.replace(/^ +/gm, ""));
  out.heading("Options");
  const rows = Object.entries({ ...options, ...COMMON_OPTIONS }).map(([option, { valueName, short, description }]) => [
    `  ${short ? `-${short}, ` : ""}--${option}${valueName ? ` ${valueName}` : ""}`,
    description,
  ]);
  out.table(rows);
  out.heading("Examples");
  for (const example of examples) out.line(`  pi-permit ${name} ${example}`.trimEnd());
}
