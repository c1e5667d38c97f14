import type { Settings } from "../config/settings.ts";
import type { Access, Effect, FileAccess } from "../effects/effect.ts";
import { foreign, TEXT } from "../effects/placeholders.ts";
import { MAX_PATH_LENGTH, type Place } from "../paths/path-context.ts";
import { commandEffects } from "../shell/index.ts";
import { shellQuoted } from "../text/quoting.ts";
import { asInput, type Input, textAt } from "../util/json.ts";
import { isMcpTool, type McpToolFacts, mcpUse } from "./mcp-call.ts";
import { type NamedFile, namedFileEffects } from "./named-files.ts";
import { asGivenToTool, locateToolPath, tidied } from "./tool-path.ts";

export interface ToolCall {
  readonly name: string;
  readonly input: Input;
  /** Where it runs, if the host lets that be another folder than the project's. */
  readonly folder?: string;
  /** The model can type into the command while it runs. */
  readonly keyboard?: boolean;
  /** The files that it opens, where the host does not take a path as Pi does. */
  readonly files?: readonly NamedFile[];
  readonly mcp?: McpToolFacts;
  /** It is a tool of the host's own that we do not know, so only a rule that names it applies. */
  readonly alien?: boolean;
}

/** What has to be known about the tools to tell what a call does. */
export interface Toolbox {
  readonly shellTools: Settings["shellTools"];
  mcpServers(): readonly string[];
  mcpFacts(name: string): McpToolFacts | undefined;
  /** The function that another extension gave for finding the path in a tool's input. */
  extractor(name: string): ((input: Input) => string | undefined) | undefined;
}

export const FILE_TOOLS: ReadonlyMap<string, Access> = new Map([
  ["read", "read"],
  ["grep", "read"],
  ["find", "list"],
  ["ls", "list"],
  ["write", "write"],
  ["edit", "edit"],
]);

/** Other names that tools give a path. Such a value counts if it exists or is clearly meant as one. */
const PATH_KEYS = [
  "file",
  "file_path",
  "filePath",
  "filepath",
  "filename",
  "paths",
  "files",
  "directory",
  "cwd",
  "source",
  "destination",
];

export function shellToolOf(
  name: string,
  shellTools: Settings["shellTools"],
): NonNullable<Settings["shellTools"]>[string] | undefined {
  if (name === "bash") return { commandArgument: "command" };
  return shellTools && Object.hasOwn(shellTools, name) ? shellTools[name] : undefined;
}

/** The command and the working folder of a call to a shell tool. */
export function commandOf(
  { name, input, folder }: ToolCall,
  { shellTools }: Toolbox,
): { command: string; workdir?: string } | undefined {
  const tool = shellToolOf(name, shellTools);
  if (!tool) return undefined;
  const given = input[tool.commandArgument];
  const words = Array.isArray(given) ? given.map((word) => shellQuoted(String(word))).join(" ") : undefined;
  // A command that cannot be found in the input is unknown, not empty.
  const command = typeof given === "string" ? given : (words ?? `eval ${TEXT}`);
  return { command, workdir: (tool.workdirArgument && textAt(input, tool.workdirArgument)) || folder };
}

export const asksUnconfined = ({ input }: ToolCall): boolean => input.unconfined === true;

export function toolCallEffects(call: ToolCall, toolbox: Toolbox, place: Place): Effect[] {
  const { name, input } = call;
  const shell = commandOf(call, toolbox);
  if (shell) return shellEffects(shell.command, shell.workdir, place, call.keyboard);
  if (call.files) return call.files.flatMap((file) => namedFileEffects(file, place, call.folder));
  const access = FILE_TOOLS.get(name);
  if (access) return fileToolEffects(name, access, textAt(input, "path"), place);
  const paths = pathsOf(call, toolbox, place).flatMap((path) => accesses(path, "edit", place));
  if (isMcpTool(name)) return [...paths, mcpUse(name, input, toolbox.mcpServers, call.mcp ?? toolbox.mcpFacts(name))];
  const cause = { text: name };
  if (name === "skill") return [...paths, { kind: "skill", cause, name: textAt(input, "name")?.trim() ?? "*" }];
  return [
    ...paths,
    { kind: "tool", cause, name, script: name === "powershell" ? textAt(input, "command") : undefined },
  ];
}

function shellEffects(command: string, workdir: string | undefined, place: Place, keyboard?: boolean): Effect[] {
  if (workdir === undefined || workdir === place.cwd) return commandEffects(command, place, place.cwd, keyboard);
  const folder = foreign(workdir).replace(/^~(?=\/|$)/, () => place.home);
  const location = { ...place.locate(folder), given: workdir };
  const presence: FileAccess = { kind: "file", cause: { text: workdir }, access: "list", location, by: "presence" };
  return [presence, ...commandEffects(command, place, location.real, keyboard)];
}

function fileToolEffects(tool: string, access: Access, path: string | undefined, place: Place): FileAccess[] {
  const [own, ...others] = accesses(path || ".", access, place, tool);
  return own ? [{ ...own, tool, implied: !path }, ...others] : [];
}

function accesses(path: string, access: Access, place: Place, tool?: string): FileAccess[] {
  return [...new Set([path, tidied(path) || path])].map((reading) => {
    const located = locateToolPath(reading, place, { reading: tool === "read" });
    const location = asGivenToTool(located, path);
    return { kind: "file", cause: { text: path }, access, location, by: "tool" };
  });
}

function pathsOf({ name, input }: ToolCall, toolbox: Toolbox, place: Place): string[] {
  const extractor = toolbox.extractor(name);
  if (extractor) return [extractor(input)].filter((path) => typeof path === "string" && path !== "") as string[];
  const fields = name === "mcp" ? [asInput(input.arguments), asInput(parsed(input.args))] : [input];
  return fields.flatMap((field) => {
    const others = PATH_KEYS.flatMap((key) => field[key]).filter(
      (value) => typeof value === "string" && seemsPath(value, place),
    );
    const uri = textAt(field, "uri");
    return [textAt(field, "path"), uri?.startsWith("file://") ? uri : undefined, ...others].filter(Boolean) as string[];
  });
}

function seemsPath(value: string, place: Place): boolean {
  if (!value || value.length > MAX_PATH_LENGTH || /\n|:\/\//.test(value.replace(/^file:\/\//, ""))) return false;
  const { real, found } = locateToolPath(value, place);
  return (
    Boolean(found) ||
    (/^[.~]|[/.]/.test(value) &&
      place.parent(real) !== place.notation.root(real) &&
      place.find(place.parent(real)) === "folder")
  );
}

/** The proxy tool may be given its arguments as JSON text. */
function parsed(args: unknown): unknown {
  try {
    return typeof args === "string" ? JSON.parse(args) : args;
  } catch {
    return undefined;
  }
}
