import type { Effect, FileAccess, Indirect, McpUse, Run } from "../effects/effect.ts";
import { isKnownButNumbers, mayBeOption, showPlaceholders } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { runIsIn } from "../policy/patterns/command-classes.ts";
import { PathMatcher } from "../policy/patterns/path-matcher.ts";
import { directionOf, isSpecific, type RuleResult, surfaceOf } from "../policy/rule.ts";
import { digestOf } from "../text/digest.ts";
import { clipped } from "../text/display.ts";
import { type Approval, type Grant, identityOf } from "./grant.ts";
import type { GrantSet } from "./grant-set.ts";

/** `usual` is as wide as is safe, and `exact` covers nothing but a repeat. `lasting` is exact for what is dangerous. */
export type Width = "usual" | "exact" | "lasting";

/** A longer command is remembered by its digest, so that what is stored stays small. */
const MAX_KEPT = 2000;
const MAX_SHOWN = 200;
const CHECKS: Grant = { kind: "class", id: "checks" };

const specificPattern = ({ rule }: RuleResult): string | undefined =>
  isSpecific(rule) ? rule.pattern?.text : undefined;

/** Works out, for one call, what approving a ruling grants and which grants cover it. */
export class GrantBuilder {
  readonly #call: string;
  readonly #paths: PathContext;
  readonly #pathMatcher: PathMatcher;
  #digest: string | undefined;

  constructor(call: string, paths: PathContext, pathMatcher = new PathMatcher(paths)) {
    this.#call = call;
    this.#paths = paths;
    this.#pathMatcher = pathMatcher;
  }

  approvalOf(results: readonly RuleResult[], width: Width): Approval {
    const all = results.flatMap((result) =>
      this.for(result, width).map((grant) => ({ grant, rule: specificPattern(result) })),
    );
    return [...new Map(all.map((granted) => [identityOf(granted), granted])).values()];
  }

  /** It is enough that one list of grants is held whole. The cheapest to work out are tried first. */
  isCovered(result: RuleResult, grantSets: readonly GrantSet[]): boolean {
    if (grantSets.every((grantSet: GrantSet) => grantSet.isEmpty)) return false;
    const { effect, uncertainty } = result;
    const rule = specificPattern(result);
    const held = (grant: Grant): boolean => grantSets.some((grantSet) => grantSet.holds(grant, rule));
    if (effect.kind === "file" && !uncertainty)
      return this.for(result, "exact").every(held) || this.#isInHeldFolder(result, effect, held);
    const usual = this.for(result, "usual");
    const [first] = usual;
    return (
      usual.every(held) ||
      (first?.kind === "prefix" && first.readOnly && held({ ...first, readOnly: false })) ||
      (effect.kind === "run" && !uncertainty && runIsIn("checks", effect, false) === "yes" && held(CHECKS)) ||
      this.for(result, "exact").every(held)
    );
  }

  for(result: RuleResult, width: Width): Grant[] {
    const { effect, surface, value } = result;
    if (result.uncertainty || effect.kind === "unknown") return [this.#forUncertain(result, width)];
    switch (effect.kind) {
      case "run":
        return this.forRun(effect, effect.dangers.size && effect.runsMore ? "exact" : width);
      case "pipe-or-redirect":
        return width === "usual" && effect.dangers.size ? classGrants(effect) : [this.text(value)];
      case "file":
        return [this.#forFile(result, effect, width)];
      case "mcp":
        return [forMcp(effect, width)];
      case "skill":
        return [{ kind: "name", surface, name: effect.name }];
      default:
        return [effect.kind === "tool" && effect.script === undefined ? toolGrant(effect.name) : this.text(value)];
    }
  }

  forRun(run: Run, width: Width): Grant[] {
    const { words, environment, dangers, traits, readOnly } = run;
    if (dangers.size && width === "usual" && run.genuine) return classGrants(run);
    if (run.opaque) return [this.text(run.cause.text)];
    if (width !== "exact" && !dangers.size) {
      // Having approved a check that only reads must not let others run the project's code.
      if (traits.has("checks") && !readOnly) return [CHECKS];
      const prefix = prefixOf(run);
      if (prefix) return [{ kind: "prefix", words: prefix, readOnly: readOnly || Boolean(run.runsReader) }];
    }
    const whole = [...words, ...environment].join("");
    const kept = isKnownButNumbers(whole) && whole.length <= MAX_KEPT;
    return [kept ? { kind: "command", words, environment } : this.text(run.cause.text)];
  }

  text(part: string): Grant {
    // A long line has many parts, and each would have to digest all of it.
    this.#digest ??= digestOf(this.#call);
    return textGrant(this.#digest, part);
  }

  #isInHeldFolder(result: RuleResult, file: FileAccess, held: (grant: Grant) => boolean): boolean {
    const surface = surfaceOf(result);
    const folders = this.#paths.foldersAround(file.location.real);
    return folders.some((path) => held({ kind: "folder", surface, path })) && !this.#isSensitive(result, file);
  }

  /** Where a deny might apply, only the exact text can be approved. */
  #forUncertain(result: RuleResult, width: Width): Grant {
    const { effect, rule, value } = result;
    const { indirect } = effect.cause;
    if (width === "exact" || rule.action === "deny") return this.text(value);
    if (effect.kind === "unknown" && effect.danger && width === "usual") return { kind: "class", id: effect.danger };
    if (indirect?.source === "script") return inScript(indirect, effect, value) ?? this.text(value);
    if (effect.kind !== "file" || !effect.unwalked) return this.text(value);
    return { kind: "unwalked", surface: surfaceOf(result), path: this.#paths.parent(effect.location.real) };
  }

  #forFile(result: RuleResult, file: FileAccess, width: Width): Grant {
    const {
      location: { real, found },
      access,
      listing,
    } = file;
    if (!isKnownButNumbers(real)) return this.text(result.value);
    const surface = surfaceOf(result);
    const folder = width === "exact" || this.#isSensitive(result, file) ? undefined : this.#folderOf(file);
    if (folder) return { kind: "folder", surface, path: folder };
    // Having listed a wide folder must not let a command take all that is in it.
    return listing || (found === "folder" && access !== "list")
      ? this.text(result.value)
      : { kind: "file", surface, path: real };
  }

  /** What is listed or made is a folder, even if it is not there yet. */
  #folderOf({ location: { real, found }, access, operation }: FileAccess): string | undefined {
    const toBe = !found && (access === "list" || operation === "mkdir");
    const folders = found === "folder" ? [real] : [this.#paths.parent(real), ...(toBe ? [real] : [])];
    return folders.find((folder) => !this.#isTooWide(folder));
  }

  #isSensitive({ direction, surface }: RuleResult, file: FileAccess): boolean {
    return this.#pathMatcher.isSensitive(file, direction ?? directionOf(surface));
  }

  #isTooWide(folder: string): boolean {
    const paths = this.#paths;
    const aboveProject = folder !== paths.realCwd && paths.contains(folder, paths.realCwd);
    return aboveProject || paths.contains(folder, paths.real(paths.home)) || paths.parent(folder) === folder;
  }
}

export const classGrants = ({ dangers }: { dangers: ReadonlySet<string> }): Grant[] =>
  [...dangers].map((id) => ({ kind: "class", id }));

const textGrant = (context: string, part: string): Grant => ({
  kind: "text",
  digest: digestOf(`${context}\0${part}`),
  shown: clipped(showPlaceholders(part), MAX_SHOWN),
});

/** An unknown word may be any option, and so turn the command into a dangerous form. */
const prefixOf = ({ prefix, words }: Run): readonly string[] | undefined =>
  prefix?.every(isKnownButNumbers) && !words.some(mayBeOption) ? prefix : undefined;

/** What a script on disk does is approved for that script's command, in whatever line it stands. */
function inScript({ runner }: Indirect, effect: Effect, value: string): Grant | undefined {
  if (!runner.words.every(isKnownButNumbers) || runner.opaque) return undefined;
  const meant = effect.kind === "run" ? effect.words : [effect.kind === "file" ? effect.location.real : ""];
  return textGrant(JSON.stringify([runner.words, runner.environment, meant]), value);
}

export const toolGrant = (name: string): Grant => ({ kind: "name", surface: "tool", name });

function forMcp({ server, names, destructive }: McpUse, width: Width): Grant {
  const calls = names.includes("mcp_call");
  if (width !== "exact" && server && calls && !destructive) return { kind: "server", surface: "mcp", name: server };
  return { kind: "name", surface: "mcp", name: `${calls ? "" : `${names.at(-2)} `}${names[0]}` };
}
