import fs from "node:fs";
import path from "node:path";
import type { Locations } from "../../config/locations.ts";
import { ACTIONS } from "../../policy/rule.ts";
import { withoutMark } from "../../text/byte-order-mark.ts";
import { fromHome, plural } from "../../text/display.ts";
import { asWord } from "../../text/quoting.ts";
import { trustedForHooks } from "../../workspace/trusted-projects.ts";
import type { Output } from "../output.ts";
import type { Agent } from "./agents/agent.ts";
import type { FileChange, Plan } from "./plan.ts";
import { type Note, textOf } from "./rule-list.ts";

const HEADINGS: Record<Note["kind"], string> = { "left-out": "Left out", stricter: "Stricter here", remark: "To note" };

export interface Report extends Plan {
  readonly agent: Agent;
  readonly locations: Locations;
}

/** All but the configs is in comments, so that the output for one file is a config itself. */
export function showPreview(out: Output, report: Report, command: string): void {
  for (const { file, before, after } of report.files) {
    out.line(["faint", `// ${nameOf(file, report.locations)}, ${stateOf(before, after)}:`]);
    out.paragraph(withoutMark(after).replaceAll("\r", "").replaceAll("\t", "  "));
  }
  const changes = report.files.some(({ before, after }) => before !== after);
  const end = changes ? ["", `Nothing has been written. To write it, run: ${command} --write`] : [];
  for (const line of [...linesOfNotes(report), ...end]) out.line(`// ${line}`.trimEnd());
}

function stateOf(before: string, after: string): string {
  if (!before) return "a new file";
  return before === after ? "which has these rules already" : "with the imported rules";
}

export function showWritten(out: Output, report: Report, backups: ReadonlyMap<string, string>): void {
  for (const line of linesOfNotes(report)) out.line(line);
  out.line();
  for (const change of report.files) out.line(describeChange(change, backups.get(change.file), report.locations));
  for (const line of adviceOnProjects(report)) out.line(line);
}

export const toJson = (report: Report, backups?: ReadonlyMap<string, string>): object => ({
  written: backups !== undefined,
  files: report.files.map(({ file, before, after, added, project }) => ({
    ...{ file, project: project?.cwd ?? null, changed: before !== after, backup: backups?.get(file) ?? null },
    text: after,
    added: added.map(({ surface, pattern, action, origin }) => ({ surface, pattern, action, ...placeOf(origin) })),
  })),
  notes: distinct(report.notes).map(({ kind, action = null, why, origin }) => ({
    kind,
    action,
    why,
    ...placeOf(origin),
  })),
  differences: differencesOf(report),
});

const placeOf = (origin: Note["origin"]): object => ({ rule: textOf(origin), file: origin.file, line: origin.line });

function nameOf(file: string, { cwd, home }: Locations): string {
  return cwd !== home && file.startsWith(cwd + path.sep) ? path.relative(cwd, file) : fromHome(file, home);
}

/** One rule of the other agent may have become several, each with the same note. Denies come first. */
function distinct(notes: readonly Note[]): Note[] {
  const rank = ({ action }: Note): number => ACTIONS.indexOf(action ?? "ask");
  const idOf = ({ origin, action }: Note): string => JSON.stringify([origin, action]);
  const leftOut = new Set(notes.filter(({ kind }) => kind === "left-out").map(idOf));
  const kept = notes.filter((note) => note.kind === "left-out" || !leftOut.has(idOf(note)));
  const byText = new Map(kept.map((note) => [JSON.stringify([note.origin, note.why, note.action]), note]));
  return [...byText.values()].sort((one, other) => rank(other) - rank(one));
}

function linesOfNotes(report: Report): string[] {
  const notes = distinct(report.notes);
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const byReason = new Map<string, string[]>();
    for (const { why, action, origin } of notes.filter((note) => note.kind === kind)) {
      const lines = byReason.get(why) ?? [`  ${why}`];
      lines.push(
        `    ${(action ?? "").padEnd(6)}${textOf(origin)} · ${nameOf(origin.file, report.locations)}:${origin.line}`,
      );
      byReason.set(why, lines);
    }
    return byReason.size ? [`${heading}:`, ...[...byReason.values()].flat(), ""] : [];
  });
  return [
    ...sections,
    `Other differences from ${report.agent.title}:`,
    ...differencesOf(report).map((one) => `  ${one}`),
  ];
}

function differencesOf({ agent, files }: Report): string[] {
  const hasGuard = files.some(({ after }) => after.includes('"@dangerous": "ask"'));
  const system = agent.systemFolders.find(fs.existsSync);
  return [
    ...agent.differences,
    "An allowed command still asks for secrets, files that run later and paths outside the project.",
    "A deny of reading or editing, and an ask for a path, bind commands too.",
    "An allow of a wrapper, such as env, timeout or xargs, does not allow the command inside.",
    ...(hasGuard
      ? ["A harmful command, such as git reset --hard or npm publish, asks unless an allow spells it out."]
      : []),
    ...(files.some(({ project }) => project)
      ? [
          "A project's allows lift no deny or specific ask that you have written.",
          "A relative path in a project's rules starts at that project's folder, wherever you start.",
        ]
      : []),
    ...(system ? [`An administrator's rules in ${system} are not imported.`] : []),
  ];
}

function describeChange(
  { file, before, after, added }: FileChange,
  backup: string | undefined,
  locations: Locations,
): string {
  const name = nameOf(file, locations);
  if (before === after) return `${name} needs no change.`;
  const done = added.length ? `Added ${plural(added.length, "rule")} to ${name}` : `Wrote ${name}`;
  return `${done}.${backup ? ` Its backup is ${path.basename(backup)}.` : ""}`;
}

function adviceOnProjects({ files, locations }: Report): string[] {
  const projects = new Set(files.flatMap(({ project }) => project ?? []));
  const untrusted = [...projects].filter((project) => !trustedForHooks(project).own);
  const hasPreset = files.some(({ project, before, after }) => project && !before && after.includes('"standard",'));
  const hasPersonal = files.some(({ added }) => added.some(({ origin }) => origin.file.endsWith(".local.json")));
  return [
    ...untrusted.map(({ cwd }) => {
      const option = cwd === locations.cwd ? "" : ` --cwd ${asWord(cwd)}`;
      return `The project's allows count once you trust it in Pi, or run: pi-permit trust${option}`;
    }),
    ...(hasPreset ? ["With no global config, the project extends standard. Remove that if you make one later."] : []),
    ...(hasPersonal ? ["Some rules come from your own settings.local.json. Look at them before you commit .pi."] : []),
  ];
}
