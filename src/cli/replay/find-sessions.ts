import fs from "node:fs";
import path from "node:path";
import type { Locations } from "../../config/locations.ts";
import { userFolderOf } from "../../host-table.ts";
import { historyFilesOf, transcriptsBeneath } from "../../hosts/history-files.ts";
import { didYouMean } from "../../text/suggestion.ts";
import { sessionsFolder } from "../../workspace/pi-settings.ts";
import { SessionFile } from "./session-file.ts";
import { SOURCES, type Source } from "./sources.ts";
import type { Warnings } from "./warnings.ts";

/** An operand names an agent, unless there is a file or folder of that name. */
const sourceNamed = (operand: string): Source | undefined =>
  SOURCES.find((source) => source === operand && !fs.existsSync(operand));

const folderOf = (source: Source, { agentDir, cwd, home }: Locations): string =>
  source === "pi" ? sessionsFolder(agentDir, cwd) : userFolderOf(source, home);

/** Where `findSessions` looks. */
export const placesOf = (operands: readonly string[], locations: Locations): string[] =>
  operands.length
    ? operands.map((operand) => {
        const source = sourceNamed(operand);
        return source ? folderOf(source, locations) : operand;
      })
    : SOURCES.map((source) => folderOf(source, locations));

/** The files that the operands stand for, each once. Without operands, those of every agent. */
export function findSessions(operands: readonly string[], locations: Locations, warnings: Warnings): SessionFile[] {
  const onError = (file: string, error: unknown): void => warnings.cannotRead(file, error);
  const ofSource = (source: Source): [string, boolean][] =>
    (source === "pi"
      ? transcriptsBeneath(folderOf(source, locations), onError)
      : historyFilesOf(source, locations.home, onError)
    ).map((file) => [file, false]);
  const ofOperand = (operand: string): [string, boolean][] => {
    const source = sourceNamed(operand);
    if (source) return ofSource(source);
    const stats = fs.statSync(operand, { throwIfNoEntry: false });
    if (!stats) throw new Error(`The session ${operand} does not exist.${didYouMean(operand, SOURCES)}`);
    if (stats.isFile()) return [[path.resolve(operand), true]];
    if (!stats.isDirectory()) throw new Error(`The session ${operand} is not a regular file.`);
    return transcriptsBeneath(path.resolve(operand), onError).map((file) => [file, false]);
  };
  const files = new Map(operands.length ? operands.flatMap(ofOperand) : SOURCES.flatMap(ofSource));
  // While Codex compresses a transcript, both forms exist.
  const isSecondForm = (file: string): boolean => file.endsWith(".zst") && files.has(file.slice(0, -4));
  return [...files].flatMap(([file, named]) => (isSecondForm(file) ? [] : new SessionFile(file, named)));
}
