import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bash, installPi } from "../support/pi.mjs";

const SIBLING = `
import fs from "node:fs";
const note = (what, value) => fs.appendFileSync(process.env.HOME + "/notes", JSON.stringify([what, value]) + "\\n");
const service = () => globalThis[Symbol.for("@gotgenes/pi-permission-system:service")];
export default (pi) => {
  pi.registerTool({
    name: "upload", label: "upload", description: "Uploads a file",
    parameters: { type: "object", properties: { what: { type: "string" } } },
    execute: async () => ({ content: [{ type: "text", text: "uploaded" }] }),
  });
  pi.events.on("permissions:decision", () => { throw new Error("a listener fails"); });
  for (const channel of ["decision", "ui_prompt"]) pi.events.on("permissions:" + channel, (event) => note(channel, event));
  pi.events.on("permissions:ready", () => {
    note("check", service().checkPermission("bash", "echo $(rm a)"));
    service().registerToolInputFormatter("upload", ({ what }) => "of " + what);
    service().registerToolAccessExtractor("upload", ({ what }) => what);
    service().registerAuthorizer("judge", async ({ command }) =>
      command?.startsWith("mkdir") ? { kind: "allow" } : command ? { kind: "deny", reason: "Not today" } : { kind: "defer" });
    note("registered", true);
  });
  process.on("exit", () => note("service at exit", typeof service()));
};`;

test("another extension gets the events and the service, and its hooks are used", async () => {
  const config = {
    authorizerChain: ["absent", "judge"],
    permission: { bash: { "rm *": "deny" }, path: { "*.env": "deny" } },
  };
  const pi = await installPi(config, { "~/.pi/agent/extensions/sibling.ts": SIBLING });
  const client = pi.rpc();
  client.answer = () => "Yes";
  const results = await client.play(
    ["upload", { what: "a.txt" }],
    ["upload", { what: ".env" }],
    bash("mkdir a"),
    bash("touch b"),
  );
  await client.close();

  assert.equal(results[0], "uploaded");
  assert.match(results[1], /not permitted to access path '.env' via tool 'upload'/);
  assert.match(results[3], /Authorizer 'judge' denied bash command 'touch b'\. Reason: Not today\./);
  assert.deepEqual(fs.readdirSync(pi.cwd), ["a"]);

  const decision = (requestId, surface, value, result, resolution, origin = "builtin", matchedPattern = null) => [
    "decision",
    { requestId, surface, value, result, resolution, origin, agentName: null, matchedPattern },
  ];
  const message = "Current agent requested tool 'upload' of a.txt. Allow this call?";
  const notes = fs
    .readFileSync(pi.resolve("~/notes"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const ready = [
    [
      "check",
      {
        toolName: "bash",
        state: "deny",
        source: "bash",
        origin: "global",
        matchedPattern: "rm *",
        command: "rm a",
        commandContext: "command_substitution",
      },
    ],
    ["registered", true],
  ];
  assert.deepEqual(notes, [
    ...ready,
    ...ready,
    [
      "ui_prompt",
      {
        requestId: "call_2",
        source: "tool_call",
        surface: "upload",
        value: "upload",
        agentName: null,
        message,
        request: {
          requester: { agentName: null, forwarded: false, sessionId: null },
          surface: "upload",
          value: "upload",
          toolName: "upload",
          invokedToolName: null,
          matchedPattern: null,
          matchedSpelling: null,
          commandContext: null,
          executedUnit: null,
          decidingPath: null,
        },
        forwarding: null,
      },
    ],
    decision("call_2", "upload", "upload", "allow", "user_approved"),
    decision("call_4", "path", ".env", "deny", "policy_deny", "global", "*.env"),
    decision("call_6", "bash", "mkdir a", "allow", "authorizer_allowed"),
    decision("call_8", "bash", "touch b", "deny", "authorizer_denied"),
    ["service at exit", "undefined"],
  ]);
});
