/**
 * Turns the policy into mounts, because the kernel takes paths and not patterns. `roots.ts` lists where to search,
 * and `search.ts` finds the entries in them that pass `name-filter.ts`. `scan.ts` asks `path-access.ts` what the policy
 * says about each, and collects the answers in an `AccessMap`.
 */

import fs from "node:fs";
import path from "node:path";
import { isKnown } from "../../effects/placeholders.ts";
import type { ConfinedLine, Opening } from "../../engine/confined-line.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { foldersAround } from "../../paths/native.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { nameFilterFor } from "../../policy/patterns/name-filter.ts";
import type { Policy } from "../../policy/policy.ts";
import { sameList } from "../../util/lists.ts";
import type { AccessMap } from "./access-map.ts";
import { expectedFilesOf } from "./expected-files.ts";
import { gitPathsOf } from "./git.ts";
import { PathRules } from "./path-access.ts";
import { ScanRoots } from "./roots.ts";
import { scan } from "./scan.ts";
import { ListingCache, modeAllows, type ScanInputs } from "./search.ts";

/** Writing to this pipe can shut the machine down, and a read-only mount does not prevent writes to a pipe. */
const INIT_PIPE = "/run/initctl";

/** What one command may access. The inputs are kept for the second scan, after the command has run. */
export interface Plan extends ScanInputs {
  readonly accessMap: AccessMap;
  /** The real path of the folder in which the sandbox keeps its own files. */
  readonly dataFolder: string;
  readonly openings: readonly Opening[];
}

interface Cached extends Pick<ScanInputs, "nameFilter" | "listings"> {
  readonly key: readonly unknown[];
  readonly rules: PathRules;
}

export class Planner {
  /** It may be out of date, so nothing may be enforced by it. */
  lastPlan: Plan | undefined;
  readonly #dataFolder: string;
  /** What can be reused for as long as the rules, and the real paths that they name, stay the same. */
  #cached: Cached | undefined;

  constructor(dataFolder: string) {
    this.#dataFolder = dataFolder;
  }

  /** Throws, with the cause, if the policy cannot be enforced here. */
  plan({ policy, paths, hiddenPaths }: EvaluationContext, line?: ConfinedLine): Plan {
    const dataFolder = paths.real(this.#dataFolder);
    // An earlier command of the same message may have put a link where the gate saw none.
    const openings = (line?.openings ?? []).filter(({ file }) => isStillAsJudged(file.location.real, paths));
    const effects = line?.effects ?? [];
    const named = effects.flatMap((effect) => (effect.kind === "file" ? effect.location.real : []));
    const canExist = (real: string): boolean => isKnown(real) && paths.kind(paths.parent(real)) === "folder";
    const toCheck = named.filter((real) => canExist(real) && isStillAsJudged(real, paths));
    const inputs = this.inputsFor(policy, paths, toCheck, openings, expectedFilesOf(effects, paths));
    if (!modeAllows(fs.statSync(paths.realCwd), 0o7))
      throw new Error("Pi runs as root, and the project is another user's");
    const accessMap = scan(inputs);
    for (const real of [...hiddenPaths, path.join(dataFolder, "set-aside"), INIT_PIPE]) {
      const kind = paths.disk.kind(real);
      if (kind && kind !== "link") accessMap.restrict({ path: real, access: "none", isFolder: kind === "folder" });
    }
    // No mount can hold a link in place, and replacing one on the way to the gate's folder would replace its config.
    for (const step of dataFolder === this.#dataFolder ? [] : foldersAround(this.#dataFolder)) {
      const parent = paths.real(path.dirname(step));
      if (paths.linkTarget(step) && accessMap.accessAt(parent) === "write")
        accessMap.set({ path: parent, access: "read", isFolder: true });
    }
    if (accessMap.accessAt(paths.realCwd) === "none") throw new Error("the rules do not let commands read the project");
    this.lastPlan = { ...inputs, accessMap, dataFolder, openings };
    return this.lastPlan;
  }

  /** The `named` paths are always checked against the rules, even where no search goes. */
  inputsFor(
    policy: Policy,
    paths: PathContext,
    named: readonly string[],
    openings: readonly Opening[],
    isExpected = (_real: string): boolean => false,
  ): ScanInputs {
    const patterns = policy.pathPatterns();
    const fixedPaths = patterns.flatMap(({ pattern, paths: project }) => {
      const start = pattern.hasWildcard ? pattern.fixedFolder : pattern.fixedStart;
      return start ? project.absolute(start) : [];
    });
    const namedByRules = [...new Set(fixedPaths)].map((fixed) => paths.real(fixed));
    const git = gitPathsOf(paths);
    const key = [...policy.ruleSets, paths.realCwd, namedByRules.join("\0"), JSON.stringify(git)];
    if (!this.#cached || !sameList(key, this.#cached.key)) {
      const nameFilter = nameFilterFor(patterns);
      const rules = new PathRules(policy, paths, git);
      this.#cached = { key, nameFilter, rules, listings: new ListingCache(nameFilter, git) };
    }
    const { nameFilter, listings, rules } = this.#cached;
    const allNamed = new Set([...namedByRules, ...git.named, ...named]);
    const roots = new ScanRoots(paths, git, paths.real(this.#dataFolder), allNamed);
    return { paths, git, roots, nameFilter, listings, accessOf: rules.lookupWith(openings, roots, isExpected) };
  }
}

/** The path itself may be a link, as for `rm link`. Nothing is ever mounted on one. */
const isStillAsJudged = (real: string, paths: PathContext): boolean => paths.withRealParent(real) === real;
