import assert from "node:assert/strict";
import { openCli } from "./cli.mjs";

export const SHELLS = { claude: "Bash", codex: "Bash", gemini: "run_shell_command" };

/** What a host makes of a hook's output: allow, ask, deny, or `host` where it decides itself. */
function heard({ status, stdout, stderr }) {
  if (status === 2) return { verdict: "blocked", reason: stderr, stdout };
  assert.deepEqual([status, stderr], [0, ""]);
  if (!stdout) return { verdict: "host" };
  const answer = JSON.parse(stdout);
  const { permissionDecision, permissionDecisionReason, decision } = answer.hookSpecificOutput ?? {};
  return {
    answer,
    verdict: answer.decision ?? permissionDecision ?? decision.behavior,
    reason: answer.reason ?? answer.systemMessage ?? permissionDecisionReason ?? decision?.message,
  };
}

/** The built hook, started as each host starts it. */
export function openHooks(config, files, options = []) {
  const cli = openCli(config, files);

  function send(host, payload, env = {}) {
    const input = typeof payload === "string" ? payload : JSON.stringify(payload);
    const cwd = host === "claude" ? payload.cwd : undefined;
    return heard(
      cli.runWith(
        { input, cwd: cwd ?? cli.cwd, env: { CLAUDE_PROJECT_DIR: cli.cwd, ...env } },
        "hook",
        host,
        ...options,
      ),
    );
  }

  const call = (host, tool_name, tool_input, more) =>
    send(host, {
      hook_event_name: host === "gemini" ? "BeforeTool" : "PreToolUse",
      cwd: cli.cwd,
      tool_name,
      tool_input,
      ...more,
    });

  return {
    ...cli,
    send,
    call,
    shell: (host, command, more) => call(host, SHELLS[host], { command }, more),
    /** Each row is a verdict, a tool, its input and more of the payload. */
    assertAnswers(host, rows) {
      const wrong = rows.flatMap(([wanted, ...rest]) => {
        const { verdict, reason } = call(host, ...rest);
        const got = /cannot ask for it/.test(reason) ? "refused" : verdict;
        return got === wanted ? [] : `${JSON.stringify(rest)}: ${got}, not ${wanted}. ${reason}`;
      });
      assert.deepEqual(wrong, []);
    },
  };
}
