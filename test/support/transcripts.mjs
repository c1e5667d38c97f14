// The records that Claude Code, Codex and Gemini CLI write, without the fields that replay does not read.
let count = 0;
const nextId = () => `id${count++}`;

export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

export const claudeFolder = (project) => `~/.claude/projects/${project.replace(/[^a-z\d]/gi, "-")}`;

/**
 * For each host: the file of a session, the records at its start, those of a call and of a long output, and a call of
 * its shell tool. `beside` has the other files that the session needs.
 */
export const TRANSCRIPTS = {
  claude: {
    file: (project, name) => `${claudeFolder(project)}/${name}.jsonl`,
    start: (cwd, sessionId) => [
      { type: "queue-operation", operation: "enqueue", sessionId },
      { type: "user", cwd, sessionId, message: { role: "user", content: "go" } },
    ],
    call: (cwd, [name, input, more], id = nextId()) => [
      { type: "assistant", cwd, message: { content: [{ type: "tool_use", id, name, input }] }, ...more },
    ],
    output: (content) => ({ type: "user", message: { content: [{ type: "tool_result", content }] } }),
    shell: (command) => ["Bash", { command }],
  },
  codex: {
    file: (_, name) => `~/.codex/sessions/2026/01/01/rollout-${name}.jsonl`,
    start: (cwd, id) => [
      { type: "session_meta", payload: { id, cwd } },
      { type: "turn_context", payload: { cwd } },
    ],
    call(cwd, [name, input, more], id = nextId()) {
      const call =
        typeof input === "string"
          ? { type: "custom_tool_call", input }
          : { type: "function_call", arguments: JSON.stringify(input) };
      const item = { type: "CommandExecution", id, command: ["/bin/bash", "-lc", input.cmd], cwd: `file://${cwd}` };
      return [
        { type: "response_item", payload: { ...call, name, call_id: id, ...more } },
        ...(input.cmd ? [completed(item)] : []),
      ];
    },
    output: (output) => ({ type: "response_item", payload: { type: "function_call_output", output } }),
    shell: (cmd) => ["exec_command", { cmd }],
  },
  gemini: {
    file: (project, name) => `${geminiFolder(project)}/chats/session-${name}.jsonl`,
    beside: (project) => ({ [`${geminiFolder(project)}/.project_root`]: project }),
    start: (_, sessionId) => [{ sessionId, projectHash: "0", kind: "main" }, { $set: { lastUpdated: "" } }],
    call: (_, [name, args, more], id = nextId()) =>
      ["scheduled", "success"].map((status) => ({ type: "gemini", toolCalls: [{ id, name, args, status, ...more }] })),
    output: (output) => ({ type: "user", content: [{ functionResponse: { response: { output } } }] }),
    shell: (command) => ["run_shell_command", { command }],
  },
};

const geminiFolder = (project) => `~/.gemini/tmp/${project.split("/").at(-1)}`;

/** Codex's record of something that it has done. */
export const completed = (item) => ({ type: "event_msg", payload: { type: "item_completed", item } });

/** The records of a session. A call is a command, or `[tool, input, more fields]`. */
export function recordsOf(host, project, calls, id = nextId()) {
  const { start, call, shell } = TRANSCRIPTS[host];
  return [...start(project, id), ...calls.flatMap((one) => call(project, typeof one === "string" ? shell(one) : one))];
}
