import type { Access } from "../../effects/effect.ts";

export interface PatchedFile {
  readonly path: string;
  readonly access: Extract<Access, "read" | "write" | "edit" | "delete">;
}

const HEADER = /^\*\*\* (Add File|Delete File|Update File|Move to):(.*)$/s;
const ACCESSES = { "Add File": "write", "Delete File": "delete", "Update File": "edit", "Move to": "write" } as const;

/** Rust's white space has U+0085 too. */
const trimmed = (text: string): string => text.replaceAll("\x85", " ").trim();

/** What a patch in the format of `apply_patch` does. A header counts however it is indented. */
export function filesOfAgentPatch(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let updated: readonly string[] = [];
  for (const line of patch.split("\n")) {
    const plain = line.replace(/^[\s\x85]+/, "");
    const [, verb, rest = ""] = HEADER.exec(plain) ?? [];
    if (!verb) continue;
    const paths = [...new Set([trimmed(rest), rest.replace(/^ |\r$/g, "")])].filter(Boolean);
    const moved = verb === "Move to" ? updated : [];
    files.push(...moved.flatMap((path) => (["read", "delete"] as const).map((access) => ({ path, access }))));
    files.push(...paths.map((path) => ({ path, access: ACCESSES[verb as keyof typeof ACCESSES] })));
    if (verb === "Update File") updated = paths;
  }
  return files;
}
