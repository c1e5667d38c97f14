import { type Approval, approvalOf } from "../approvals/approval.ts";
import type { Grant } from "../approvals/grants.ts";
import { DANGERS } from "../effects/dangers.ts";
import { showHoles } from "../effects/holes.ts";
import { type Ruling, surfaceOf } from "../policy/rule.ts";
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
  const offers = usual
    ? [{ label: `Yes, allow ${listed(usual)} for this session${caveat(usual)}`, approval: usual }]
    : [];
  if (exact && JSON.stringify(exact) !== JSON.stringify(usual)) {
    offers.push({ label: `Yes, allow only ${listed(exact)} for this session`, approval: exact });
  }
  return offers;
}

const caveat = (approval: Approval): string =>
  approval.every(({ grant }) => grant.kind === "prefix" && grant.readOnly) ? " (reading forms only)" : "";

function listed(approval: Approval): string {
  const names = [...new Set(approval.map(({ grant }) => clipped(described(grant), 200)))];
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return displayable([...names.slice(0, MAX_NAMED), ...more].join(" and ")).replace(/\s/g, " ");
}

function described(grant: Grant): string {
  if (grant.kind === "class") return `any command that ${DANGERS[grant.danger]}`;
  if (grant.kind === "text") return "this exact call";
  const surface = "surface" in grant ? grant.surface : "bash";
  return `${surface === "mcp" ? "mcp tool" : surface} "${patternFor(grant)}"`;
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
  const rules = [...new Set(rulings.map((ruling) => ruleFor(ruling)))];
  return `The user can allow it with the rule${rules.length > 1 ? "s" : ""} ${rules.slice(0, MAX_NAMED).join(", ")}.`;
}

/** Only the exact value: a wider rule, put last, could lift a deny. */
function ruleFor(ruling: Ruling): string {
  const { effect } = ruling;
  const key = JSON.stringify(surfaceOf(ruling));
  if (effect.kind === "tool" && effect.script === undefined) return `${key}: "allow"`;
  return `${key}: {${JSON.stringify(clipped(showHoles(exactValue(ruling), "*"), 200))}: "allow"}`;
}

function exactValue({ effect, value }: Ruling): string {
  if (effect.kind === "run") return effect.spellings[0] ?? value;
  if (effect.kind === "file") return effect.location.real;
  return effect.kind === "tool" ? (effect.script ?? value) : value;
}
