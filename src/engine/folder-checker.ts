import type { GrantBuilder } from "../approvals/grant-builder.ts";
import { type Concern, filesBeneath } from "../calls/files-beneath.ts";
import type { Access, Effect, FileAccess } from "../effects/effect.ts";
import { TreeWalk } from "../paths/tree-walk.ts";
import { costOf } from "../policy/cost.ts";
import { nameFilterFor } from "../policy/patterns/name-filter.ts";
import { Pattern } from "../policy/patterns/pattern.ts";
import { isSpecific, type RuleResult } from "../policy/rule.ts";
import { memoise } from "../util/memoise.ts";
import { isChange } from "./confined-line.ts";
import type { EvaluationContext } from "./context.ts";
import { type Decision, decide } from "./decide.ts";

/** The most entries that the walks of one call look at, and the most of them that are matched against the rules. */
const MAX_WALKED = 500_000;
const MAX_MATCHED = 30_000;

/** A prompt that lists more files from one folder would tell a person nothing new. */
const MAX_ASKING_FILES = 20;

/** The floor's folders and disks, such as `/usr` and `/dev/sda`, lie this close to the root. */
const NEAR_ROOT = /^[^/]*\/[^/]*(?:\/[^/]*)?$/;

/** Finds the restricted files that the recursive accesses of one call would reach. */
export class FolderChecker {
  readonly #context: EvaluationContext;
  readonly #grants: GrantBuilder;
  readonly #walk: TreeWalk;
  #comparisonsLeft: number;
  #matchesLeft = MAX_MATCHED;

  /** It matches as many files as `comparisons` pays for. */
  constructor(context: EvaluationContext, grants: GrantBuilder, comparisons: number) {
    this.#context = context;
    this.#grants = grants;
    this.#walk = new TreeWalk(context.paths, MAX_WALKED);
    this.#comparisonsLeft = comparisons;
  }

  /** Returns the first file that is denied, or else the first few that ask. */
  restrictedFilesBeneath(folder: FileAccess, onlyLinks = false): Effect[] {
    if (onlyLinks && !folder.listing && !folder.tree?.followsLinks) return [];
    const concern = this.#concernWith(folder, onlyLinks);
    const asking: Effect[] = [];
    for (const file of concern ? filesBeneath(folder, this.#walk, concern) : []) {
      const { effects, verdict, reasons } = this.#judge(file, folder);
      if (verdict === "deny") return effects;
      // There is extra room for files that only a person can approve, so that ordinary asks cannot crowd them out.
      const limit = reasons.some(({ by }) => by === "person") ? 2 * MAX_ASKING_FILES : MAX_ASKING_FILES;
      if (verdict === "ask" && (asking.length < limit || file.unwalked)) asking.push(...effects);
    }
    return asking;
  }

  /** Nothing if no rule could restrict anything beneath the folder. But any folder might hold a denied skill's files. */
  #concernWith(folder: FileAccess, onlyLinks: boolean): Concern | undefined {
    const { policy, deniedSkills } = this.#context;
    const toCheck = deniedSkills.length ? "all" : policy.entriesToCheck(folder);
    if (!toCheck) return undefined;
    const changes = isChange(folder);
    const filter = this.#nameFilter(folder.access);
    return {
      onlyLinks: onlyLinks || toCheck === "links",
      singlesOut: ({ name, kind, real, path }, { given, real: root }) =>
        (changes && NEAR_ROOT.test(real)) ||
        (filter.passesName(name) &&
          filter.passesPath([real, `${root}/${path}`, `${given}/${path}`], name, kind === "folder")),
      allows: (file) => this.#judge(file, folder).verdict === "allow",
    };
  }

  readonly #nameFilter = memoise((access: Access) => {
    const { policy, paths, hiddenPaths } = this.#context;
    const named = [...hiddenPaths, paths.home].map((path) => ({ pattern: new Pattern("", "", () => path), paths }));
    return nameFilterFor([...policy.pathPatterns(access), ...named]);
  });

  /** Puts one file through stages 3 to 5. */
  #judge(file: FileAccess, folder: FileAccess): Decision & { effects: Effect[] } {
    const context = this.#context;
    const { policy, specialFiles, deniedSkills, yolo } = context;
    this.#comparisonsLeft -= costOf(file, policy.ruleSets);
    if (this.#comparisonsLeft < 0 || --this.#matchesLeft < 0) this.#walk.stop();
    const effects = specialFiles
      .annotate(file)
      .filter((effect) => effect.kind !== "skill" || deniedSkills.includes(effect.name));
    const matched = effects.flatMap((effect) => policy.match(effect));
    // In a subfolder, `git diff` covers the whole repository. That alone is no reason to ask.
    const results = (folder.listing ?? folder.tree)?.wholeRepository ? matched.filter(isNotMerelyOutside) : matched;
    return { ...decide(results, context.findApproved(results, this.#grants), yolo), effects };
  }
}

const isNotMerelyOutside = ({ surface, action, rule }: RuleResult): boolean =>
  surface !== "external_directory" || action !== "ask" || isSpecific(rule);
