import path from "node:path";
import { EVERY_COMMAND_WARNING } from "../../config/config.ts";
import { Locations } from "../../config/locations.ts";
import { realDisk } from "../../paths/disk.ts";
import { fromHome, plural } from "../../text/display.ts";
import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import type { Command } from "../command.ts";
import type { Output } from "../output.ts";
import { locationsOf, POLICY_OPTIONS, warn } from "../policy-options.ts";
import type { Finding } from "./finding.ts";
import { findingsIn } from "./findings.ts";

interface Result {
  readonly findings: readonly Finding[];
  readonly files: readonly string[];
  readonly warnings: readonly string[];
}

export const lint: Command = {
  summary: "Find rules that do not do what they seem to",
  forms: ["[OPTIONS] [FILE…]"],
  details: `Names rules that never win or match, allows that also grant a dangerous class or
    arbitrary code, folders without /*, unknown classes and keys, and lists that one
    class would replace. Without FILE it reads the global and the project's config
    and every agent file. Exits 1 if it finds anything.`,
  options: POLICY_OPTIONS,
  examples: ["", "team.jsonc", "--agent reviewer --json"],

  run(given, { out, err }) {
    const [real, agent] = [locationsOf(given), given.value("agent")];
    const results = given.operands.length
      ? given.operands.map((name) => lintFile(locationsOf(given, name).globalConfig, real))
      : (agent ? [agent] : [undefined, ...agentsIn(real)]).map((name) => lintPolicy(real, name));
    const unique = new Map(
      results
        .flatMap(({ findings }) => findings)
        .map((one) => [JSON.stringify([one.file, one.line, one.kind, one.surface, one.pattern ?? one.message]), one]),
    );
    const files = [...new Set(results.flatMap((result) => result.files))];
    const findings = [...unique.values()].sort(
      (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line,
    );
    warn(err, new Set(results.flatMap(({ warnings }) => warnings)));
    if (given.has("json")) out.json({ files, findings });
    else show(out, findings, files, real.home);
    return findings.length ? 1 : 0;
  },
};

function lintPolicy(locations: Locations, agent?: string): Result {
  const workspace = openWorkspace(locations, true);
  const warnings = requireValidConfig(workspace, agent);
  const inForce = workspace.effectiveConfig(agent);
  const readings = [...inForce.files].filter(([, { content }]) => content !== undefined);
  const found = new Set([EVERY_COMMAND_WARNING, ...readings.flatMap(([, reading]) => reading.warnings)]);
  return {
    findings: findingsIn(inForce, workspace.machine),
    files: readings.filter(([, { preset }]) => !preset).map(([file]) => file),
    warnings: warnings.filter((warning) => !found.has(warning)),
  };
}

/** A config by itself, or an agent file over the real configs. */
function lintFile(file: string, real: Locations): Result {
  const none = path.join(file, "none");
  if (!file.endsWith(".md")) return lintPolicy(new Locations(real, { globalConfig: file, projectConfig: none }));
  const locations = new Locations(real, {
    globalConfig: real.globalConfig,
    agents: path.dirname(file),
    projectAgents: none,
  });
  const { findings, warnings } = lintPolicy(locations, path.basename(file, ".md"));
  return { findings: findings.filter((finding) => finding.file === file), files: [file], warnings };
}

const agentsIn = ({ agents, projectAgents }: Locations): Set<string> =>
  new Set(
    [agents, projectAgents]
      .flatMap((folder) => realDisk.entries(folder))
      .flatMap(({ name }) => /^(.+)\.md$/.exec(name)?.[1] ?? []),
  );

function show(out: Output, findings: readonly Finding[], files: readonly string[], home: string): void {
  for (const { file, line, kind, surface, message, examples = [], fix } of findings) {
    out.line(["strong", `${fromHome(file, home)}:${line}`], "  ", ["ask", kind], surface ? `  ${surface}` : "");
    out.line(`  ${message}`);
    for (const example of examples) out.line(["faint", `  $ ${example}`]);
    out.line("  Fix: ", fix);
    out.line();
  }
  const where = files.map((file) => fromHome(file, home)).join(", ");
  out.line(
    files.length
      ? `${findings.length ? plural(findings.length, "finding") : "No findings"} in ${where}`
      : "There is no config, so the standard preset applies.",
  );
}
