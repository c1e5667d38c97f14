import fs from "node:fs";
import path from "node:path";
import { type HostName, userFolderOf } from "../host-table.ts";
import { HISTORIES } from "./index.ts";

type OnError = (file: string, error: unknown) => void;

/** Codex may compress a transcript. An older Gemini CLI wrote each as one JSON object. */
const TRANSCRIPT_NAME = /\.jsonl(?:\.zst)?$|[/\\](?:session-|chats[/\\](?:[^/\\]+[/\\])?)[^/\\]*\.json$/;

/** The files of a host's past sessions, with those of subagents. It opens none of them, and never throws. */
export const historyFilesOf = (host: HostName, home: string, onError: OnError = () => {}): string[] =>
  HISTORIES[host]
    .folders(userFolderOf(host, home))
    .filter(fs.existsSync)
    .flatMap((folder) => transcriptsBeneath(folder, onError));

/** The files that are named like transcripts, sorted. Links are followed, but no folder is entered twice. */
export function transcriptsBeneath(root: string, onError: OnError): string[] {
  const found: string[] = [];
  const entered = new Set<string>();
  const enter = (folder: string): void => {
    const real = fs.realpathSync(folder);
    if (entered.has(real)) return;
    entered.add(real);
    for (const name of fs.readdirSync(folder)) visit(path.join(folder, name));
  };
  const visit = (file: string): void => {
    try {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      if (stats?.isDirectory()) enter(file);
      else if (stats?.isFile() && TRANSCRIPT_NAME.test(file)) found.push(file);
    } catch (error) {
      onError(file, error);
    }
  };
  visit(root);
  return found.sort();
}
