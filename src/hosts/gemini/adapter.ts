import path from "node:path";
import { userFolderOf } from "../../host-table.ts";
import { expandBraces, widestName } from "../../text/portable-globs.ts";
import { asObject, stringAt } from "../../util/json.ts";
import type { Adapter, Translation } from "../adapter.ts";
import { fileCall, folderOfGlob, mcpCall, required, shellCall } from "../translations.ts";
import { candidatePaths, filesWithSameEnding } from "./paths.ts";
import { isAtTerminal } from "./terminal.ts";

const file =
  (tool: string): Translation =>
  (payload, paths) => {
    const given = required(payload, "file_path");
    const candidates = candidatePaths(given, paths);
    const others = tool === "edit" && payload.input.old_string !== "" ? filesWithSameEnding(candidates, paths) : [];
    return fileCall(payload, tool, given, { candidates: [...candidates, ...others] });
  };

const folder =
  (tool: string): Translation =>
  (payload, paths) => {
    const given = stringAt(payload.input, "dir_path");
    return fileCall(payload, tool, given, { candidates: candidatePaths(given || ".", paths) });
  };

/** Gemini CLI reads hidden files too if it has no ripgrep. */
const grep: Translation = (payload, paths) => {
  const [given, glob] = ["dir_path", "include_pattern"].map((key) => stringAt(payload.input, key));
  // Its ways of searching count a glob's folders from different places, so only the last name is relied on.
  const names = glob && !glob.startsWith("!") ? expandBraces(glob).map(widestName) : [];
  const options = [
    "--hidden",
    ...(payload.input.no_ignore ? ["--no-ignore"] : []),
    ...names.map((name) => `--glob=${name}`),
  ];
  const search = { options, exclusionHint: "an include_pattern that does not match %" };
  return fileCall(payload, "grep", given, { candidates: candidatePaths(given || ".", paths), search });
};

/** These globs ignore letter case, so only a plain ending such as `*.ts` is used to narrow them. */
const readMany: Translation = (payload) => {
  const { include, file_filtering_options: filtering } = payload.input;
  if (!Array.isArray(include) || !include.length)
    throw new Error('the input of read_many_files needs "include", as a list');
  const ignoring = asObject(filtering).respect_git_ignore === false ? ["--no-ignore"] : [];
  const files = include.flatMap((one) => {
    const glob = String(one).replaceAll("\\", "/");
    const ending = /\*[\w.-]*(?:[\w.-]|\{[\w.,-]+\})$/.exec(glob)?.[0];
    const search = { options: ["--hidden", ...ignoring, ...(ending ? [`--iglob=${ending}`] : [])] };
    return fileCall(payload, "read", folderOfGlob(glob), { search }).files ?? [];
  });
  return { name: "read", input: payload.input, folder: payload.cwd, files };
};

const shell: Translation = (payload) =>
  shellCall(payload, {
    name: process.platform === "win32" ? "powershell" : "bash",
    folder: path.resolve(payload.cwd, stringAt(payload.input, "dir_path") ?? "."),
  });

export const geminiAdapter: Adapter = {
  events: ["BeforeTool"],
  tools: {
    run_shell_command: shell,
    read_file: file("read"),
    write_file: file("write"),
    replace: file("edit"),
    read_many_files: readMany,
    grep_search: grep,
    search_file_content: grep,
    glob: folder("find"),
    list_directory: folder("ls"),
    activate_skill: (payload) => ({ name: "skill", input: { name: required(payload, "name") } }),
    list_mcp_resources: ({ tool: name, input }) => ({ name, input: { server: input.serverName } }),
    // Its URI starts with the server's name.
    read_mcp_resource: (payload) => ({
      name: payload.tool,
      input: {
        server: required(payload, "uri").split(":", 1)[0],
        uri: required(payload, "uri").replace(/^[^:]*:(?!\/\/)/, ""),
      },
    }),
  },
  projectOf: ({ cwd }) => cwd,
  mcpCall(payload) {
    const [server, tool] = ["server_name", "tool_name"].map((key) =>
      stringAt(asObject(payload.fields.mcp_context), key),
    );
    const [, first, rest] = /^mcp_([^_]+)_(.+)$/s.exec(payload.tool) ?? [];
    if (server && tool) return mcpCall(payload, server, tool);
    return first && rest ? mcpCall(payload, first, rest) : undefined;
  },
  ownFolders({ fields }, home) {
    const own = userFolderOf("gemini", home);
    // A project's plans, memory and long outputs lie beside its chats.
    const project = /^.*\/tmp\/[^/]+(?=\/chats\/)/.exec(stringAt(fields, "transcript_path") ?? "")?.[0];
    const write = [path.join(own, "GEMINI.md"), ...(project ? [project] : [])];
    return {
      read: [...write, path.join(own, "skills"), path.join(own, "extensions"), path.join(home, ".agents/skills")],
      write,
    };
  },
  canAsk: isAtTerminal,
  reply(answer) {
    if (answer.verdict === "allow") return undefined;
    return answer.verdict === "ask"
      ? { decision: "ask", systemMessage: answer.reason }
      : { decision: "deny", reason: answer.reason };
  },
};
