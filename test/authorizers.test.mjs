import assert from "node:assert/strict";
import { test } from "node:test";
import { getPermissionsService, publishPermissionsService, unpublishPermissionsService } from "../src/api.ts";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "./support/folders.mjs";
import { openGate } from "./support/gate.mjs";

function withAuthorizer(authorizer, config = {}, ...rest) {
  const gate = openGate({ authorizerChain: ["a"], ...config }, ...rest);
  gate.gate.service.registerAuthorizer("a", authorizer);
  return gate;
}

const allowIf = (holds) => ({ kind: holds ? "allow" : "defer" });

/** Each payload of a call, without the fields that are `null`. */
async function payloadsOf(permission, what, input) {
  const seen = [];
  const skills = [];
  const gate = withAuthorizer(
    async ({ payload }) => void seen.push(payload),
    { permission, commandEffects: { peruse: { effects: "read" } }, shellTools: { run: { commandArgument: "line" } } },
    {
      link: { symlink: "../other" },
      "../other/a": "",
      [PROJECT_CONFIG]: { commandEffects: { save: { effects: "write" } } },
    },
    { skills },
  );
  skills.push({ name: "notes", filePath: gate.resolve("notes/SKILL.md"), baseDir: gate.resolve("notes") });
  await gate.review(what, input);
  const summaries = seen.map(({ kind, request: { requester: _, ...facts }, evidence }) => ({
    kind,
    ...Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== null)),
    evidence: evidence.map(({ label, text, detail }) => `${label}: ${text}${detail ? ` > ${detail}` : ""}`),
  }));
  return JSON.parse(JSON.stringify(summaries).replaceAll(gate.home, "~"));
}

test("the payload of a command names the one that asks, and how the rule came to match it", async () => {
  const permission = { bash: { "echo *": "allow", "git push *": "ask" } };
  const push = { kind: "bash", surface: "bash", toolName: "bash", matchedPattern: "git push *" };
  assert.deepEqual(await payloadsOf(permission, "echo $(git -C . push)"), [
    {
      ...push,
      value: "git -C . push",
      matchedSpelling: "git push",
      commandContext: "command_substitution",
      evidence: ["full command: echo $(git -C . push)"],
    },
  ]);
  assert.deepEqual(await payloadsOf(permission, "timeout 5 git push"), [
    { ...push, value: "git push", executedUnit: "git push", evidence: ["full command: timeout 5 git push"] },
  ]);
  assert.deepEqual(await payloadsOf(permission, "run", { line: "git push" }), [
    { ...push, value: "git push", invokedToolName: "run", evidence: [] },
  ]);
});

test("an authorizer is shown the folder of a command, the path that is written, and one part at a time", async () => {
  const [inFolder] = await payloadsOf({ "*": "allow", bash: "ask" }, "cd ../other && zz");
  assert.equal(inFolder.evidence.at(-1), "working directory: ~/work/other");
  const [outside] = await payloadsOf({ "*": "allow", external_directory: "ask" }, "cp ../other/a ../other/b");
  assert.deepEqual(outside.decidingPath, { path: "../other/b", effect: "write", effectSource: "core" });
  const gate = withAuthorizer(async ({ accessIntent }) => allowIf(accessIntent.matchValues.includes("zz")));
  assert.equal(await gate.review("zz"), undefined);
  assert.match(await gate.review("zz && yy"), /requires approval/);
});

test("the payload of a command's path says how it is used", async () => {
  const permission = { "*": "allow", path: { "*.pem": "ask" }, external_directory: "ask" };
  const fields = { toolName: "bash", matchedPattern: "*.pem", kind: "path", value: "./a.pem" };
  for (const [command, surface, effect, effectSource] of [
    ["cat ./a.pem", "path_read", "read", "core"],
    ["echo > ./a.pem", "path_write", "write", "syntax"],
    ["peruse ./a.pem", "path_read", "read", "declared-global"],
    ["timeout 5 save ./a.pem", "path_write", "write", "declared-project"],
    ["frob ./a.pem", "path", "unproven", "unproven"],
  ]) {
    const decidingPath = { path: "./a.pem", effect, effectSource };
    assert.deepEqual(await payloadsOf(permission, command), [
      { ...fields, surface, decidingPath, evidence: [`full command: ${command}`] },
    ]);
  }
  assert.deepEqual(await payloadsOf(permission, "cat link/a /etc/a"), [
    {
      kind: "bash_external_directory",
      surface: "external_directory_read",
      value: "cat link/a /etc/a",
      toolName: "bash",
      matchedPattern: "*",
      decidingPath: { path: "link/a", effect: "read", effectSource: "core" },
      evidence: ["working directory: ~/work/app", "external path: link/a > ~/work/other/a", "external path: /etc/a"],
    },
  ]);
});

test("the payload of any other call has its whole input", async () => {
  const text = "x".repeat(5000);
  const input = 'input: {"path":"link/a"}';
  assert.deepEqual(await payloadsOf({}, "read", { path: "link/a" }), [
    {
      kind: "external_directory",
      surface: "external_directory_read",
      value: "link/a",
      toolName: "read",
      evidence: [input, "resolves to: ~/work/other/a", "working directory: ~/work/app"],
    },
    {
      kind: "tool",
      surface: "read",
      value: "read",
      toolName: "read",
      evidence: [input, "resolves to: ~/work/other/a"],
    },
  ]);
  assert.deepEqual(await payloadsOf({}, "mcp__a__b", { text }), [
    { kind: "mcp", surface: "mcp", value: "a_b", toolName: "mcp__a__b", evidence: [`input: {"text":"${text}"}`] },
  ]);
  const [skill] = await payloadsOf({ read: "allow" }, "read", { path: "notes/SKILL.md" });
  assert.deepEqual([skill.kind, skill.value, skill.evidence[1]], ["skill_read", "notes", "read path: notes/SKILL.md"]);
});

test("an authorizer is told what the prompt would show and remember", async () => {
  const seen = [];
  const gate = withAuthorizer(async (details) => void seen.push(details));
  await gate.review("touch a; mkdir b");
  const [{ surface, value, sessionLabel, sessionApproval }] = seen;
  assert.deepEqual(
    [surface, value, sessionLabel],
    ["bash", "touch a; mkdir b", 'Yes, allow bash "touch *"; bash "mkdir *" for this session'],
  );
  const patterns = ["touch *", "mkdir *"];
  assert.deepEqual(sessionApproval, { surface, patterns, grants: patterns.map((pattern) => ({ surface, pattern })) });
});

test("an authorizer has to allow every part of a call, and may deny any", async () => {
  const gate = withAuthorizer(async ({ payload: { request } }) =>
    request.value.startsWith("curl") ? { kind: "deny" } : allowIf(request.value.startsWith("touch")),
  );
  const many = (count) => Array.from({ length: count }, (_, index) => `touch ${index}`).join("; ");
  for (const command of ["touch a && touch b", many(20)]) assert.equal(await gate.review(command), undefined);
  for (const command of ["touch a && make", "make; touch a", "touch $(make)", "touch a > b", `${many(20)}; make`])
    assert.match(await gate.review(command), /requires approval/, command);
  assert.match(await gate.review("make; curl a.test"), /Authorizer 'a' denied/);
});

test("an authorizer that judges the whole call is asked once", async () => {
  const seen = [];
  const gate = withAuthorizer(async ({ command }) => allowIf(seen.push(command)));
  assert.deepEqual([await gate.review("touch a && make"), seen], [undefined, ["touch a && make"]]);
});

test("a deny that is written while an authorizer works beats its allow", async () => {
  const gate = withAuthorizer(async () => {
    gate.write({ [GLOBAL_CONFIG]: { permission: { bash: "deny" } } });
    return { kind: "allow" };
  });
  assert.match(await gate.review("make"), /is not permitted/);
});

test("before a repeated ready, each registration may be made once more with the same code", () => {
  const { gate } = openGate({});
  const register = () => gate.service.registerToolAccessExtractor("a", ({ file }) => file);
  register();
  gate.allowRepeatedRegistrations();
  assert.throws(() => gate.service.registerToolAccessExtractor("a", () => "other"), /already registered/);
  const remove = register();
  assert.throws(register, /already registered/);
  remove();
  assert.equal(gate.service.getToolAccessExtractor("a"), undefined);
});

test("a tool is fully denied if no value could pass", () => {
  const permission = { bash: { "*": "deny", "git *": "ask" }, write: { "a/*": "allow", "*": "deny" }, deploy: "deny" };
  const { service } = openGate(
    { permission },
    { "~/.pi/agent/agents/rev.md": "---\npermission:\n  read: deny\n---" },
  ).gate;
  assert.deepEqual(
    ["bash", "write", "deploy", "read"].map((tool) => service.isToolFullyDenied(tool)),
    [false, true, true, false],
  );
  assert.equal(service.isToolFullyDenied("read", "rev"), true);
});

test("services are published by session beside the main one, and only their owner removes them", () => {
  const [main, child] = [openGate({}).gate.service, openGate({}).gate.service];
  publishPermissionsService(main);
  publishPermissionsService("child", child);
  unpublishPermissionsService("child", main);
  unpublishPermissionsService(child);
  assert.equal(getPermissionsService(), main);
  assert.equal(getPermissionsService("child"), child);
  for (const id of ["other", null, undefined]) assert.equal(getPermissionsService(id), undefined);
  unpublishPermissionsService("child", child);
  unpublishPermissionsService(main);
  assert.deepEqual([getPermissionsService(), getPermissionsService("child")], [undefined, undefined]);
});
