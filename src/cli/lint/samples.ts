// Made-up commands, paths and names that a rule matches, and what some rule sets say about them.
import path from "node:path";
import { isDanger } from "../../effects/classes.ts";
import type { Effect } from "../../effects/effect.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { effectsFor } from "../../gate/queries.ts";
import { expandTilde } from "../../paths/native.ts";
import { runIsIn } from "../../policy/patterns/command-classes.ts";
import { Policy } from "../../policy/policy.ts";
import type { Rule, RuleResult } from "../../policy/rule.ts";
import { RuleSet, type Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { type ProbeRunner, sampleOf } from "./probe-runner.ts";
import { PROBES } from "./probes.ts";

const EVERYDAY = [
  "ls",
  "touch x",
  "npm test",
  "make test",
  "curl https://x.test",
  "git commit -m x",
  "git push",
  "gh pr list",
];
const PATHS_OF_CLASS: Record<string, readonly string[]> = {
  secrets: ["*.env", "*.pem", "~/.ssh/*", "~/.aws/*"],
  "runs-later": ["*.git/hooks/pre-commit", "~/.bashrc"],
  temp: ["/tmp/*"],
};

export class Samples {
  readonly #context: EvaluationContext;
  readonly #runner: ProbeRunner;

  constructor(context: EvaluationContext, runner: ProbeRunner) {
    this.#context = context;
    this.#runner = runner;
  }

  /** The rule as patterns without classes. For a class, these are only examples. */
  textsOf({ pattern, folder }: Rule, key: string): readonly string[] {
    if (!pattern) return ["*"];
    const { commandClass, pathClass, text } = pattern;
    if (key === "bash" && commandClass) {
      const isHarm = isDanger(commandClass) || commandClass === "dangerous";
      return (isHarm ? PROBES.map(({ command }) => command) : EVERYDAY).filter((command) =>
        this.#runner
          .runsOf(command)
          .slice(0, 1)
          .some((run) => runIsIn(commandClass, run, true) === "yes"),
      );
    }
    if (pathClass) return PATHS_OF_CLASS[pathClass] ?? [];
    return [key === "bash" ? text : path.posix.join(folder ?? "", text).replace(/\/$/, "/*")];
  }

  /** Values that a pattern matches. */
  valuesOf(text: string, key: string): string[] {
    if (key === "bash") return [...new Set([sampleOf({ text }, ""), sampleOf({ text })])].filter(Boolean);
    return [text.replace(/^\$\{?HOME\}?/, "~").replace(/[*?]+/g, "x")];
  }

  /** Returns a function that gives what the rule sets certainly say about a value under a key of the config. */
  judgeBy(ruleSets: readonly RuleSet[]): (key: string, value: string) => RuleResult[] {
    const whole = new Policy(ruleSets, this.#context.paths);
    return (key, value) => {
      const policy = SURFACES.get(key)?.patterns === "path" ? this.#policyFor(value, ruleSets) : whole;
      return this.#effectsOf(key, value)
        .flatMap((effect) => policy.match(effect))
        .filter(({ rule, uncertainty }) => !rule.guard && !uncertainty);
    };
  }

  /** Matching a path is slow, so the rules whose fixed start fits none of its names are left out first. */
  #policyFor(file: string, ruleSets: readonly RuleSet[]): Policy {
    const { paths } = this.#context;
    const absolute = paths.absolute(expandTilde(file, paths.home));
    const names = [absolute, path.relative(paths.cwd, absolute)];
    const fits = (start: string): boolean => start.startsWith("./") || names.some((name) => name.startsWith(start));
    const mayMatch = ({ pattern, folder }: Rule): boolean =>
      !pattern || Boolean(folder ?? pattern.pathClass) || fits(pattern.fixedFolder || pattern.fixedStart);
    const narrowed = ({ key, rules }: Section): Section => ({
      key,
      rules: key.text === "bash" ? [] : rules.filter(mayMatch),
    });
    return new Policy(
      ruleSets.map(({ sections, fallback }) => new RuleSet(sections.map(narrowed), fallback)),
      paths,
    );
  }

  #effectsOf(key: string, value: string): readonly Effect[] {
    if (key === "bash") return this.#runner.runsOf(value).slice(0, 1);
    if (key !== "mcp") return effectsFor(this.#context, SURFACES.has(key) ? key : sampleOf({ text: key }), value);
    const [, server = value, tool = "x"] = /^(.+?):(.+)$/.exec(value) ?? /^(?:mcp__)?([^_]+)_+(.+)$/.exec(value) ?? [];
    return effectsFor(this.#context, `mcp__${server}__${tool}`, undefined);
  }
}
