import path from "node:path";
import type { NamedFile } from "../../calls/named-files.ts";
import { hostFolders } from "../../host-table.ts";
import { filesOfAgentPatch, type PatchedFile } from "../../programs/languages/apply-patch.ts";
import type { Adapter, Translation } from "../adapter.ts";
import { fileCall, hookOutput, mcpCallByName, required, shellCall } from "../translations.ts";

/** Pi has no tool that deletes, and either of these could empty the file. */
const toolsFor = ({ access }: PatchedFile): string[] => (access === "delete" ? ["write", "edit"] : [access]);

const patch: Translation = (payload) => {
  const patched = filesOfAgentPatch(required(payload, "command"));
  if (!patched.length) throw new Error("the patch names no file");
  const files = patched.flatMap((file) => toolsFor(file).map((tool): NamedFile => ({ ...file, tool })));
  return { name: "apply_patch", input: {}, folder: payload.cwd, files };
};

const asInPi: Translation = ({ tool: name, input }) => ({ name, input });

export const codex: Adapter = {
  title: "Codex",
  events: ["PreToolUse", "PermissionRequest"],
  tools: {
    // No hook sees what the model types into a command that is still running.
    Bash: (payload) => shellCall(payload, { interactive: true }),
    apply_patch: patch,
    view_image: (payload) => fileCall(payload, "read", required(payload, "path")),
    list_mcp_resources: asInPi,
    list_mcp_resource_templates: asInPi,
    read_mcp_resource: asInPi,
  },
  // The payload has the folder that the model chose. Hooks are started in the session's.
  projectOf: () => process.cwd(),
  mcp: (payload) => mcpCallByName(payload),
  ownFolders(_, home) {
    const own = ["skills", "plugins", "memories"].map((name) => path.join(hostFolders(home).codex, name));
    return { read: [...own, path.join(home, ".agents/skills")], write: [] };
  },
  // It runs a call that a hook asks about. At the other event it is about to ask anyway.
  canAsk: ({ event }) => event === "PermissionRequest",
  // An allow is an error before a call, and at the other event may lift its sandbox.
  reply: (answer, payload) => (answer.verdict === "deny" ? hookOutput(answer, payload) : undefined),
};
