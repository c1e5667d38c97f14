/**
 * Turns the policy into mounts, because the kernel takes paths and not patterns. `roots.ts` lists where to search,
 * and `search.ts` finds the entries in them that pass `name-filter.ts`. `scan.ts` asks `path-access.ts` what the policy
 * says about each, and collects the answers in an `AccessMap`.
 */
import fs from "node:fs";
import path from "node:path";
import type { Effect } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { nameFilterFor } from "../../policy/patterns/name-filter.ts";
import type { Policy } from "../../policy/policy.ts";
import { digestOf } from "../../text/digest.ts";
import { sameList } from "../../util/lists.ts";
import type { AccessMap } from "./access-map.ts";
import { accessLookupFor } from "./path-access.ts";
import { ScanRoots } from "./roots.ts";
import { scan } from "./scan.ts";
import { ListingCache, modeAllows, type ScanInputs } from "./search.ts";

/** Writing to this pipe can shut the machine down, and a read-only mount does not prevent writes to a pipe. */
const INIT_PIPE = "/run/initctl";

/** What one command may access. The inputs are kept for the second scan, after the command has run. */
export interface Plan extends ScanInputs {
  readonly accessMap: AccessMap;
  readonly cacheFolder: string;
  readonly quarantineFolder: string;
}

export class Planner {
  readonly #dataFolder: string;
  /** The inputs that can be reused for as long as the rules, and the real paths that they name, stay the same. */
  #cached: { readonly key: readonly unknown[]; readonly inputs: Omit<ScanInputs, "paths" | "roots"> } | undefined;

  constructor(dataFolder: string) {
    this.#dataFolder = dataFolder;
  }

  /** Throws, with the cause, if the policy cannot be enforced here. */
  plan({ policy, paths, hiddenPaths }: EvaluationContext, effects: readonly Effect[]): Plan {
    const dataFolder = paths.real(this.#dataFolder);
    const inputs = this.#inputsFor(policy, paths, effects, dataFolder);
    if (!modeAllows(fs.statSync(paths.realCwd), 0o7))
      throw new Error("Pi runs as root, and the project is another user's");
    const accessMap = scan(inputs);
    const cacheFolder = path.join(dataFolder, "caches", digestOf(paths.realCwd).replace(/\W/g, "").slice(0, 16));
    const quarantineFolder = path.join(dataFolder, "set-aside");
    for (const real of [...hiddenPaths, quarantineFolder, INIT_PIPE]) {
      const kind = paths.disk.kind(real);
      if (kind && kind !== "link") accessMap.restrict({ path: real, access: "none", isFolder: kind === "folder" });
    }
    if (accessMap.accessAt(paths.realCwd) === "none") throw new Error("the rules do not let commands read the project");
    return { ...inputs, accessMap, cacheFolder, quarantineFolder };
  }

  #inputsFor(policy: Policy, paths: PathContext, effects: readonly Effect[], dataFolder: string): ScanInputs {
    const patterns = policy.pathPatterns();
    const fixedPaths = patterns.flatMap(({ pattern, paths: project }) => {
      const start = pattern.hasWildcard ? pattern.fixedFolder : pattern.fixedStart;
      return start ? project.absolute(start) : [];
    });
    const namedByRules = [...new Set(fixedPaths)].map((fixed) => paths.real(fixed));
    const key = [...policy.ruleSets, paths.realCwd, namedByRules.join("\0")];
    if (!this.#cached || !sameList(key, this.#cached.key)) {
      const nameFilter = nameFilterFor(patterns);
      const listings = new ListingCache(nameFilter);
      this.#cached = { key, inputs: { nameFilter, listings, accessOf: accessLookupFor(policy, paths) } };
    }
    const namedByCommand = effects.flatMap((effect) => (effect.kind === "file" ? effect.location.real : []));
    const roots = new ScanRoots(paths, dataFolder, new Set([...namedByRules, ...namedByCommand.filter(isKnown)]));
    return { ...this.#cached.inputs, paths, roots };
  }
}
