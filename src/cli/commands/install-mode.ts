import { HOSTS, type HostName } from "../../host-table.ts";
import { hookMode } from "../../hosts/setup/diagnose.ts";
import { messageOf, plural } from "../../text/display.ts";
import { type ParsedArgs, UsageError } from "../command.ts";
import { AGENTS } from "../import/agents/index.ts";
import { countNewRules } from "../import/plan.ts";
import type { Output } from "../output.ts";
import { locationsOf } from "../policy-options.ts";
import { askForLetter, canAsk } from "../question.ts";

const CHOICES = { d: "defer", i: "import", n: "full" } as const;

/** What `install` does about the host's own rules. Only a person at a terminal is asked. */
export async function chooseMode(host: HostName, args: ParsedArgs, out: Output): Promise<"defer" | "import" | "full"> {
  if (args.has("defer") && args.has("no-defer")) throw new UsageError("--defer and --no-defer exclude each other.");
  if (args.has("defer")) return "defer";
  if (args.has("no-defer") || args.has("dry-run") || !canAsk(args, out)) return "full";
  const { title } = HOSTS[host];
  const { situation, canImport } = situationOf(host, args);
  if (!situation) return "full";
  out.paragraph(`${situation}\n`);
  out.table([
    ["  d", `Defer: ${title} decides where no rule of the gate names the call`],
    ...(canImport ? [["  i", "Import them into the gate's config, which Pi and other hosts share"]] : []),
    ["  n", "Neither: the gate asks about all that its own rules do not allow"],
  ]);
  out.line();
  out.flush();
  return CHOICES[(await askForLetter("Which?", canImport ? "din" : "dn")) as keyof typeof CHOICES];
}

function situationOf(host: HostName, args: ParsedArgs): { situation?: string; canImport?: boolean } {
  const { title } = HOSTS[host];
  const locations = locationsOf(args);
  try {
    const count = countNewRules(AGENTS[host], locations);
    if (count) return { situation: `${title} has ${plural(count, "rule")} that the gate lacks.`, canImport: true };
    return hookMode(host, locations) === "defer" ? { situation: `The hook defers to ${title} now.` } : {};
  } catch (error) {
    return { situation: `${title} may have rules, but they cannot be imported: ${messageOf(error)}` };
  }
}
