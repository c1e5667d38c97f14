import path from "node:path";
import { userFolderOf } from "../../host-table.ts";
import { foldersAround } from "../../paths/native.ts";
import { asObject, type JsonObject, objectsIn, stringAt } from "../../util/json.ts";
import type { History, HistoryContext } from "../history.ts";
import { folderNameOf } from "./adapter.ts";

/** A subagent starts in the folder that its parent has changed to, which need not be the project. */
function projectOf(record: JsonObject, file: string, { projects }: HistoryContext): string | undefined {
  const [cwd, session = ""] = [stringAt(record, "cwd"), stringAt(record, "sessionId")];
  if (!cwd) return undefined;
  const isSubagent = record.isSidechain === true || file.includes(`${path.sep}subagents${path.sep}`);
  const names = file.split(path.sep);
  const named = foldersAround(cwd).find((folder) => names.includes(folderNameOf(folder)));
  const project = named ?? (isSubagent ? projects.get(session) : undefined) ?? cwd;
  if (!isSubagent) projects.set(session, project);
  return project;
}

/** Where the hook was told that the transcript is. The file may be a subagent's, or may have been moved since. */
function transcriptPath(file: string, project: string, home: string): string {
  const root = path.join(userFolderOf("claude", home), "projects");
  const [folder = ".."] = path.relative(root, file).split(path.sep);
  return path.join(root, folder === ".." ? folderNameOf(project) : folder, path.basename(file));
}

/** A fork starts with copies of its parent's records, which have lost their `cwd`. So the originals are preferred. */
function hasOriginal(record: JsonObject, file: string, { files }: HistoryContext): boolean {
  const origin = stringAt(record, "requestSessionId");
  if (!origin || origin === record.sessionId) return false;
  return files.has(path.join(path.dirname(file), `${origin}.jsonl`));
}

export const claudeHistory: History = {
  folders: (userFolder) => [path.join(userFolder, "projects")],
  marksTranscript: (record) => (record.type === "user" || record.type === "assistant") && "message" in record,
  isBookkeeping: ({ type, sessionId, display, leafUuid, messageId }) =>
    Boolean(display ?? (type && (sessionId ?? leafUuid ?? messageId))),
  reader(file, context) {
    let project: string | undefined;
    let fields: JsonObject | undefined;
    return (record) => {
      project ??= projectOf(record, file, context);
      if (project) fields ??= { transcript_path: transcriptPath(file, project, context.home) };
      if (record.type !== "assistant" || hasOriginal(record, file, context)) return [];
      const uses = objectsIn(asObject(record.message).content).filter(({ type }) => type === "tool_use");
      return uses.map((use) => ({
        id: stringAt(use, "id"),
        project,
        cwd: stringAt(record, "cwd"),
        tool: stringAt(use, "name") ?? "",
        input: asObject(use.input),
        fields,
      }));
    };
  },
};
