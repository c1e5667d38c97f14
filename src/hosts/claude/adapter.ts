import path from "node:path";
import type { ToolCall } from "../../calls/tool-call.ts";
import { userFolderOf } from "../../host-table.ts";
import { expandTilde, foldersAround } from "../../paths/native.ts";
import { asObject, stringAt } from "../../util/json.ts";
import type { Adapter, Payload, Translation } from "../adapter.ts";
import { fileCall, folderOfGlob, hookOutput, mcpCallByName, required, shellCall } from "../translations.ts";
import { claudeShell } from "./shell.ts";

const candidatePaths = (given: string, home: string): string[] => [given, expandTilde(given.trim(), home)];

const file =
  (tool: string, key = "file_path"): Translation =>
  (payload, { home }) =>
    fileCall(payload, tool, required(payload, key), { candidates: candidatePaths(required(payload, key), home) });

/** Claude Code's Grep runs ripgrep, also on hidden files. Its `glob` may be a list. */
const grep: Translation = (payload, { home }) => {
  const [given, glob = "", type] = ["path", "glob", "type"].map((key) => stringAt(payload.input, key));
  const globs = glob.split(/\s+/).flatMap((one) => (one.includes("{") ? [one] : one.split(",")));
  const options = [
    "--hidden",
    ...(type ? [`--type=${type}`] : []),
    ...globs.filter(Boolean).map((one) => `--glob=${one}`),
  ];
  const search = { options, exclusionHint: "!% to the glob" };
  return fileCall(payload, "grep", given, { candidates: candidatePaths(given || ".", home), search });
};

const glob: Translation = (payload, { home }) => {
  const pattern = required(payload, "pattern");
  const given = path.isAbsolute(pattern) ? folderOfGlob(pattern) : stringAt(payload.input, "path");
  return fileCall(payload, "find", given, { candidates: candidatePaths(given || ".", home) });
};

/** Its script is only read, and is often one that Claude Code has saved beside the transcript. */
const workflow: Translation = (payload, paths) => {
  const files = stringAt(payload.input, "scriptPath") ? file("read", "scriptPath")(payload, paths).files : undefined;
  return { name: payload.tool, input: payload.input, folder: payload.cwd, files, unknownTool: true };
};

const bash = (payload: Payload): ToolCall => shellCall(payload, { shell: claudeShell() });

const renamed =
  (name: string): Translation =>
  ({ input }): ToolCall => ({ name, input });

/** The folder of a session's transcript is named after the project. */
export const folderNameOf = (project: string): string => project.replace(/[^a-z\d]/gi, "-");

function projectByTranscript({ cwd, fields }: Payload): string {
  const slug = path.basename(path.dirname(stringAt(fields, "transcript_path") ?? ""));
  return foldersAround(cwd).find((folder) => folderNameOf(folder) === slug) ?? cwd;
}

/** Whether our allow would also let the call out of Claude Code's own sandbox or plan mode. */
const allowGrantsMore = ({ input, fields }: Payload): boolean =>
  Boolean(input.dangerouslyDisableSandbox) || fields.permission_mode === "plan";

export const claudeAdapter: Adapter = {
  events: ["PreToolUse", "PermissionRequest"],
  tools: {
    Bash: bash,
    Monitor: (payload) =>
      "command" in payload.input ? bash(payload) : { name: payload.tool, input: payload.input, unknownTool: true },
    PowerShell: renamed("powershell"),
    Read: file("read"),
    Write: file("write"),
    Edit: file("edit"),
    MultiEdit: file("edit"),
    NotebookEdit: file("edit", "notebook_path"),
    Grep: grep,
    Glob: glob,
    Workflow: workflow,
    Skill: (payload) => ({ name: "skill", input: { name: required(payload, "skill").trim().replace(/^\//, "") } }),
    ListMcpResourcesTool: renamed("list_mcp_resources"),
    ReadMcpResourceTool: renamed("read_mcp_resource"),
    ReadMcpResourceDirTool: renamed("read_mcp_resource"),
  },
  projectOf: (payload) => process.env.CLAUDE_PROJECT_DIR || projectByTranscript(payload),
  mcpCall: (payload) => mcpCallByName(payload, stringAt(asObject(payload.fields.mcp_server), "name")),
  ownFolders({ fields }, home) {
    const own = (names: string): string[] =>
      names.split(" ").map((name) => path.join(userFolderOf("claude", home), name));
    const transcript = stringAt(fields, "transcript_path");
    const sessions = transcript ? [path.dirname(transcript)] : [];
    const notes = own("plans agent-memory");
    return {
      read: [...own("agents commands plugins rules skills CLAUDE.md"), ...notes, ...sessions],
      write: [...notes, ...sessions.map((folder) => path.join(folder, "memory"))],
    };
  },
  // If nobody is there, Claude Code itself refuses an ask.
  canAsk: () => true,
  reply: (answer, payload) =>
    answer.verdict === "allow" && allowGrantsMore(payload) ? undefined : hookOutput(answer, payload),
};
