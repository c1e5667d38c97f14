import { SURFACES } from "../../policy/surfaces/table.ts";
import { memoise } from "../../util/memoise.ts";

/** Every allow is compared with every ask and deny before it, so each pattern is taken apart once. */
const fixedStart = memoise((pattern: string) => (pattern.startsWith("@") ? "" : (pattern.split(/[*?]/, 1)[0] ?? "")));

/** The words of a command up to its first option, path or wildcard. The last one may go on. */
const plainWords = memoise((start: string): string[] => {
  const words = start.replace(/^\S*\//, "").split(" ");
  const end = words.findIndex((word, index) => index > 0 && !/^\w[\w-]*$/.test(word));
  return end < 0 ? words : [...words.slice(0, end), ""];
});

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
  const [first, second] = [plainWords(one), plainWords(other)];
  const last = Math.min(first.length, second.length) - 1;
  for (let index = 0; index < last; index++) if (first[index] !== second[index]) return false;
  return agree(first[last] ?? "", second[last] ?? "");
}

const startOfPath = (path: string): string => /^(?:[/~$]|\.\.|)/.exec(path)?.[0] ?? "";

const bare = (path: string): string => path.replace(/^\.\//, "");

function namesMayAgree(one: string, other: string): boolean {
  const [first = "", second = ""] = [one, other].map((name) => fixedStart(name).toLowerCase().replace(/\W/g, "_"));
  return agree(first, second) || [one, other].some((name) => !/[.:]/.test(name) || /^[\d[]/.test(name));
}
