import path from "node:path";
import type { NamedFile } from "../../calls/named-files.ts";
import { userFolderOf } from "../../host-table.ts";
import { filesOfAgentPatch, type PatchedFile } from "../../programs/languages/apply-patch.ts";
import { dialectOfShell } from "../../shell/dialects/dialect.ts";
import { stringAt } from "../../util/json.ts";
import type { Adapter, Translation } from "../adapter.ts";
import { fileCall, hookOutput, mcpCallByName, required, shellCall } from "../translations.ts";

/** Pi has no tool that deletes, so a delete must pass the rules of both tools that could empty the file. */
const toolsFor = ({ access }: PatchedFile): string[] => (access === "delete" ? ["write", "edit"] : [access]);

const patch: Translation = (payload) => {
  const patched = filesOfAgentPatch(required(payload, "command"));
  if (!patched.length) throw new Error("the patch names no file");
  const files = patched.flatMap((file) => toolsFor(file).map((tool): NamedFile => ({ ...file, tool })));
  return { name: "apply_patch", input: {}, folder: payload.cwd, files };
};

/**
 * The model may name bash, zsh or sh for each call, and Codex 0.177 does not pass that name on. No hook sees what the
 * model types into a command that is still running.
 */
const shell: Translation = (payload) => {
  const named = stringAt(payload.input, "shell") ?? stringAt(payload.fields, "shell");
  return shellCall(payload, { shell: { dialect: named ? dialectOfShell(named) : "any", interactive: true } });
};

const asInPi: Translation = ({ tool: name, input }) => ({ name, input });

export const codexAdapter: Adapter = {
  events: ["PreToolUse", "PermissionRequest"],
  tools: {
    Bash: shell,
    apply_patch: patch,
    view_image: (payload) => fileCall(payload, "read", required(payload, "path")),
    list_mcp_resources: asInPi,
    list_mcp_resource_templates: asInPi,
    read_mcp_resource: asInPi,
  },
  // The payload has the folder that the model chose. Hooks are started in the session's.
  projectOf: () => process.cwd(),
  mcpCall: (payload) => mcpCallByName(payload),
  ownFolders(_, home) {
    const own = ["skills", "plugins", "memories"].map((name) => path.join(userFolderOf("codex", home), name));
    return { read: [...own, path.join(home, ".agents/skills")], write: [] };
  },
  // Codex ignores an ask at `PreToolUse` and runs the call. At `PermissionRequest` it is about to ask anyway.
  canAsk: ({ event }) => event === "PermissionRequest",
  // An allow is an error at `PreToolUse`, and at `PermissionRequest` it could let the call out of Codex's sandbox.
  reply: (answer, payload) => (answer.verdict === "deny" ? hookOutput(answer, payload) : undefined),
};
