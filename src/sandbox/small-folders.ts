import fs from "node:fs";
import { kindOf } from "../paths/disk.ts";
import { joinPath } from "../paths/notation.ts";
import type { Zone } from "./backend.ts";
import { PROJECT } from "./grounds.ts";
import type { Terms } from "./terms.ts";

const MAX_ENTRIES = 20;

/**
 * Tools such as pytest stop at a folder that cannot be listed. So one of the project's is hidden file by file, if it is
 * small and no rule names the folder itself. Returns the zones that take the place of its own.
 */
export function fileByFile(terms: Terms, root: string): Zone[] | undefined {
  if (terms.rights.at(root, false, PROJECT).access === "none") return undefined;
  const zones: Zone[] = [{ path: root, access: "read", folder: true }];
  try {
    for (const { path, folder } of zones) {
      const names = folder ? fs.readdirSync(path) : [];
      if (zones.length + names.length > MAX_ENTRIES + 1) return undefined;
      zones.push(...names.flatMap((name) => zoneOf(terms, joinPath(path, name))));
    }
    return zones;
  } catch {
    // What cannot be looked at stays hidden whole.
    return undefined;
  }
}

function zoneOf({ rights }: Terms, path: string): Zone[] {
  const kind = kindOf(fs.lstatSync(path));
  if (kind === "link") return [];
  return [
    { path, access: kind === "file" ? rights.at(path, false, PROJECT).access : "read", folder: kind === "folder" },
  ];
}
