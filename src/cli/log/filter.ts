import path from "node:path";
import { Project } from "../../approvals/project.ts";
import type { LoggedDecision } from "../../audit/logged-decisions.ts";
import { expandTilde } from "../../paths/native.ts";
import { PathContext } from "../../paths/path-context.ts";
import { machineAt } from "../../workspace/workspace.ts";
import { type Options, type ParsedArgs, UsageError } from "../command.ts";
import { hostChoices } from "../commands/hook.ts";
import { locationsOf } from "../policy-options.ts";

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

type Filter = (decision: LoggedDecision) => boolean;

export const FILTER_OPTIONS: Options = {
  project: { valueName: "DIR", description: "Calls in this folder's project, or beneath the folder" },
  session: { valueName: "ID", description: "Calls of the session whose id starts or ends so" },
  result: { valueName: "RESULT", description: "allow, deny, or ask for the calls that asked" },
  since: { valueName: "WHEN", description: "A date, or an age such as 30m, 12h, 7d or 2w" },
  until: { valueName: "WHEN", description: "The same. A date without a time includes its day" },
  tool: { valueName: "NAME", description: "Calls of this tool" },
  agent: { valueName: "NAME", description: "Calls of this agent" },
  host: { valueName: "NAME", description: `Calls of pi, ${hostChoices()}` },
  grep: { valueName: "TEXT", description: "Commands, paths and names that hold this text" },
};

/** By option, the filter for a value. */
const FILTERS: Record<string, (value: string, args: ParsedArgs) => Filter> = {
  project: inProject,
  session:
    (id) =>
    ({ session = "" }) =>
      session.startsWith(id) || session.endsWith(id),
  result: withResult,
  since(when) {
    const start = parseTime("since", when, "00:00");
    return ({ time }) => Date.parse(time) >= start;
  },
  until(when) {
    const end = parseTime("until", when, "23:59:59.999");
    return ({ time }) => Date.parse(time) <= end;
  },
  tool:
    (name) =>
    ({ tool }) =>
      tool.toLowerCase() === name.toLowerCase(),
  agent:
    (name) =>
    ({ agent }) =>
      agent === name,
  host:
    (name) =>
    ({ host }) =>
      host === name.toLowerCase(),
  grep:
    (text) =>
    ({ what }) =>
      what.toLowerCase().includes(text.toLowerCase()),
};

export function parseFilter(args: ParsedArgs): Filter {
  const filters = Object.entries(FILTERS).flatMap(([name, filterFor]) => {
    const value = args.value(name);
    return value === undefined ? [] : filterFor(value, args);
  });
  return (decision) => filters.every((filter) => filter(decision));
}

/** The folder need not exist any more. */
function inProject(folder: string, args: ParsedArgs): Filter {
  const paths = new PathContext(machineAt({ ...locationsOf(args), cwd: path.resolve(expandTilde(folder)) }));
  const { id } = new Project(paths);
  const isBeneath = (logged: string | undefined): boolean =>
    logged !== undefined && (paths.contains(paths.cwd, logged) || paths.contains(paths.realCwd, logged));
  return ({ project, cwd }) => project === id || isBeneath(project) || isBeneath(cwd);
}

function withResult(wanted: string): Filter {
  if (!/^(?:allow|deny|ask)$/.test(wanted))
    throw new UsageError(`--result is allow, deny or ask, and not '${wanted}'.`);
  return ({ asked, result }) => (wanted === "ask" ? asked : result === wanted);
}

function parseTime(option: string, when: string, timeOfDay: string): number {
  const [, count, unit = ""] = /^(\d+)([mhdw])$/.exec(when) ?? [];
  if (count) return Date.now() - Number(count) * (MINUTES[unit] ?? 0) * 60_000;
  // The table is in local time, and a bare date would be read as UTC.
  const moment = /^\d{4}-\d\d-\d\d/.test(when)
    ? Date.parse(when.length > 10 ? when : `${when}T${timeOfDay}`)
    : Number.NaN;
  if (Number.isNaN(moment) || new Date(when.slice(0, 10)).getUTCDate() !== Number(when.slice(8, 10)))
    throw new UsageError(`--${option} takes a date such as 2026-01-31 or an age such as 7d, and not '${when}'.`);
  return moment;
}
