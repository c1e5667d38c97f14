// Approvals in words, for the dialog and for the lists of what has been approved.
import type { Approval, Grant, RuleGrant } from "../approvals/grant.ts";
import { COMMAND_CLASSES, type CommandClass } from "../effects/classes.ts";
import { clip, fromHome, oneLine } from "../text/display.ts";
import type { Offer } from "./question.ts";

const MAX_NAMED = 6;

const SURFACE_WORDS = new Map([
  ["path_read", "reading"],
  ["path_write", "writing"],
  ["external_directory_read", "reading"],
  ["external_directory_write", "writing"],
  ["mcp", "mcp tool"],
  ["mcp_read", "the read-only mcp tools of"],
]);

/** By surface, the grants that stand for more than a rule could say. */
const WIDER = new Map<string, (name: string) => string>([
  ["queries", (name) => `the tasks of "${name}" that are named like list, show, status or search`],
  ["program", (name) => `the whole program "${name} *", except what is dangerous, publishes or shows credentials`],
  ["code", () => "running any code of the project (inline code and tasks too; such code can do all that you can)"],
]);

/** A grant as a rule would write it. It is only for people to read, and is never matched. */
export function patternFor(grant: Grant): string {
  switch (grant.kind) {
    case "class":
      return `@${grant.id}`;
    case "prefix":
      return `${grant.words.join(" ")} *`;
    case "command":
      return grant.words.join(" ");
    case "text":
      return grant.shown;
    case "folder":
    case "unwalked":
      return `${grant.path}/*`;
    case "file":
      return grant.path;
    case "server":
      return `${grant.name}:*`;
    case "name":
      return /^(?:program|queries)$/.test(grant.surface) ? `${grant.name} *` : grant.name;
  }
}

function describeGrant(grant: Grant, home: string): string {
  if (grant.kind === "class") return `any command that ${COMMAND_CLASSES[grant.id as CommandClass]}`;
  if (grant.kind === "text") return "this exact call";
  const wider = grant.kind === "name" && WIDER.get(grant.surface)?.(fromHome(grant.name, home));
  if (wider) return wider;
  if (grant.kind === "prefix" && grant.words.at(-1) === "--help")
    return `the help of "${grant.words.slice(0, -1).join(" ")}"`;
  if (grant.kind === "prefix" && grant.readOnly) return `bash "${patternFor(grant)}" (reading forms)`;
  const surface = "surface" in grant ? grant.surface : "bash";
  const unchecked = grant.kind === "unwalked" ? " (the files that are too many to check)" : "";
  return `${SURFACE_WORDS.get(surface) ?? surface} "${fromHome(patternFor(grant), home)}"${unchecked}`;
}

export const describeGrants = (approval: Approval, home: string): string[] => [
  ...new Set(
    approval.map(
      ({ grant, topicOnly }) => oneLine(describeGrant(grant, home)) + (topicOnly ? " (topic branches)" : ""),
    ),
  ),
];

/** The first few grants, in one line. */
export function summariseApproval(approval: Approval, home: string): string {
  const names = describeGrants(approval, home).map((name) => clip(name, 200));
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return [...names.slice(0, MAX_NAMED), ...more].join("; ");
}

export function labelOfOffer({ span, width, approval }: Offer, home: string): string {
  const what = `${width === "exact" ? "only " : ""}${summariseApproval(approval, home)}`;
  return span === "session" ? `Yes, allow ${what} for this session` : `Yes, always allow ${what} in this project`;
}

/** One entry in a list of approvals. */
export function labelFor({ grant, rule, confined, topicOnly }: RuleGrant, home: string): string {
  const what =
    grant.kind === "text"
      ? `one exact call with ${oneLine(grant.shown)}`
      : summariseApproval([{ grant, topicOnly }], home);
  return `${clip(what, 200)}${confined ? " in the sandbox" : ""}${rule ? `, asked by "${oneLine(rule)}"` : ""}`;
}

/** The entries of such a list that the user has named by their numbers, or by the word `all`. */
export function pickByNumber<T>(all: readonly T[], numbers: readonly string[]): readonly T[] {
  if (numbers.join() === "all") return all;
  return [...new Set(numbers)].map((number) => {
    const found = all[Number(number) - 1];
    if (!found) throw new Error(`There is no approval ${number}, so nothing is revoked. The list has ${all.length}.`);
    return found;
  });
}
