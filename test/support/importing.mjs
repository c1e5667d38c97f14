import assert from "node:assert/strict";
import fs from "node:fs";
import { openCli } from "./cli.mjs";
import { openGate } from "./gate.mjs";

export const CLAUDE = "~/.claude/settings.json";
export const CODEX = "~/.codex/rules/default.rules";
export const GEMINI = "~/.gemini/policies/rules.toml";
export const OPENCODE = "~/.config/opencode/opencode.json";

export const read = (path) => ["read", { path }];
export const write = (path) => ["write", { path, content: "" }];
export const mcp = (server, tool) => [`mcp__${server}__${tool}`, {}];
export const skill = (name) => ["skill", { name }];

/** Imports with the built command, checks that a second import changes nothing, and opens the gate on the result. */
export function imported(agent, files, config, { trusted } = {}) {
  const cli = openCli(config, files);
  const { status, stdout, stderr } = cli.run("import", agent, "--write", "--json");
  assert.deepEqual([status, stderr], [0, ""]);
  const { notes, files: written } = JSON.parse(stdout);
  assert.deepEqual(
    cli.json("import", agent, "--write").files.filter(({ changed }) => changed),
    [],
  );
  const gate = openGate(undefined, {}, { folders: cli, trusted });
  if (trusted !== false) assert.deepEqual(gate.warnings(), []);
  return {
    ...gate,
    cli,
    written,
    text: (name) => fs.readFileSync(cli.resolve(name), "utf8"),
    /** The rules that are listed under a heading. */
    noted: (kind) => [...new Set(notes.filter((note) => note.kind === kind).map(({ rule }) => rule))].sort(),
    notes,
  };
}
