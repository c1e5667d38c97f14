import { type Approval, approvalOf } from "../approvals/approval.ts";
import type { Grant } from "../approvals/grants.ts";
import { DANGERS } from "../effects/dangers.ts";
import { isKnown } from "../effects/holes.ts";
import type { Ruling } from "../policy/rule.ts";
import { clipped, displayable } from "../text/display.ts";
import type { Judgement } from "./judge.ts";

/** A way to approve a call for the session. */
export interface Offer {
  /** Says what will be remembered. */
  readonly label: string;
  readonly approval: Approval;
}

const MAX_NAMED = 6;

const openRulings = ({ reasons }: Judgement): Ruling[] =>
  reasons.filter(({ verdict }) => verdict === "ask").map(({ ruling }) => ruling);

/** The usual approval, and the exact one if that is narrower. */
export function offersFor(judgement: Judgement): Offer[] {
  const [usual, exact] = (["usual", "exact"] as const).map((width) =>
    approvalOf(openRulings(judgement), judgement.grants, width),
  );
  const offers = usual ? [{ label: `Yes, allow ${listed(usual)} for this session`, approval: usual }] : [];
  if (exact && JSON.stringify(exact) !== JSON.stringify(usual)) {
    offers.push({ label: `Yes, allow only ${listed(exact)} for this session`, approval: exact });
  }
  return offers;
}

function listed(approval: Approval): string {
  const names = [...new Set(approval.map(({ grant }) => clipped(described(grant), 200)))];
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return displayable([...names.slice(0, MAX_NAMED), ...more].join(" and ")).replace(/\s/g, " ");
}

function described(grant: Grant): string {
  if (grant.kind === "class") return `any command that ${DANGERS[grant.danger]}`;
  if (grant.kind === "text") return "this exact call";
  const surface = "surface" in grant ? grant.surface : "bash";
  return `${grant.kind === "prefix" && grant.readOnly ? "read-only " : ""}${surface === "mcp" ? "mcp tool" : surface} "${patternFor(grant)}"`;
}

/** A grant as a rule would write it. It is for people to read, and is never matched. */
export function patternFor(grant: Grant): string {
  switch (grant.kind) {
    case "class":
      return `@${grant.danger}`;
    case "prefix":
      return `${grant.words.join(" ")} *`;
    case "command":
      return grant.words.join(" ");
    case "text":
      return grant.part;
    case "folder":
      return `${grant.path}/*`;
    case "file":
      return grant.path;
    default:
      return grant.kind === "server" ? `${grant.name}:*` : grant.name;
  }
}

/** Tells an unattended user which rules would let the call through. */
export function rulesThatWouldAllow(judgement: Judgement): string {
  const rulings = openRulings(judgement);
  if (
    rulings.some(
      ({ doubt, effect }) => doubt || effect.kind === "unknown" || (effect.kind === "run" && effect.tampered),
    )
  )
    return "";
  const rules = [...new Set(rulings.map((ruling) => ruleFor(ruling, judgement)))];
  return `The user can allow it with the rule${rules.length > 1 ? "s" : ""} ${rules.slice(0, MAX_NAMED).join(", ")}.`;
}

function ruleFor(ruling: Ruling, { grants }: Judgement): string {
  const { effect, surface, direction, value } = ruling;
  const key = JSON.stringify(direction ? `${surface}_${direction}` : surface);
  if (effect.kind === "tool") return `${key}: "allow"`;
  const [grant] = grants.for(ruling, "usual");
  const folder = grant?.kind === "folder" && effect.kind === "file" && effect.location.real === grant.path;
  const pattern =
    grant && grant.kind !== "class" && effect.kind !== "mcp" && isKnown(patternFor(grant)) ? patternFor(grant) : value;
  const patterns = [...(folder ? [grant.path] : []), clipped(pattern, 200)];
  return `${key}: {${patterns.map((one) => `${JSON.stringify(one)}: "allow"`).join(", ")}}`;
}
