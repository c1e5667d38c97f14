import { ownValue } from "../../../util/json.ts";
import { FALLBACK, type SourceRule } from "../rule-list.ts";
import { READING_TOOLS, WRITING_TOOLS } from "./agent.ts";

/** By the names of Gemini CLI's tools in lower case. Its older settings use the names that end in `Tool`. */
const SURFACES: Readonly<Record<string, string>> = {
  ...{ run_shell_command: "bash", shelltool: "bash", activate_skill: "skill" },
  ...{ read_file: "read", readfiletool: "read", write_file: "write", writefiletool: "write" },
  ...{ replace: "edit", edittool: "edit", glob: "find", globtool: "find", list_directory: "ls", lstool: "ls" },
  ...{ grep_search: "grep", search_file_content: "grep", greptool: "grep" },
};

export const surfaceOfTool = (tool: string): string | undefined => ownValue(SURFACES, tool.toLowerCase());

/** Adds a rule about every call of a tool, or of the tools that a wildcard names. */
export function addGeminiTool(rule: SourceRule, tool: string, server?: string): void {
  const [, namedServer = server, namedTool = tool] = /^mcp_([^_]+)(?:_(.+))?$/is.exec(tool) ?? [];
  const surface = surfaceOfTool(tool);
  const [, oldServer, oldTool] = /^(.+?)__(.+)$/s.exec(tool) ?? [];
  if (namedServer !== undefined) addMcp(rule, namedServer, namedTool === `mcp_${namedServer}` ? "*" : namedTool);
  else if (oldServer && oldTool) {
    if (rule.widen("Gemini CLI no longer matches a name of the form server__tool.")) addMcp(rule, oldServer, oldTool);
  } else if (tool === "*") rule.addWhole([FALLBACK, "bash", ...READING_TOOLS, ...WRITING_TOOLS, "skill", "mcp"]);
  else if (/^read_?many_?files(?:tool)?$/i.test(tool))
    rule.leaveOut('That tool is judged by the "read" rules, which are about every read.');
  else if (surface) rule.addWhole([surface]);
  else if (/^\w[\w.-]*$/.test(tool)) rule.addOtherTool(tool);
  else rule.leaveOut("It is not the name of a tool.");
}

function addMcp(rule: SourceRule, server: string, tool: string): void {
  rule.add(["mcp"], [`${server}:${tool}`]);
}
