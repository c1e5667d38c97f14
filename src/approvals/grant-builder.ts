import type { Effect, FileAccess, Hearsay, McpUse, Run } from "../effects/effect.ts";
import { isKnownButNumbers, mayBeOption, showHoles } from "../effects/placeholders.ts";
import type { Place } from "../paths/path-context.ts";
import { runIsIn } from "../policy/patterns/command-classes.ts";
import { PathMatcher } from "../policy/patterns/path-matcher.ts";
import { directionOf, isSpecific, type Ruling, surfaceOf } from "../policy/rule.ts";
import { digestOf } from "../text/digest.ts";
import { clipped } from "../text/display.ts";
import { type Approval, type Grant, identityOf } from "./grant.ts";
import type { Ledger } from "./grant-set.ts";

/** `usual` is as wide as is safe, and `exact` covers nothing but a repeat. `lasting` is exact for what is dangerous. */
export type Width = "usual" | "exact" | "lasting";

/** A longer command is remembered by its digest, so that what is stored stays small. */
const MAX_KEPT = 2000;
const MAX_SHOWN = 200;
const CHECKS: Grant = { kind: "class", id: "checks" };

const specificPattern = ({ rule }: Ruling): string | undefined => (isSpecific(rule) ? rule.pattern?.text : undefined);

/** Works out, for one call, what approving a ruling grants and which grants cover it. */
export class Grants {
  readonly #call: string;
  readonly #place: Place;
  readonly #paths: PathMatcher;
  #digest: string | undefined;

  constructor(call: string, place: Place, paths = new PathMatcher(place)) {
    this.#call = call;
    this.#place = place;
    this.#paths = paths;
  }

  approvalOf(rulings: readonly Ruling[], width: Width): Approval {
    const all = rulings.flatMap((ruling) =>
      this.for(ruling, width).map((grant) => ({ grant, rule: specificPattern(ruling) })),
    );
    return [...new Map(all.map((granted) => [identityOf(granted), granted])).values()];
  }

  /** It is enough that one list of grants is held whole. The cheapest to work out are tried first. */
  isCovered(ruling: Ruling, ledgers: readonly Ledger[]): boolean {
    if (ledgers.every((ledger: Ledger) => ledger.isEmpty)) return false;
    const { effect, doubt } = ruling;
    const rule = specificPattern(ruling);
    const held = (grant: Grant): boolean => ledgers.some((ledger) => ledger.holds(grant, rule));
    if (effect.kind === "file" && !doubt)
      return this.for(ruling, "exact").every(held) || this.#isInHeldFolder(ruling, effect, held);
    const usual = this.for(ruling, "usual");
    const [first] = usual;
    return (
      usual.every(held) ||
      (first?.kind === "prefix" && first.readOnly && held({ ...first, readOnly: false })) ||
      (effect.kind === "run" && !doubt && runIsIn("checks", effect, false) === "yes" && held(CHECKS)) ||
      this.for(ruling, "exact").every(held)
    );
  }

  for(ruling: Ruling, width: Width): Grant[] {
    const { effect, surface, value } = ruling;
    if (ruling.doubt || effect.kind === "unknown") return [this.#forUncertain(ruling, width)];
    switch (effect.kind) {
      case "run":
        return this.forRun(effect, effect.dangers.size && effect.runsMore ? "exact" : width);
      case "plumbing":
        return width === "usual" && effect.dangers.size ? classGrants(effect) : [this.text(value)];
      case "file":
        return [this.#forFile(ruling, effect, width)];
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

  #isInHeldFolder(ruling: Ruling, file: FileAccess, held: (grant: Grant) => boolean): boolean {
    const surface = surfaceOf(ruling);
    const folders = this.#place.foldersAround(file.location.real);
    return folders.some((path) => held({ kind: "folder", surface, path })) && !this.#isDelicate(ruling, file);
  }

  /** Where a deny might apply, only the exact text can be approved. */
  #forUncertain(ruling: Ruling, width: Width): Grant {
    const { effect, rule, value } = ruling;
    const { hearsay } = effect.cause;
    if (width === "exact" || rule.action === "deny") return this.text(value);
    if (effect.kind === "unknown" && effect.danger && width === "usual") return { kind: "class", id: effect.danger };
    if (hearsay?.source === "script") return inScript(hearsay, effect, value) ?? this.text(value);
    if (effect.kind !== "file" || !effect.unwalked) return this.text(value);
    return { kind: "unwalked", surface: surfaceOf(ruling), path: this.#place.parent(effect.location.real) };
  }

  #forFile(ruling: Ruling, file: FileAccess, width: Width): Grant {
    const {
      location: { real, found },
      access,
      listing,
    } = file;
    if (!isKnownButNumbers(real)) return this.text(ruling.value);
    const surface = surfaceOf(ruling);
    const folder = width === "exact" || this.#isDelicate(ruling, file) ? undefined : this.#folderOf(file);
    if (folder) return { kind: "folder", surface, path: folder };
    // Having listed a wide folder must not let a command take all that is in it.
    return listing || (found === "folder" && access !== "list")
      ? this.text(ruling.value)
      : { kind: "file", surface, path: real };
  }

  /** What is listed or made is a folder, even if it is not there yet. */
  #folderOf({ location: { real, found }, access, manner }: FileAccess): string | undefined {
    const toBe = !found && (access === "list" || manner === "mkdir");
    const folders = found === "folder" ? [real] : [this.#place.parent(real), ...(toBe ? [real] : [])];
    return folders.find((folder) => !this.#isTooWide(folder));
  }

  #isDelicate({ direction, surface }: Ruling, file: FileAccess): boolean {
    return this.#paths.isDelicate(file, direction ?? directionOf(surface));
  }

  #isTooWide(folder: string): boolean {
    const place = this.#place;
    const aboveProject = folder !== place.realCwd && place.contains(folder, place.realCwd);
    return aboveProject || place.contains(folder, place.real(place.home)) || place.parent(folder) === folder;
  }
}

export const classGrants = ({ dangers }: { dangers: ReadonlySet<string> }): Grant[] =>
  [...dangers].map((id) => ({ kind: "class", id }));

const textGrant = (context: string, part: string): Grant => ({
  kind: "text",
  digest: digestOf(`${context}\0${part}`),
  shown: clipped(showHoles(part), MAX_SHOWN),
});

/** An unknown word may be any option, and so turn the command into a dangerous form. */
const prefixOf = ({ prefix, words }: Run): readonly string[] | undefined =>
  prefix?.every(isKnownButNumbers) && !words.some(mayBeOption) ? prefix : undefined;

/** What a script on disk does is approved for that script's command, in whatever line it stands. */
function inScript({ runner }: Hearsay, effect: Effect, value: string): Grant | undefined {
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
