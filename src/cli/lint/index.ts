import path from "node:path";
import { allowsEveryCommand, EVERY_COMMAND_WARNING } from "../../config/config.ts";
import { type Locations, locationsIn } from "../../config/locations.ts";
import { readOnce } from "../../config/trust.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { realDisk } from "../../paths/disk.ts";
import type { MachineInfo, PathContext } from "../../paths/path-context.ts";
import type { RuleSet, Section } from "../../policy/rule-set.ts";
import { fromHome, plural } from "../../text/display.ts";
import { agentFolders, openAllTrusted, requireValidConfig } from "../../workspace/open.ts";
import type { Command } from "../command.ts";
import type { Output } from "../output.ts";
import { locationsOf, POLICY_OPTIONS, warn } from "../policy-options.ts";
import { findBroadAllows } from "./broad-allows.ts";
import type { Finding } from "./finding.ts";
import { findLiftedDenies } from "./lifted-denies.ts";
import { findUselessUnderLocks } from "./locked.ts";
import { findDuplicates, findOverridden, findOverriddenByClass } from "./overridden.ts";
import { ProbeRunner } from "./probe-runner.ts";
import { findReplaceableLists } from "./replaceable-lists.ts";
import { Samples } from "./samples.ts";
import { findWrongKey } from "./surface-keys.ts";
import { findFoldersWithoutStar, findUnmatchable } from "./unmatchable.ts";

interface Result {
  readonly findings: readonly Finding[];
  readonly files: readonly string[];
  readonly warnings: readonly string[];
}

export const lint: Command = {
  summary: "Find rules that do not do what they seem to",
  usage: ["[OPTIONS] [FILE…]"],
  details: `Names rules that never win or match, allows that also grant a dangerous class or
    arbitrary code, inherited denies that are lifted, rules that a lock makes
    useless, folders without /*, unknown classes and keys, and lists that one class
    would replace. Without FILE it reads the administrator's, the global and the
    project's configs and every agent file. Exits 1 if it finds anything.`,
  options: POLICY_OPTIONS,
  examples: ["", "team.jsonc", "--agent reviewer --json"],

  run(args, { out, err }) {
    const real = locationsOf(args);
    const agent = args.value("agent");
    const results = args.operands.length
      ? args.operands.map((name) => lintFile(locationsOf(args, name).globalConfig, real))
      : (agent ? [agent] : [undefined, ...agentsIn(real)]).map((name) => lintPolicy(real, name));
    const files = [...new Set(results.flatMap((result) => result.files))];
    // Every agent's policy includes the shared configs, so their findings come up once for each agent.
    const unique = new Map(results.flatMap(({ findings }) => findings.map((finding) => [keyOf(finding), finding])));
    const findings = [...unique.values()];
    findings.sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line);
    warn(err, new Set(results.flatMap(({ warnings }) => warnings)));
    if (args.has("json")) out.json({ files, findings });
    else show(out, findings, files, real.home);
    return findings.length ? 1 : 0;
  },
};

const keyOf = ({ file, line, kind, surface, pattern, message }: Finding): string =>
  JSON.stringify([file, line, kind, surface, kind === "lifts-deny" ? message : (pattern ?? message)]);

function agentsIn(locations: Locations): Set<string> {
  const entries = agentFolders(locations).flatMap((folder) => realDisk.entries(folder));
  return new Set(entries.flatMap(({ name }) => /^(.+)\.md$/.exec(name)?.[1] ?? []));
}

/** Lints a config with only the administrator's beneath it, or an agent file on top of the real configs. */
function lintFile(file: string, real: Locations): Result {
  // A path beneath a file cannot exist.
  const none = path.join(file, "none");
  if (!file.endsWith(".md")) {
    const result = lintPolicy(locationsIn(real, { globalConfig: file, projectConfig: none, foldersAbove: () => [] }));
    return onlyIn([...readOnce(file, real.home).files.keys()], result);
  }
  const overrides = { globalConfig: real.globalConfig, agents: path.dirname(file), projectAgents: none };
  return onlyIn([file], lintPolicy(locationsIn(real, overrides), path.basename(file, ".md")));
}

const onlyIn = (wanted: readonly string[], { findings, files, warnings }: Result): Result => ({
  findings: findings.filter(({ file }) => wanted.includes(file)),
  files: files.filter((file) => wanted.includes(file)),
  warnings,
});

function lintPolicy(locations: Locations, agent?: string): Result {
  const workspace = openAllTrusted(locations);
  const warnings = requireValidConfig(workspace, agent);
  const context = new EvaluationContext(
    workspace,
    workspace.approvals(() => {}),
    { agent },
  );
  const existing = [...context.config.files].filter(([, { content }]) => content !== undefined);
  const shownAsFindings = new Set([EVERY_COMMAND_WARNING, ...existing.flatMap(([, parsed]) => parsed.warnings)]);
  return {
    findings: runChecks(context, workspace.machine),
    files: existing.filter(([, { preset }]) => !preset).map(([file]) => file),
    warnings: warnings.filter((warning) => !shownAsFindings.has(warning)),
  };
}

function runChecks(context: EvaluationContext, machine: MachineInfo): Finding[] {
  const { config, paths } = context;
  const { ruleSets, files, settings } = config;
  const [ruleSet] = ruleSets;
  if (!ruleSet) return [];
  const runner = new ProbeRunner(ruleSet, machine, config.locks);
  const samples = new Samples(context, runner);
  return [
    ...[...files].flatMap(([file, parsed]) => [
      ...parsed.mistakes.map((mistake) => ({ file, ...mistake })),
      ...findDuplicates(parsed),
    ]),
    ...ruleSet.sections.flatMap((section) => findWrongKey(section, settings) ?? checkSection(section, runner, paths)),
    ...findOverriddenByClass(runner),
    ...findLiftedDenies(config, samples),
    ...findUselessUnderLocks(config, samples),
    ...findReplaceableLists(runner),
    ...findBroadAllows(runner),
    ...findAllowingFallback(ruleSet),
  ];
}

function checkSection(section: Section, runner: ProbeRunner, paths: PathContext): Finding[] {
  const unmatchable = findUnmatchable(section, runner, paths);
  const reported = new Set(unmatchable.map(({ pattern }) => pattern));
  const overridden = findOverridden(section, runner.locks).filter(({ pattern }) => !reported.has(pattern));
  return [...unmatchable, ...overridden, ...findFoldersWithoutStar(section, paths)];
}

function findAllowingFallback(ruleSet: RuleSet): Finding[] {
  const { source, preset } = ruleSet.fallback;
  if (!source || preset || !allowsEveryCommand(ruleSet)) return [];
  const message = 'The top-level "*": "allow" also allows every command that no rule restricts.';
  const fix = 'Start "bash" with "*": "ask", or with "*": "allow" if that is meant.';
  return [{ file: source.file, line: source.line, kind: "grants-code", message, fix }];
}

function show(out: Output, findings: readonly Finding[], files: readonly string[], home: string): void {
  for (const { file, line, kind, surface, message, examples = [], fix } of findings) {
    out.line(["strong", `${fromHome(file, home)}:${line}`], "  ", ["ask", kind], surface ? `  ${surface}` : "");
    out.line(`  ${message}`);
    for (const example of examples) out.line(["faint", `  $ ${example}`]);
    out.line("  Fix: ", fix);
    out.line();
  }
  const count = findings.length ? plural(findings.length, "finding") : "No findings";
  const where = files.map((file) => fromHome(file, home)).join(", ");
  out.line(files.length ? `${count} in ${where}` : "There is no config, so the standard preset applies.");
}
