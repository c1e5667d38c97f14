import type { Approval, Grant } from "../approvals/grant.ts";
import { COMMAND_CLASSES, type CommandClass } from "../effects/classes.ts";
import { showHoles } from "../effects/holes.ts";
import { type Ruling, surfaceOf } from "../policy/rule.ts";
import { clipped, displayable } from "../text/display.ts";
import type { Judgement } from "./judge.ts";

/** A way to approve a call and others like it. */
export interface Offer {
  /** Says what will be remembered. */
  readonly label: string;
  readonly approval: Approval;
  readonly span: "session" | "always";
}

const MAX_NAMED = 6;

const openRulings = ({ reasons }: Judgement): Ruling[] =>
  reasons.filter(({ verdict }) => verdict === "ask").map(({ ruling }) => ruling);

/** For each span the usual approval, and the exact one if that is narrower. A change to the gate is never remembered. */
export function offersFor(judgement: Judgement): Offer[] {
  const rulings = openRulings(judgement);
  if (rulings.some(({ rule }) => rule.guard === "own-files")) return [];
  const exact = judgement.grants.approvalOf(rulings, "exact");
  return (["session", "always"] as const).flatMap((span) => {
    const wide = judgement.grants.approvalOf(rulings, span === "session" ? "usual" : "lasting");
    const label = (what: string): string =>
      span === "session" ? `Yes, allow ${what} for this session` : `Yes, always allow ${what} in this project`;
    const narrower = JSON.stringify(exact) === JSON.stringify(wide) ? [] : [exact];
    return [
      { label: label(listed(wide)) + caveat(wide), approval: wide, span },
      ...narrower.map((approval) => ({ label: label(`only ${listed(approval)}`), approval, span })),
    ];
  });
}

const caveat = (approval: Approval): string =>
  approval.every(({ grant }) => grant.kind === "prefix" && grant.readOnly) ? " (reading forms only)" : "";

function listed(approval: Approval): string {
  const names = [...new Set(approval.map(({ grant }) => clipped(described(grant), 200)))];
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return displayable([...names.slice(0, MAX_NAMED), ...more].join(" and ")).replace(/\s/g, " ");
}

function described(grant: Grant): string {
  if (grant.kind === "class") return `any command that ${COMMAND_CLASSES[grant.id as CommandClass]}`;
  if (grant.kind === "unwalked") return `${grant.surface} of what is too much to check in "${grant.path}"`;
  if (grant.kind === "text") return "this exact call";
  const surface = "surface" in grant ? grant.surface : "bash";
  return `${surface === "mcp" ? "mcp tool" : surface} "${patternFor(grant)}"`;
}

/** A grant as a rule would write it. It is for people to read, and is never matched. */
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
    default:
      return grant.kind === "server" ? `${grant.name}:*` : grant.name;
  }
}

/** Tells an unattended user which rules would let the call through. */
export function rulesThatWouldAllow(judgement: Judgement): string {
  const rulings = openRulings(judgement);
  if (
    rulings.some(
      ({ doubt, effect, rule }) =>
        doubt || rule.guard || effect.kind === "unknown" || (effect.kind === "run" && effect.tampered),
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
