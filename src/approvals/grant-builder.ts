import { BY_TASK, isRememberedByTask } from "../effects/classes.ts";
import type { Effect, FileAccess, Indirect, McpUse, NetworkAccess, Pushed, Run } from "../effects/effect.ts";
import { isKnown, isKnownButNumbers, showPlaceholders } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { PathMatcher } from "../policy/patterns/path-matcher.ts";
import { directionOf, isSpecific, type RuleResult, surfaceKeyOf } from "../policy/rule.ts";
import { digestOf } from "../text/digest.ts";
import { clip } from "../text/display.ts";
import { coveringGrants, type Place, prefixGrant, usualGrant, widerGrant } from "./command-grants.ts";
import { type Approval, type Grant, identityOf, type RuleGrant } from "./grant.ts";
import type { GrantSet } from "./grant-set.ts";

/**
 * How much a yes covers. `usual` is as wide as is safe, such as `git push *`, and `exact` covers only a repeat. `saved`
 * is for "always": it is like `usual`, but exact for a dangerous command.
 */
type Width = "usual" | "exact" | "saved";

/** A longer command is remembered by its digest, so that what is stored stays small. */
const MAX_STORED_LENGTH = 2000;
const MAX_SHOWN_LENGTH = 200;
/** Folders that hold many installed packages or skills. */
const COLLECTION = /^.*?\/(?:site-packages|node_modules|\.\w+\/skills)(?=\/)/;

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

  /** A yes to leaving the sandbox never grants a dangerous class. */
  approvalOf(results: readonly RuleResult[], wanted: Width): Approval {
    const width = wanted === "usual" && this.#place === "outside" ? "saved" : wanted;
    return distinct(
      results.flatMap((result) => this.grantsFor(result, width).map((grant) => this.#marked(grant, result))),
    );
  }

  /** The wider "always". There is none unless all that asks is a harmless command that no specific rule names. */
  widerApprovalOf(results: readonly RuleResult[]): Approval | undefined {
    const all = results.map((result): RuleGrant | undefined => {
      const { effect, rule, uncertainty } = result;
      const isPlain = effect.kind === "run" && !uncertainty && !isSpecific(rule);
      const grant = isPlain ? widerGrant(effect, this.#place) : undefined;
      return grant && { grant, ...(this.#place === "inside" && { confined: true }) };
    });
    return all.length && all.every((ruleGrant) => ruleGrant !== undefined) ? distinct(all) : undefined;
  }

  /** An ask is covered if the user has given all the grants that a yes to it would give now, or a wider one. */
  findCovering(result: RuleResult, grantSets: readonly GrantSet[]): Grant[] | undefined {
    if (grantSets.every((grantSet) => grantSet.isEmpty)) return undefined;
    const { effect, uncertainty } = result;
    const rule = isAskedForItsTask(result) ? undefined : specificPatternOf(result);
    const marks = [false, ...(this.#place === "inside" ? [true] : [])].flatMap((confined) =>
      [false, ...(/topic|none/.test(pushesOf(effect) ?? "") ? [true] : [])].map((topicOnly) => ({
        rule,
        confined,
        topicOnly,
      })),
    );
    const isGranted = (grant: Grant): boolean =>
      grantSets.some((set) => marks.some((mark) => set.has({ grant, ...mark })));
    const ifGranted = (grants: Grant[]): Grant[] | undefined => (grants.every(isGranted) ? grants : undefined);
    // The exact grant comes first, because finding out whether a host is a registry may start programs.
    const exact = ifGranted(this.grantsFor(result, "exact"));
    if (effect.kind === "file" && !uncertainty) return exact ?? this.#grantedFolderAround(result, effect, isGranted);
    return (
      exact ??
      ifGranted(this.grantsFor(result, "usual")) ??
      (uncertainty ? undefined : this.#widerGrantsFor(effect).find(ifGranted))
    );
  }

  grantsFor(result: RuleResult, width: Width): Grant[] {
    const { effect, surface, value } = result;
    if (result.uncertainty) return [this.#grantForUncertain(result, width)];
    switch (effect.kind) {
      case "run":
        return this.grantsForRun(
          effect,
          effect.dangers.size && effect.runsMore && !isRememberedByTask(effect) ? "exact" : width,
        );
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
    const { words, environment, dangers } = run;
    const isClass = dangers.size > 0 && ![...dangers].some((danger) => BY_TASK.includes(danger));
    if (isClass && width === "usual" && run.genuine && this.#isCoveredByDanger(run)) return classGrants(run);
    if (run.opaque) return [this.exactCallGrant(run.cause.text)];
    const usual = dangers.size ? isRememberedByTask(run) && prefixGrant(run) : usualGrant(run, this.#place);
    if (usual && width !== "exact") return [usual];
    const whole = [...words, ...environment].join("");
    const canBeStored = isKnownButNumbers(whole) && whole.length <= MAX_STORED_LENGTH;
    return [canBeStored ? { kind: "command", words, environment } : this.exactCallGrant(run.cause.text)];
  }

  /** Covers one part of this call, and only when the whole call is repeated. */
  exactCallGrant(part: string): Grant {
    this.#callDigest ??= digestOf(this.#callKey);
    return textGrant(this.#callDigest, part);
  }

  #marked(grant: Grant, result: RuleResult): RuleGrant {
    const confined = this.#place === "inside" && result.surface === "bash" && { confined: true };
    return {
      grant,
      rule: specificPatternOf(result),
      ...confined,
      ...(pushesOf(result.effect) === "topic" && { topicOnly: true }),
    };
  }

  #widerGrantsFor(effect: Effect): Grant[][] {
    if (effect.kind === "run") return coveringGrants(effect, this.#place);
    return effect.kind === "mcp" ? [[grantForMcp({ ...effect, readOnly: false }, "usual")]] : [];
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
    const isHarmInLine = effect.kind === "run" && indirect?.runner.startsHarm && isRememberedByTask(effect);
    if (isHarmInLine) return prefixGrant(effect) ?? this.exactCallGrant(value);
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
  #folderToGrant({ location: { real, found, outside }, access, operation }: FileAccess): string | undefined {
    const isFutureFolder = !found && (access === "list" || operation === "mkdir");
    const folders = found === "folder" ? [real] : [this.#paths.parent(real), ...(isFutureFolder ? [real] : [])];
    const isOutsideRead = outside === "yes" && (access === "read" || access === "list");
    return [...(isOutsideRead ? this.#wholesAround(real) : []), ...folders].find((folder) => !this.#isTooWide(folder));
  }

  /** Who may read one file of a repository or of installed packages may read the rest. Settings are no such whole. */
  #wholesAround(real: string): string[] {
    const repository = this.#paths.repositoryAround(real);
    const holdsSettings = repository === undefined || /^\/etc$|\/\.[^/]*$/.test(repository);
    return [...(COLLECTION.exec(real) ?? []), ...(holdsSettings ? [] : [repository])];
  }

  /** The root, the home folder and the folders above the project are never granted whole. */
  #isTooWide(folder: string): boolean {
    const paths = this.#paths;
    const aboveProject = folder !== paths.realCwd && paths.contains(folder, paths.realCwd);
    return aboveProject || paths.contains(folder, paths.real(paths.home)) || paths.parent(folder) === folder;
  }

  #grantedFolderAround(
    result: RuleResult,
    file: FileAccess,
    isGranted: (grant: Grant) => boolean,
  ): Grant[] | undefined {
    const surface = surfaceKeyOf(result);
    const folders = this.#paths.foldersAround(file.location.real);
    const granted = folders.map((path): Grant => ({ kind: "folder", surface, path })).find(isGranted);
    return granted && !this.#isSensitive(result, file) ? [granted] : undefined;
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

const distinct = (all: readonly RuleGrant[]): Approval => [
  ...new Map(all.map((one) => [identityOf(one), one])).values(),
];

const pushesOf = (effect: Effect): Pushed | undefined => (effect.kind === "run" ? effect.pushes?.() : undefined);

/** A grant for a harmful task names that very task, so it counts whichever rule asked for it. */
function isAskedForItsTask({ effect, rule }: RuleResult): boolean {
  const id = rule.pattern?.commandClass;
  if (id !== "dangerous") return BY_TASK.some((danger) => danger === id);
  const classes = effect.kind === "run" ? [...effect.dangers, ...effect.possibleClasses] : [];
  return classes.length > 0 && classes.every((one) => one === "network" || BY_TASK.includes(one));
}

/** What a script on disk does is approved for the command that runs the script, in any command line. */
function grantWithinScript({ runner }: Indirect, effect: Effect, value: string): Grant | undefined {
  if (!runner.words.every(isKnownButNumbers) || runner.opaque) return undefined;
  const target = effect.kind === "run" ? effect.words : [effect.kind === "file" ? effect.location.real : ""];
  return textGrant(JSON.stringify([runner.words, runner.environment, target]), value);
}

function grantForMcp({ server, names, destructive, readOnly }: McpUse, width: Width): Grant {
  const callsTool = names.includes("mcp_call");
  if (width !== "exact" && server && callsTool && !destructive)
    return { kind: "server", surface: readOnly ? "mcp_read" : "mcp", name: server };
  return { kind: "name", surface: "mcp", name: `${callsTool ? "" : `${names.at(-2)} `}${names[0]}` };
}
