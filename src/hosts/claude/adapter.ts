import path from "node:path";
import type { ToolCall } from "../../calls/tool-call.ts";
import { hostFolders } from "../../host-table.ts";
import { asObject, stringAt } from "../../util/json.ts";
import { foldersAround, withHome } from "../../workspace/pi-settings.ts";
import type { Adapter, Payload, Translation } from "../adapter.ts";
import { fileCall, folderOfGlob, hookOutput, mcpCallByName, required, shellCall } from "../translations.ts";

const readingsOf = (given: string, home: string): string[] => [given, withHome(given.trim(), home)];

const file =
  (tool: string, key = "file_path"): Translation =>
  (payload, { home }) =>
    fileCall(payload, tool, required(payload, key), { readings: readingsOf(required(payload, key), home) });

/** It runs ripgrep on hidden files too, with each glob of a list. */
const grep: Translation = (payload, { home }) => {
  const [given, glob = "", type] = ["path", "glob", "type"].map((key) => stringAt(payload.input, key));
  const globs = glob.split(/\s+/).flatMap((one) => (one.includes("{") ? [one] : one.split(",")));
  const options = [
    "--hidden",
    ...(type ? [`--type=${type}`] : []),
    ...globs.filter(Boolean).map((one) => `--glob=${one}`),
  ];
  const search = { options, exclusionHint: "!% to the glob" };
  return fileCall(payload, "grep", given, { readings: readingsOf(given || ".", home), search });
};

const glob: Translation = (payload, { home }) => {
  const pattern = required(payload, "pattern");
  const given = path.isAbsolute(pattern) ? folderOfGlob(pattern) : stringAt(payload.input, "path");
  return fileCall(payload, "find", given, { readings: readingsOf(given || ".", home) });
};

const renamed =
  (name: string): Translation =>
  ({ input }): ToolCall => ({ name, input });

/** The folder of the session's transcript is named after the project. */
function projectByTranscript({ cwd, fields }: Payload): string {
  const slug = path.basename(path.dirname(stringAt(fields, "transcript_path") ?? ""));
  return foldersAround(cwd).find((folder) => folder.replace(/[^a-z\d]/gi, "-") === slug) ?? cwd;
}

/** An allow would also answer for leaving the host's sandbox, or its plan mode. */
const liftsMore = ({ input, fields }: Payload): boolean =>
  Boolean(input.dangerouslyDisableSandbox) || fields.permission_mode === "plan";

export const claude: Adapter = {
  title: "Claude Code",
  events: ["PreToolUse", "PermissionRequest"],
  tools: {
    Bash: (payload) => shellCall(payload),
    Monitor: (payload) =>
      "command" in payload.input ? shellCall(payload) : { name: payload.tool, input: payload.input, unknownTool: true },
    PowerShell: renamed("powershell"),
    Read: file("read"),
    Write: file("write"),
    Edit: file("edit"),
    MultiEdit: file("edit"),
    NotebookEdit: file("edit", "notebook_path"),
    Grep: grep,
    Glob: glob,
    Skill: (payload) => ({ name: "skill", input: { name: required(payload, "skill").trim().replace(/^\//, "") } }),
    ListMcpResourcesTool: renamed("list_mcp_resources"),
    ReadMcpResourceTool: renamed("read_mcp_resource"),
    ReadMcpResourceDirTool: renamed("read_mcp_resource"),
  },
  projectOf: (payload) => process.env.CLAUDE_PROJECT_DIR || projectByTranscript(payload),
  mcp: (payload) => mcpCallByName(payload, stringAt(asObject(payload.fields.mcp_server), "name")),
  ownFolders({ fields }, home) {
    const own = (names: string): string[] => names.split(" ").map((name) => path.join(hostFolders(home).claude, name));
    const transcript = stringAt(fields, "transcript_path");
    const sessions = transcript ? [path.dirname(transcript)] : [];
    const notes = own("plans agent-memory");
    return {
      read: [...own("agents commands plugins rules skills CLAUDE.md"), ...notes, ...sessions],
      write: [...notes, ...sessions.map((folder) => path.join(folder, "memory"))],
    };
  },
  // With nobody there, it refuses an ask itself.
  canAsk: () => true,
  reply: (answer, payload) =>
    answer.verdict === "allow" && liftsMore(payload) ? undefined : hookOutput(answer, payload),
};
