// Writes the JSON Schema for editors from the settings that the gate reads.
import fs from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { MAX_REASON_LENGTH } from "../src/config/rule-map.ts";
import { SETTINGS } from "../src/config/settings.ts";

const SURFACES = {
  bash: "Each command in a line.",
  read: "The read tool, by path. Its denies and specific asks also bind commands.",
  write: "The write tool and redirections, by path. Its denies and specific asks also bind commands.",
  edit: "The edit tool, by path. Its denies and specific asks also bind commands.",
  grep: "The grep tool, by path.",
  find: "The find tool, by path.",
  ls: "The ls tool, by path.",
  mcp: "MCP servers and tools: server, server:tool or server_tool.",
  skill: "Skills, by name.",
  path: "Every path that any call touches.",
  path_read: "Paths that are read.",
  path_write: "Paths that are written or deleted.",
  external_directory: "Paths outside the project.",
  external_directory_read: "Outside paths that are read.",
  external_directory_write: "Outside paths that are written or deleted.",
};

const ref = (name) => ({ $ref: `#/definitions/${name}` });

export function configSchema() {
  const { $schema, properties } = toJsonSchema(SETTINGS);
  const surfaces = Object.entries(SURFACES).map(([name, description]) => [
    name,
    { description, allOf: [ref("surface")] },
  ]);
  const permission = {
    description: "The rules. A key is a surface or a tool's name, and within it the last matching rule wins.",
    type: "object",
    properties: {
      "*": { description: "What no other rule matches.", allOf: [ref("rule")] },
      ...Object.fromEntries(surfaces),
    },
    additionalProperties: ref("surface"),
  };
  const explained = {
    type: "object",
    properties: { action: ref("action"), reason: { type: "string", maxLength: MAX_REASON_LENGTH } },
    required: ["action"],
    additionalProperties: false,
  };
  return {
    $schema,
    title: "pi-permission-system config",
    type: "object",
    allowComments: true,
    allowTrailingCommas: true,
    properties: { ...properties, permission },
    additionalProperties: false,
    definitions: {
      action: { enum: ["allow", "ask", "deny"] },
      rule: { anyOf: [ref("action"), explained] },
      surface: { anyOf: [ref("rule"), { type: "object", additionalProperties: ref("rule") }] },
    },
  };
}

if (import.meta.main) {
  fs.writeFileSync(
    new URL("../schema/config.schema.json", import.meta.url),
    `${JSON.stringify(configSchema(), null, 2)}\n`,
  );
}
