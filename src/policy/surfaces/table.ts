import { type Direction, type RuleResult, toResult } from "../rule.ts";
import { bashMatcher } from "./bash.ts";
import { fileMatcher } from "./files.ts";
import type { EffectsByKind, Matcher, Rules } from "./matcher.ts";
import { mcpMatcher } from "./mcp.ts";
import { networkMatcher } from "./network.ts";
import { skillMatcher } from "./skill.ts";
import { toolMatcher } from "./tool.ts";

/** A key of `permission` in a config. Any key that is not in the table is taken for the name of a tool. */
interface Surface {
  readonly name: string;
  /** What its patterns describe. That also says which `@classes` they can name. */
  readonly patterns: "command" | "path" | "host" | "text";
  readonly matcher: Matcher;
  /** For the JSON Schema. */
  readonly description: string;
  /** If it also has the keys `NAME_read` and `NAME_write`, their descriptions. */
  readonly directions?: Readonly<Record<Direction, string>>;
}

const ALSO_COMMANDS = "Its denies and specific asks also apply to commands.";

/** To add a surface, write its matcher and add a row. The config reader, `lint` and the schema all read this table. */
const TABLE = [
  { name: "bash", patterns: "command", matcher: bashMatcher, description: "Each command in a line." },
  { name: "powershell", patterns: "text", matcher: toolMatcher, description: "The text of a PowerShell command." },
  {
    name: "mcp",
    patterns: "text",
    matcher: mcpMatcher,
    description: "MCP servers and tools: server, server:tool or server_tool.",
  },
  { name: "skill", patterns: "text", matcher: skillMatcher, description: "Skills, by name." },
  { name: "read", patterns: "path", matcher: fileMatcher, description: `The read tool, by path. ${ALSO_COMMANDS}` },
  { name: "grep", patterns: "path", matcher: fileMatcher, description: "The grep tool, by path." },
  { name: "find", patterns: "path", matcher: fileMatcher, description: "The find tool, by path." },
  { name: "ls", patterns: "path", matcher: fileMatcher, description: "The ls tool, by path." },
  {
    name: "write",
    patterns: "path",
    matcher: fileMatcher,
    description: `The write tool and redirections, by path. ${ALSO_COMMANDS}`,
  },
  { name: "edit", patterns: "path", matcher: fileMatcher, description: `The edit tool, by path. ${ALSO_COMMANDS}` },
  {
    name: "path",
    patterns: "path",
    matcher: fileMatcher,
    description: "Every path that any call touches.",
    directions: { read: "Paths that are read.", write: "Paths that are written or deleted." },
  },
  {
    name: "external_directory",
    patterns: "path",
    matcher: fileMatcher,
    description: "Paths outside the project.",
    directions: { read: "Outside paths that are read.", write: "Outside paths that are written or deleted." },
  },
  {
    name: "network",
    patterns: "host",
    matcher: networkMatcher,
    description: "Hosts, each with an optional port. Only the sandbox enforces these rules.",
  },
] as const satisfies readonly Surface[];

/** The surface that each key means. `path_read` is the surface `path` in the direction `read`. */
export const SURFACES: ReadonlyMap<string, Surface & { readonly direction?: Direction }> = new Map(
  TABLE.flatMap((surface: Surface) => {
    const directions = surface.directions ? (["read", "write"] as const) : [];
    const directed = directions.map(
      (direction) => [`${surface.name}_${direction}`, { ...surface, direction }] as const,
    );
    return [[surface.name, surface] as const, ...directed];
  }),
);

const MATCHERS: readonly Matcher[] = [...new Set(TABLE.map(({ matcher }) => matcher))];

type KeysOfEach<Union> = Union extends unknown ? keyof Union : never;

/** An effect that no matcher handles would be allowed, so passing one to `matchSurfaces` does not compile. */
type HandledKind = KeysOfEach<(typeof TABLE)[number]["matcher"]>;

/** What each surface of one rule set says about an effect. */
export function matchSurfaces<Kind extends HandledKind>(
  effect: EffectsByKind[Kind] & { readonly kind: Kind },
  rules: Rules,
): RuleResult[] {
  const kind: Kind = effect.kind;
  const results: RuleResult[] = [];
  for (const matcher of MATCHERS)
    for (const match of matcher[kind]?.(effect, rules) ?? []) results.push(toResult(match, effect));
  return results;
}
