import { SURFACES } from "../../../policy/surfaces/table.ts";
import { memoise } from "../../../util/memoise.ts";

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
  if (surface === "mcp") return mcpNamesAgree(one, other);
  return kind === "host" ? hostsAgree(first, second) : agree(first, second);
}

/**
 * Under `mcp`, the more precise name wins wherever it stands: `server_tool`, then `server:tool`, then a bare server or
 * tool. A name without a colon may be any of those.
 */
export function winsByName(surface: string, { pattern }: { pattern: string }, other: { pattern: string }): boolean {
  if (surface !== "mcp") return false;
  const [server = "", tool] = asName(pattern).split(":");
  const otherName = asName(other.pattern);
  if (tool !== undefined) return !otherName.includes(":") && !otherName.startsWith(`${server}_`);
  const [first] = server.split("_");
  return server.includes("_") && (otherName.includes(":") || !otherName.startsWith(`${first}_`));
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

const asName = (name: string): string => name.toLowerCase().replace(/[^\w:*?]/g, "_");

const partsAgree = (one: string, other: string): boolean =>
  /[*?]/.test(one + other) ? agree(fixedStart(one), fixedStart(other)) : one === other;

/** A name without a colon may be that of a server, of a tool or of both, or stand for every call, as `mcp_call` does. */
function mcpNamesAgree(one: string, other: string): boolean {
  const [first = [], second = []] = [one, other].map((name) => asName(name).split(":"));
  if (first.length > 1 && second.length > 1) return first.every((part, at) => partsAgree(part, second[at] ?? ""));
  const readings = (parts: string[]): string[] => {
    const [server = "", ...tool] = parts.length > 1 ? parts : (parts[0] ?? "").split("_");
    return tool.length ? [server, tool.join("_"), parts.join("_")] : [server];
  };
  const fits = (bare: string[], parts: string[]): boolean =>
    bare.length === 1 && (/^mcp(?:_|$)/.test(`${bare}`) || readings(parts).some((name) => partsAgree(`${bare}`, name)));
  return fits(first, second) || fits(second, first);
}

/** An address has many spellings, and so has this machine. */
const hostsAgree = (one: string, other: string): boolean =>
  agree(one.toLowerCase(), other.toLowerCase()) || [one, other].some((host) => !/^[a-z][\w-]*\./i.test(host));
