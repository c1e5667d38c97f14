import { SURFACES } from "../../policy/surfaces/table.ts";

const fixedStart = (pattern: string): string => (pattern.startsWith("@") ? "" : (pattern.split(/[*?]/, 1)[0] ?? ""));

const agree = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);

/** Whether some call might match two patterns of a surface. It may wrongly say yes. */
export function mayOverlap(surface: string, one: string, other: string): boolean {
  const [first, second] = [fixedStart(one), fixedStart(other)];
  const kind = SURFACES.get(surface)?.patterns;
  if (kind === "command") return commandsAgree(first, second);
  if (kind === "path") return startOfPath(first) !== startOfPath(second) || agree(bare(first), bare(second));
  // A host has many spellings, and so has an MCP tool.
  return kind === "host" || surface === "mcp" ? namesMayAgree(one, other) : agree(first, second);
}

/** An ask or a deny also matches a program by its path, and options in any order. */
function commandsAgree(one: string, other: string): boolean {
  const [first = [], second = []] = [one, other].map((start) => start.replace(/^\S*\//, "").split(" "));
  for (const [index, word] of first.entries()) {
    const otherWord = second[index];
    if (otherWord === undefined || [word, otherWord].some((text) => index > 0 && !/^\w[\w-]*$/.test(text))) return true;
    const isCut = index === first.length - 1 || index === second.length - 1;
    if (isCut ? !agree(word, otherWord) : word !== otherWord) return false;
  }
  return true;
}

const startOfPath = (path: string): string => /^(?:[/~$]|\.\.|)/.exec(path)?.[0] ?? "";

const bare = (path: string): string => path.replace(/^\.\//, "");

function namesMayAgree(one: string, other: string): boolean {
  const [first = "", second = ""] = [one, other].map((name) => fixedStart(name).toLowerCase().replace(/\W/g, "_"));
  return agree(first, second) || [one, other].some((name) => !/[.:]/.test(name) || /^[\d[]/.test(name));
}
