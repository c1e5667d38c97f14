import { messageOf } from "../text/display.ts";
import { COMMON_OPTIONS, type Command, Given, type Streams, UsageError } from "./command.ts";
import { showHelp } from "./help.ts";
import { Output } from "./output.ts";

export const runCommand = (name: string, command: Command, args: readonly string[]): Promise<number> =>
  reported(`pi-permit ${name}`, (streams) => {
    const given = new Given(args, { ...command.options, ...COMMON_OPTIONS });
    if (!given.has("help")) return command.run(given, streams);
    showHelp(streams.out, name, command);
    return 0;
  });

/** Returns the exit code. Every failure is 2, which no verdict has. */
export async function reported(called: string, job: (streams: Streams) => number | Promise<number>): Promise<number> {
  const streams = { out: new Output(1), err: new Output(2) };
  try {
    const code = await job(streams);
    streams.err.flush();
    streams.out.flush();
    return code;
  } catch (error) {
    streams.err.paragraph(`pi-permit: ${messageOf(error)}`);
    if (error instanceof UsageError) streams.err.line(`See ${called} --help.`);
    streams.err.flush();
    return 2;
  }
}
