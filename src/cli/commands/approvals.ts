import type { SavedGrant } from "../../approvals/saved-approvals.ts";
import { labelFor, pickByNumber } from "../../messages/approvals.ts";
import { fromHome, localTime, plural } from "../../text/display.ts";
import { stringAt } from "../../util/json.ts";
import { openWorkspace } from "../../workspace/open.ts";
import { type Command, type ParsedArgs, UsageError } from "../command.ts";
import type { Output } from "../output.ts";
import { CWD_OPTION, locationsOf, warn } from "../policy-options.ts";

export const approvals: Command = {
  summary: 'List and revoke what was approved with "always"',
  usage: ["[OPTIONS] [list]", "[OPTIONS] revoke N…|all"],
  details: `N is a number of the list that the same options print. A running session
    loses a revoked approval with its next call.`,
  options: { all: { description: "Those of every project, and not only of this one" }, ...CWD_OPTION },
  examples: ["", "--all", "revoke all"],

  async run(args, { out, err }) {
    const numbers = numbersToRevoke(args);
    const workspace = openWorkspace(locationsOf(args), false);
    const { home } = workspace.locations;
    const warnOf = (message: string): void => warn(err, [message]);
    const store = workspace.savedApprovals(warnOf);
    const everywhere = store.ofAllProjects();
    const all = everywhere.filter((saved) => args.has("all") || store.isOfThisProject(saved));
    const chosen = numbers ? pickByNumber(all, numbers) : all;
    if (numbers && chosen.length) {
      await store.remove(chosen);
      const labels = chosen.map((saved) => `always: ${labelFor(saved, home)}`);
      workspace.openLogs(warnOf).review("approvals.revoked", { approvals: labels });
    }
    const numberOf = new Map(all.map((saved, index) => [saved, index + 1]));
    const rows = chosen.map((saved) => ({ number: numberOf.get(saved), label: labelFor(saved, home), ...saved }));
    if (args.has("json")) out.json({ [numbers ? "revoked" : "approvals"]: rows });
    else {
      showTable(out, rows, home);
      out.line(numbers ? `Revoked ${plural(rows.length, "approval")}.` : footerFor(all, everywhere));
    }
    return 0;
  },
};

function numbersToRevoke(args: ParsedArgs): string[] | undefined {
  const [verb = "list", ...rest] = args.operands;
  const numbers = rest.flatMap((word) => word.split(",")).filter(Boolean);
  if (verb === "revoke" && !numbers.length) throw new UsageError("Say what to revoke: numbers of the list, or all.");
  if (verb === "revoke") return numbers;
  args.operandsUpTo(verb === "list" ? 1 : 0, " Give list or revoke.");
  return undefined;
}

function showTable(out: Output, rows: (SavedGrant & { number?: number; label: string })[], home: string): void {
  const cells = rows.map((row) => {
    const saved = stringAt(row, "saved");
    return [String(row.number), saved ? localTime(saved) : "", fromHome(row.project, home), row.label];
  });
  if (rows.length) out.table([["N", "SAVED", "PROJECT", "APPROVAL"].map((title) => ["strong", title]), ...cells]);
}

function footerFor(shown: readonly SavedGrant[], everywhere: readonly SavedGrant[]): string {
  const others = everywhere.length - shown.length;
  const elsewhere = others ? ` Other projects have ${others}, which --all lists.` : "";
  if (!shown.length) return `No approval is saved here.${elsewhere}`;
  return `Revoke with the same options and: revoke N…, or revoke all.${elsewhere}`;
}
