import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { userFolderOf } from "../../host-table.ts";
import { ignoreErrors } from "../../paths/disk.ts";
import { foldersAround } from "../../paths/native.ts";
import { asObject, type JsonObject, objectsIn, ownValue, stringAt } from "../../util/json.ts";
import type { History, PastPayload } from "../history.ts";

/** For the tools that Gemini CLI has changed: today's name of each argument, by its former name. */
const RENAMED: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  run_shell_command: { directory: "dir_path" },
  read_file: { absolute_path: "file_path" },
  read_many_files: { paths: "include" },
  list_directory: { path: "dir_path" },
  glob: { path: "dir_path" },
  search_file_content: { path: "dir_path", include: "include_pattern" },
  grep_search: { include: "include_pattern" },
};

/** A transcript has only a hash of its project. The name is beside the folder of chats, or in the list of projects. */
function projectOf(file: string, { projectHash }: JsonObject, home: string): string | undefined {
  const textOf = (...names: string[]): string => fs.readFileSync(path.join(...names), "utf8").trim();
  const [marked] = foldersAround(path.dirname(file))
    .slice(0, 3)
    .flatMap((folder) => ignoreErrors(() => textOf(folder, ".project_root")) || []);
  if (marked) return marked;
  const listed = ignoreErrors(() => JSON.parse(textOf(userFolderOf("gemini", home), "projects.json")).projects);
  return Object.keys(asObject(listed)).find((one) => createHash("sha256").update(one).digest("hex") === projectHash);
}

function payloadOf(call: JsonObject, file: string): PastPayload {
  const tool = stringAt(call, "name") ?? "";
  const renamed = ownValue(RENAMED, tool);
  const entries = Object.entries(asObject(call.args)).map(([key, value]) => [ownValue(renamed, key) ?? key, value]);
  // The tool's own name does not say where the server's name ends.
  const [, name, server] = /^(\S+) \((.+) MCP Server\)$/.exec(stringAt(call, "displayName") ?? "") ?? [];
  const fields = { transcript_path: file, mcp_context: { server_name: server, tool_name: name } };
  return { tool, input: Object.fromEntries(entries), fields };
}

export const geminiHistory: History = {
  folders(userFolder) {
    const root = path.join(userFolder, "tmp");
    return (ignoreErrors(() => fs.readdirSync(root)) ?? []).map((name) => path.join(root, name, "chats"));
  },
  marksTranscript: (record) =>
    record.type === "gemini" || ("sessionId" in record && ("projectHash" in record || "messages" in record)),
  reader(file, { home }) {
    let session: { id?: string; project?: string } | undefined;
    return (record) => {
      session ??= { id: stringAt(record, "sessionId"), project: projectOf(file, record, home) };
      const { id: sessionId, project } = session;
      const calls = [record, ...objectsIn(record.messages)].flatMap(({ toolCalls }) => objectsIn(toolCalls));
      return calls.map((call) => {
        const id = stringAt(call, "id");
        return { ...payloadOf(call, file), id: id && `${sessionId} ${id}`, project };
      });
    };
  },
};
