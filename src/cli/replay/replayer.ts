import path from "node:path";
import { HOST_NAMES, HOSTS, userFolderOf } from "../../host-table.ts";
import type { HistoryContext } from "../../hosts/history.ts";
import { messageOf, plural } from "../../text/display.ts";
import { hookJudges } from "./hook-judge.ts";
import type { Choices, Judge } from "./judge.ts";
import { piJudges } from "./pi-judge.ts";
import { SeenCalls } from "./seen-calls.ts";
import type { SessionFile } from "./session-file.ts";
import type { Statistics } from "./statistics.ts";

/** Judges each call of the files once, and adds it to `stats`. */
export async function replayFiles(
  files: readonly SessionFile[],
  choices: Choices,
  stats: Statistics,
  onProgress: () => void,
): Promise<void> {
  const paths = new Set(files.map((file) => file.path));
  const context: HistoryContext = { home: choices.locations.home, files: paths, projects: new Map() };
  const [startPi, startHook, seen] = [piJudges(choices), hookJudges(choices), new SeenCalls()];
  for (const file of files) {
    let judge: Judge | undefined;
    for await (const [source, call] of file.calls(context, seen)) {
      judge ??= source === "pi" ? startPi(call.project) : startHook(source, file.path);
      const outcome = await judge(call);
      if (outcome) stats.countCall(source, outcome);
      else stats.unreadableCalls++;
      onProgress();
    }
    finishFile(file, choices, stats);
    onProgress();
  }
}

function finishFile(file: SessionFile, choices: Choices, stats: Statistics): void {
  const { source, failure, damagedLines } = file;
  if (failure && file.namedByUser) throw new Error(`Cannot read ${file.path}: ${messageOf(failure)}.`);
  if (failure) choices.warnings.cannotRead(file.path, failure);
  else if (!source && !file.hasBookkeeping) reportNoSession(file, choices);
  if (source) stats.countSession(source);
  // A file without any record may be a session of which nothing is left.
  if (!damagedLines || (file.records && !source && !file.hasBookkeeping)) return;
  stats.damagedLines += damagedLines;
  choices.warnings.add("damaged", `${file.path} has ${plural(damagedLines, "line")} that cannot be read.`);
}

function reportNoSession({ path: file, namedByUser }: SessionFile, { locations, warnings }: Choices): void {
  const message = `${file} is not a Pi session, nor a transcript of another agent.`;
  if (namedByUser) throw new Error(message);
  const isInHostsFolder = HOST_NAMES.some(
    (host) =>
      file.startsWith(userFolderOf(host, locations.home) + path.sep) ||
      file.split(path.sep).includes(HOSTS[host].folder),
  );
  if (!isInHostsFolder && !file.endsWith(".json")) warnings.add("foreign", message);
}
