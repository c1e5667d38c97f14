import type { Effect, FileAccess, Indirect, McpUse, NetworkAccess, Run } from "../effects/effect.ts";
import { isKnown, isKnownButNumbers, mayBeOption, showPlaceholders } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { runIsIn } from "../policy/patterns/command-classes.ts";
import { PathMatcher } from "../policy/patterns/path-matcher.ts";
import { directionOf, isSpecific, type RuleResult, surfaceKeyOf } from "../policy/rule.ts";
import { digestOf } from "../text/digest.ts";
import { clip } from "../text/display.ts";
import { type Approval, type Grant, identityOf } from "./grant.ts";
import type { GrantSet } from "./grant-set.ts";

/**
 * How much a yes covers. `usual` is as wide as is safe, such as `git push *`, and `exact` covers only a repeat. `saved`
 * is for "always": it is like `usual`, but exact for a dangerous command.
 */
type Width = "usual" | "exact" | "saved";

/** Where a command line runs, if the sandbox is in use. */
export type Place = "inside" | "outside";

/** A longer command is remembered by its digest, so that what is stored stays small. */
const MAX_STORED_LENGTH = 2000;
const MAX_SHOWN_LENGTH = 200;
const ALL_CHECKS: Grant = { kind: "class", id: "checks" };

const specificPatternOf = ({ rule }: RuleResult): string | undefined =>
  isSpecific(rule) ? rule.pattern?.text : undefined;

/** For one call, works out what a yes to each of its asks would grant, and whether earlier grants cover an ask. */
export class GrantBuilder {
  readonly #callKey: string;
  readonly #paths: PathContext;
  readonly #pathMatcher: PathMatcher;
  readonly #place: Place | undefined;
  #callDigest: string | undefined;

  constructor(callKey: string, paths: PathContext, pathMatcher = new PathMatcher(paths), place?: Place) {
    this.#place = place;
    this.#callKey = callKey;
    this.#paths = paths;
    this.#pathMatcher = pathMatcher;
  }

  /** A yes to leaving the sandbox never grants a class. */
  approvalOf(results: readonly RuleResult[], wanted: Width): Approval {
    const width = wanted === "usual" && this.#place === "outside" ? "saved" : wanted;
    const all = results.flatMap((result) => {
      const mark = this.#place === "inside" && result.surface === "bash" && { confined: true };
      return this.grantsFor(result, width).map((grant) => ({ grant, rule: specificPatternOf(result), ...mark }));
    });
    return [...new Map(all.map((ruleGrant) => [identityOf(ruleGrant), ruleGrant])).values()];
  }

  /** An ask is covered if the user has given all the grants that a yes to it would give now, in any one width. */
  isCovered(result: RuleResult, grantSets: readonly GrantSet[]): boolean {
    if (grantSets.every((grantSet) => grantSet.isEmpty)) return false;
    const { effect, uncertainty } = result;
    const rule = specificPatternOf(result);
    const isGranted = (grant: Grant): boolean =>
      grantSets.some(
        (set) => set.has({ grant, rule }) || (this.#place === "inside" && set.has({ grant, rule, confined: true })),
      );
    if (effect.kind === "file" && !uncertainty)
      return this.grantsFor(result, "exact").every(isGranted) || this.#isInGrantedFolder(result, effect, isGranted);
    // This comes first, because finding out whether a host is a registry may start programs.
    if (effect.kind === "network" && this.grantsFor(result, "exact").every(isGranted)) return true;
    const usual = this.grantsFor(result, "usual");
    const [first] = usual;
    return (
      usual.every(isGranted) ||
      (first?.kind === "prefix" && first.readOnly && isGranted({ ...first, readOnly: false })) ||
      (this.#isCheck(result) && isGranted(ALL_CHECKS)) ||
      this.grantsFor(result, "exact").every(isGranted)
    );
  }

  grantsFor(result: RuleResult, width: Width): Grant[] {
    const { effect, surface, value } = result;
    if (result.uncertainty) return [this.#grantForUncertain(result, width)];
    switch (effect.kind) {
      case "run":
        return this.grantsForRun(effect, effect.dangers.size && effect.runsMore ? "exact" : width);
      case "pipe-or-redirect":
        return width === "usual" && effect.dangers.size ? classGrants(effect) : [this.exactCallGrant(value)];
      case "file":
        return [this.#grantForFile(result, effect, width)];
      case "network":
        return [this.#grantForHost(effect, value, width)];
      case "mcp":
        return [grantForMcp(effect, width)];
      case "skill":
        return [{ kind: "name", surface, name: effect.name }];
      case "tool":
        return [effect.script === undefined ? toolGrant(effect.name) : this.exactCallGrant(value)];
      case "unknown":
        return [this.#grantForUncertain(result, width)];
      case "over-limit":
        return [this.exactCallGrant(value)];
    }
  }

  grantsForRun(run: Run, width: Width): Grant[] {
    const { words, environment, dangers, traits, readOnly } = run;
    if (dangers.size && width === "usual" && run.genuine && this.#isCoveredByDanger(run)) return classGrants(run);
    if (run.opaque) return [this.exactCallGrant(run.cause.text)];
    if (width !== "exact" && !dangers.size) {
      // A yes to a check that only reads must not cover the checks that run the project's code.
      if (traits.has("checks") && !readOnly && this.#place !== "outside") return [ALL_CHECKS];
      const prefix = safePrefixOf(run);
      if (prefix) return [{ kind: "prefix", words: prefix, readOnly: readOnly || Boolean(run.runsReader) }];
    }
    const whole = [...words, ...environment].join("");
    const canBeStored = isKnownButNumbers(whole) && whole.length <= MAX_STORED_LENGTH;
    return [canBeStored ? { kind: "command", words, environment } : this.exactCallGrant(run.cause.text)];
  }

  /** Covers one part of this call, and only when the whole call is repeated. */
  exactCallGrant(part: string): Grant {
    this.#callDigest ??= digestOf(this.#callKey);
    return textGrant(this.#callDigest, part);
  }

  /** Leaving the sandbox is approved for a command by its name, and never for all the checks. */
  #isCheck({ effect, uncertainty }: RuleResult): boolean {
    if (this.#place === "outside" || uncertainty) return false;
    return effect.kind === "run" && runIsIn("checks", effect, false) === "yes";
  }

  /** Outside the sandbox, a class that was granted without it only covers what cannot run inside, such as a push. */
  #isCoveredByDanger({ needs, traits }: Run): boolean {
    return this.#place !== "outside" || needs !== undefined || traits.has("network");
  }

  /** Where a deny might apply, only the exact call can be approved. */
  #grantForUncertain(result: RuleResult, width: Width): Grant {
    const { effect, rule, value } = result;
    const { indirect } = effect.cause;
    if (width === "exact" || rule.action === "deny") return this.exactCallGrant(value);
    if (effect.kind === "unknown" && effect.danger && width === "usual") return { kind: "class", id: effect.danger };
    if (indirect?.source === "script") return grantWithinScript(indirect, effect, value) ?? this.exactCallGrant(value);
    if (effect.kind !== "file" || !effect.unwalked) return this.exactCallGrant(value);
    return { kind: "unwalked", surface: surfaceKeyOf(result), path: this.#paths.parent(effect.location.real) };
  }

  #grantForHost(access: NetworkAccess, name: string, width: Width): Grant {
    if (!isKnown(access.host)) return this.exactCallGrant(name);
    return { kind: "name", surface: "network", name: width !== "exact" && access.isRegistry() ? "@registries" : name };
  }

  #grantForFile(result: RuleResult, file: FileAccess, width: Width): Grant {
    const { real, found } = file.location;
    if (!isKnownButNumbers(real)) return this.exactCallGrant(result.value);
    const surface = surfaceKeyOf(result);
    const folder = width === "exact" || this.#isSensitive(result, file) ? undefined : this.#folderToGrant(file);
    if (folder) return { kind: "folder", surface, path: folder };
    // A yes to listing a folder that is too wide to grant must not cover reading everything in it.
    const takesContents = file.listing || (found === "folder" && file.access !== "list");
    return takesContents ? this.exactCallGrant(result.value) : { kind: "file", surface, path: real };
  }

  /** A path that is listed, or made by `mkdir`, counts as a folder even if it does not exist yet. */
  #folderToGrant({ location: { real, found }, access, operation }: FileAccess): string | undefined {
    const isFutureFolder = !found && (access === "list" || operation === "mkdir");
    const folders = found === "folder" ? [real] : [this.#paths.parent(real), ...(isFutureFolder ? [real] : [])];
    return folders.find((folder) => !this.#isTooWide(folder));
  }

  /** The root, the home folder and the folders above the project are never granted whole. */
  #isTooWide(folder: string): boolean {
    const paths = this.#paths;
    const aboveProject = folder !== paths.realCwd && paths.contains(folder, paths.realCwd);
    return aboveProject || paths.contains(folder, paths.real(paths.home)) || paths.parent(folder) === folder;
  }

  #isInGrantedFolder(result: RuleResult, file: FileAccess, isGranted: (grant: Grant) => boolean): boolean {
    const surface = surfaceKeyOf(result);
    const folders = this.#paths.foldersAround(file.location.real);
    return folders.some((path) => isGranted({ kind: "folder", surface, path })) && !this.#isSensitive(result, file);
  }

  #isSensitive({ direction, surface }: RuleResult, file: FileAccess): boolean {
    return this.#pathMatcher.isSensitive(file, direction ?? directionOf(surface));
  }
}

export const classGrants = ({ dangers }: { dangers: ReadonlySet<string> }): Grant[] =>
  [...dangers].map((id) => ({ kind: "class", id }));

export const toolGrant = (name: string): Grant => ({ kind: "name", surface: "tool", name });

const textGrant = (context: string, part: string): Grant => ({
  kind: "text",
  digest: digestOf(`${context}\0${part}`),
  shown: clip(showPlaceholders(part), MAX_SHOWN_LENGTH),
});

/** There is none if a word is unknown, because that could be an option such as `--force`. */
const safePrefixOf = ({ prefix, words }: Run): readonly string[] | undefined =>
  prefix?.every(isKnownButNumbers) && !words.some(mayBeOption) ? prefix : undefined;

/** What a script on disk does is approved for the command that runs the script, in any command line. */
function grantWithinScript({ runner }: Indirect, effect: Effect, value: string): Grant | undefined {
  if (!runner.words.every(isKnownButNumbers) || runner.opaque) return undefined;
  const target = effect.kind === "run" ? effect.words : [effect.kind === "file" ? effect.location.real : ""];
  return textGrant(JSON.stringify([runner.words, runner.environment, target]), value);
}

function grantForMcp({ server, names, destructive }: McpUse, width: Width): Grant {
  const callsTool = names.includes("mcp_call");
  if (width !== "exact" && server && callsTool && !destructive) return { kind: "server", surface: "mcp", name: server };
  return { kind: "name", surface: "mcp", name: `${callsTool ? "" : `${names.at(-2)} `}${names[0]}` };
}
