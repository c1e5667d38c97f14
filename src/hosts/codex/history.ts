import path from "node:path";
import { fileURLToPath } from "node:url";
import { asWord } from "../../text/quoting.ts";
import { asObject, type JsonObject, ownValue, stringAt } from "../../util/json.ts";
import type { History, PastPayload } from "../history.ts";
import { identifier } from "../translations.ts";

type Readers = Readonly<Record<string, (item: JsonObject) => PastPayload | undefined>>;

/** No hook runs for these. `exec` runs a script, whose calls have records of their own. */
const WITHOUT_HOOK = ["exec", "wait", "write_stdin"];
const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "container.exec"];
/** Codex applies such a patch itself, and sends it to the hook a second time. */
const PATCH_IN_SHELL = /^\s*(?:cd (["']?)(?<folder>[^\n"'&]+)\1 && )?apply_?patch *<</;

const patchCall = (command: unknown, cwd?: string): PastPayload => ({ tool: "apply_patch", input: { command }, cwd });

/** The hook is not told which shell the model has named. */
function shellCall(given: unknown, cwd: string | undefined): PastPayload {
  if (Array.isArray(given) && given[0] === "apply_patch") return patchCall(given[1], cwd);
  const command = Array.isArray(given) ? lineOf(given.map(String)) : given;
  const patch = typeof command === "string" ? PATCH_IN_SHELL.exec(command) : null;
  const folder = patch?.groups?.folder ?? ".";
  const followedBy = patch
    ? patchCall(command, path.isAbsolute(folder) ? folder : path.join(cwd ?? "", folder))
    : undefined;
  return { tool: "Bash", input: { command }, cwd, followedBy };
}

function lineOf(words: readonly string[]): string | undefined {
  const isScript = words.length === 3 && /(?:^|\/)(?:ba|z)?sh -l?c$/.test(`${words[0]} ${words[1]}`);
  return isScript ? words[2] : words.map(asWord).join(" ");
}

function toolCall(item: JsonObject, input: JsonObject): PastPayload | undefined {
  const [name, namespace] = [stringAt(item, "name") ?? "", stringAt(item, "namespace")];
  if (namespace?.startsWith("mcp__")) return { tool: `${namespace.replace(/__$/, "")}__${name}`, input };
  if (SHELL_TOOLS.includes(name)) return shellCall(input.cmd ?? input.command, stringAt(input, "workdir"));
  if (name === "apply_patch") return patchCall(input.input);
  return WITHOUT_HOOK.includes(name) ? undefined : { tool: name, input };
}

/** The arguments are as the model wrote them, so they need not be JSON. */
function argumentsOf(item: JsonObject): JsonObject {
  try {
    return asObject(JSON.parse(stringAt(item, "arguments") ?? ""));
  } catch {
    return {};
  }
}

/** What the model has asked for, by the type of the record. */
const REQUESTS: Readers = {
  function_call: (item) => toolCall(item, argumentsOf(item)),
  custom_tool_call: (item) => toolCall(item, { input: item.input }),
  local_shell_call: ({ action }) =>
    shellCall(asObject(action).command, stringAt(asObject(action), "working_directory")),
};

function headersOf([file, change]: [string, unknown]): string[] {
  const { type, move_path: target } = asObject(change);
  const verb = ownValue({ add: "Add", delete: "Delete" }, String(type)) ?? "Update";
  return [`*** ${verb} File: ${file}`, ...(target ? [`*** Move to: ${target}`] : [])];
}

const asPath = (place: string | undefined): string | undefined =>
  place?.startsWith("file:") ? fileURLToPath(place) : place;

/** What has been done. The calls of a script appear only in this form. */
const RESULTS: Readers = {
  CommandExecution: (item) =>
    item.source === "user_shell" ? undefined : shellCall(item.command, asPath(stringAt(item, "cwd"))),
  FileChange: ({ changes }) => patchCall(Object.entries(asObject(changes)).flatMap(headersOf).join("\n")),
  McpToolCall: ({ server, tool, arguments: input }) => ({
    tool: identifier(`mcp__${server}__${tool}`),
    input: asObject(input),
  }),
  ImageView: (item) => ({ tool: "view_image", input: { path: asPath(stringAt(item, "path")) } }),
};

function callIn(type: unknown, payload: JsonObject): { call?: PastPayload; id?: string } {
  const read = (readers: Readers, item: JsonObject) => ownValue(readers, stringAt(item, "type") ?? "")?.(item);
  if (type === "response_item") return { call: read(REQUESTS, payload), id: stringAt(payload, "call_id") };
  const item = asObject(payload.item);
  return payload.type === "item_completed" ? { call: read(RESULTS, item), id: stringAt(item, "id") } : {};
}

export const codexHistory: History = {
  refusesAsks: true,
  folders: (userFolder) => ["sessions", "archived_sessions"].map((name) => path.join(userFolder, name)),
  marksTranscript: (record) =>
    /^(?:session_meta|turn_context|response_item|event_msg)$/.test(stringAt(record, "type") ?? "") &&
    "payload" in record,
  isBookkeeping: (record) => ("session_id" in record && "text" in record) || "thread_name" in record,
  reader() {
    let project: string | undefined;
    // Some providers number their calls, so an id is only unique among a session and its forks.
    let family: string | undefined;
    return ({ type, payload: given }) => {
      const payload = asObject(given);
      if (type === "session_meta") family = stringAt(payload, "forked_from_id") ?? stringAt(payload, "id");
      if (type === "session_meta" || type === "turn_context") project = stringAt(payload, "cwd") ?? project;
      const { call, id } = callIn(type, payload);
      return call ? [{ ...call, id: id && `${family} ${id}`, project }] : [];
    };
  },
};
