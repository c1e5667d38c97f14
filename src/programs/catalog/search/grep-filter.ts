import { isKnown } from "../../../effects/placeholders.ts";
import { anyGlob, escapeGlob } from "../../../text/glob.ts";
import type { Arguments } from "../../spec.ts";

const MAX_LENGTH = 200;
const TOKEN = /\.\*|\\[./-]|[\w/ ,@=.-]|./gs;

/** Which lines grep keeps, if its patterns are simple enough to be globs. A regular expression is never run. */
export function grepFilter(args: Arguments, extended: boolean): ((line: string) => boolean) | undefined {
  const patterns = args.has("-e") ? args.values("-e") : args.operands.slice(0, 1);
  if (
    args.has("-w -x -m -z -S") ||
    !patterns.every((one) => isKnown(one) && one.length < MAX_LENGTH && !one.includes("\n"))
  )
    return undefined;
  const globs = args.has("-F")
    ? patterns.map((one) => `*${escapeGlob(one)}*`)
    : patterns.flatMap((one) => alternatives(one, extended).map(asGlob));
  if (!globs.every((glob) => glob !== undefined)) return undefined;
  const matches = anyGlob(() => globs, { ignoreCase: args.has("-i") });
  return (line) => matches(line) !== args.has("-v");
}

/** Takes apart `a|b`, or one group such as `\.(ts|js)$`. */
function alternatives(pattern: string, extended: boolean): string[] {
  if (!extended) return pattern.split("\\|");
  const [, before = "", group, after = ""] = /^([^()|]*)\(([^()]*)\)([^()|*]*)$/.exec(pattern) ?? [];
  return (group ?? pattern).split("|").map((one) => before + one + after);
}

function asGlob(pattern: string): string | undefined {
  const body = pattern.replace(/^\^/, "").replace(/\$$/, "");
  const parts = (body.match(TOKEN) ?? []).map((token) => {
    if (token === ".*" || token === ".") return token === "." ? "?" : "*";
    return /^(?:\\.|[\w/ ,@=-])$/.test(token) ? token : undefined;
  });
  if (parts.includes(undefined)) return undefined;
  return `${pattern.startsWith("^") ? "" : "*"}${parts.join("")}${pattern.endsWith("$") ? "" : "*"}`;
}
