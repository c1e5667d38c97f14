import fs from "node:fs";
import path from "node:path";

/** An extension in real Pi, through its SDK. Calls are put to it as Pi puts them, and no tool runs. */
export async function startSession(extension, { home, cwd, agentDir }) {
  Object.assign(process.env, { HOME: home, PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1" });
  const pi = await import("@earendil-works/pi-coding-agent");
  const settingsManager = pi.SettingsManager.inMemory();
  settingsManager.setProjectTrusted(true);
  const shared = { cwd, agentDir, settingsManager };
  const resourceLoader = new pi.DefaultResourceLoader({
    ...shared,
    noExtensions: true,
    additionalExtensionPaths: [extension],
  });
  await resourceLoader.reload();
  const { extensions, errors } = resourceLoader.getExtensions();
  if (!extensions.length) throw new Error(`${extension} did not load: ${errors[0]?.error}`);
  const { session } = await pi.createAgentSession({
    ...shared,
    resourceLoader,
    sessionManager: pi.SessionManager.inMemory(cwd),
  });
  const runner = session.extensionRunner;
  const turn = { answer: /^no/i, asked: false, calls: 0 };
  const select = async (_, options) => {
    turn.asked = true;
    return options.find((option) => turn.answer.test(option));
  };
  await session.bindExtensions({ uiContext: { ...runner.getUIContext(), notify() {}, select }, mode: "rpc" });
  await runner.emitBeforeAgentStart(
    { messageType: "user", prompt: "go" },
    { cwd, skills: [], selectedTools: session.getActiveToolNames() },
  );

  return {
    /** `answer` picks the first option of a prompt that it matches. */
    async judge(command, answer = /^no/i) {
      Object.assign(turn, { answer, asked: false });
      const event = { type: "tool_call", toolName: "bash", toolCallId: `call-${++turn.calls}`, input: { command } };
      const began = performance.now();
      const result = await runner.emitToolCall(event);
      const ms = performance.now() - began;
      const unasked = result?.block ? "deny" : "allow";
      return { ms, verdict: turn.asked ? "ask" : unasked, reason: result?.reason };
    },
    /** Judges a command and runs it, as Pi does. */
    async run(command) {
      const [toolCallId, input] = [`call-${++turn.calls}`, { command }];
      const blocked = await runner.emitToolCall({ type: "tool_call", toolName: "bash", toolCallId, input });
      if (blocked) throw new Error(blocked.reason);
      return session.agent.state.tools.find(({ name }) => name === "bash").execute(toolCallId, input);
    },
    async end() {
      await runner.emit({ type: "session_shutdown", reason: "quit" });
      session.dispose();
    },
  };
}

export const jsonLines = (file) =>
  fs
    .readFileSync(path.resolve(file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
