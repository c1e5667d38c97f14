import type { RememberedGrant } from "../../approvals/store.ts";
import { labelFor, pickByNumber } from "../../messages/approvals.ts";
import { plural } from "../../text/display.ts";
import type { Controls, Subcommand } from "./controls.ts";

/** More would not fit a small screen. */
const MAX_SELECTABLE = 10;
const KEEP = "Keep them all";
const REVOKE_ALL = "Revoke them all";

export const approvals: Subcommand = async (controls, rest, { hasUI, ui }) => {
  const all = controls.approvals.list();
  const labels = all.map((one, index) => `${index + 1}. ${labelOf(one, controls.locations.home)}`);
  const onlyList = rest.toLowerCase() === "list";
  if (rest && !onlyList) return revoke(controls, parseRevoke(all, rest));
  if (!all.length) return "Nothing is approved for this session or this project.";
  const list = [...labels, "Revoke with /permission-system approvals revoke N…, or all."].join("\n");
  if (!hasUI || onlyList || all.length > MAX_SELECTABLE) return list;
  const choice = await ui.select("Choose an approval to revoke", [KEEP, ...labels, REVOKE_ALL]);
  const chosen = all.filter((_, index) => choice === REVOKE_ALL || labels[index] === choice);
  return chosen.length ? revoke(controls, chosen) : list;
};

const labelOf = ({ lifetime, ruleGrant }: RememberedGrant, home: string): string =>
  `${lifetime}: ${labelFor(ruleGrant, home)}`;

function parseRevoke(all: readonly RememberedGrant[], rest: string): readonly RememberedGrant[] {
  const [verb, ...numbers] = rest.toLowerCase().split(/[\s,]+/);
  if (verb !== "revoke" || !numbers.length) throw new Error("Usage: /permission-system approvals [revoke N…|all]");
  return pickByNumber(all, numbers);
}

async function revoke({ approvals, logs, locations }: Controls, chosen: readonly RememberedGrant[]): Promise<string> {
  await approvals.revoke(chosen);
  const labels = chosen.map((one) => labelOf(one, locations.home));
  logs.review("approvals.revoked", { approvals: labels });
  return [`Revoked ${plural(chosen.length, "approval")}.`, ...labels.map((label) => `  ${label}`)].join("\n");
}
