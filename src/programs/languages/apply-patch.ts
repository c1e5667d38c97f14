import type { Access } from "../../effects/effect.ts";

export interface PatchedFile {
  readonly path: string;
  readonly access: Extract<Access, "read" | "write" | "edit" | "delete">;
}

const HEADER = /^\*\*\* (Add File|Delete File|Update File|Move to):(.*)$/s;
const ACCESSES = { "Add File": "write", "Delete File": "delete", "Update File": "edit", "Move to": "write" } as const;

/** `apply_patch` is written in Rust, which also counts U+0085 as white space. */
const trimLikeRust = (text: string): string => text.replaceAll("\x85", " ").trim();

/** What a patch in the format of `apply_patch` does. A header counts however it is indented. */
export function filesOfAgentPatch(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let updated: readonly string[] = [];
  for (const line of patch.split("\n")) {
    const unindented = line.replace(/^[\s\x85]+/, "");
    const [, verb, rest = ""] = HEADER.exec(unindented) ?? [];
    if (!verb) continue;
    const paths = [...new Set([trimLikeRust(rest), rest.replace(/^ |\r$/g, "")])].filter(Boolean);
    const moved = verb === "Move to" ? updated : [];
    files.push(...moved.flatMap((path) => (["read", "delete"] as const).map((access) => ({ path, access }))));
    files.push(...paths.map((path) => ({ path, access: ACCESSES[verb as keyof typeof ACCESSES] })));
    if (verb === "Update File") updated = paths;
  }
  return files;
}
