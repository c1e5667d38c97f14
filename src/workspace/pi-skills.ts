import fs from "node:fs";
import path from "node:path";
import type { Skill } from "../calls/special-files.ts";
import type { Locations } from "../config/locations.ts";
import { realDisk } from "../paths/disk.ts";
import { foldersAround } from "../paths/native.ts";

const MAX_FRONT_MATTER_BYTES = 16 * 1024;

/** The skills in Pi's usual folders. Those that packages or settings add are only known to a running Pi. */
export function skillsOnDisk({ cwd, home, agentDir }: Locations, trusted: boolean): Skill[] {
  const around = foldersAround(cwd);
  const top = around.findIndex((folder) => fs.existsSync(path.join(folder, ".git")));
  const inProject = [
    path.join(cwd, ".pi"),
    ...around.slice(0, top + 1 || undefined).map((folder) => path.join(folder, ".agents")),
  ];
  const visited = new Set<string>();
  return [...(trusted ? inProject : []), agentDir, path.join(home, ".agents")].flatMap((folder) =>
    skillsBeneath(path.join(folder, "skills"), visited),
  );
}

function skillsBeneath(folder: string, visited: Set<string>): Skill[] {
  const names = fs.existsSync(folder) ? realDisk.entries(folder).map(({ name }) => name) : [];
  if (!names.length || visited.has(fs.realpathSync(folder))) return [];
  visited.add(fs.realpathSync(folder));
  if (names.includes("SKILL.md")) return skillIn(path.join(folder, "SKILL.md"));
  return names
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .map((name) => path.join(folder, name))
    .flatMap((entry) => (entry.endsWith(".md") ? skillIn(entry) : skillsBeneath(entry, visited)));
}

/** Pi skips a file without a description. */
function skillIn(filePath: string): Skill[] {
  const text = new TextDecoder().decode(realDisk.readBytes(filePath, MAX_FRONT_MATTER_BYTES));
  const [, matter = ""] = /^---\s*\n(.*?)(?:\n---|$)/s.exec(text) ?? [];
  const [, name] = /^name:[ \t]*["']?([^\s"'#]+)/m.exec(matter) ?? [];
  const baseDir = path.dirname(filePath);
  return /^description:/m.test(matter) ? [{ name: name ?? path.basename(baseDir), filePath, baseDir }] : [];
}
