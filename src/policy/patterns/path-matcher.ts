import type { PathClass } from "../../effects/classes.ts";
import type { FileAccess, Location, Match } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { beneath, joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { type Direction, type Rule, restricts } from "../rule.ts";
import { type Members, membersOf } from "./path-classes.ts";
import type { Pattern } from "./pattern.ts";

type Subject = Pick<FileAccess, "location" | "access">;

/** Matches paths against patterns and classes. An allow must match the real path, and a restriction any spelling. */
export class PathMatcher {
  readonly #paths: PathContext;
  readonly #detours = new Map<string, string>();
  readonly #members = new Map<PathClass, Members>();
  readonly #linked = new Map<PathClass, Members>();

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  match(rule: Rule, file: Subject, direction: Direction): Match {
    const { pattern } = rule;
    if (!pattern || pattern.isCatchAll) return "yes";
    if (!pattern.pathClass) return this.#pattern(pattern, file.location, restricts(rule));
    if (pattern.pathClass === "runs-later" && direction === "read") return "no";
    return this.#class(pattern.pathClass, file, restricts(rule));
  }

  /** Whether a file holds secrets, or is written and runs later. */
  isSensitive(file: Subject, direction: Direction): boolean {
    const classes = direction === "write" ? (["secrets", "runs-later"] as const) : (["secrets"] as const);
    return classes.some((id) => this.#class(id, file, true) === "yes");
  }

  runsLater(file: Subject): boolean {
    return this.#class("runs-later", file, true) === "yes";
  }

  isTemporary(file: Subject): boolean {
    return this.#class("temp", file, false) === "yes";
  }

  #class(id: PathClass, { location, access }: Subject, anyAlias: boolean): Match {
    const { files, folders, except } = this.#candidates(id, location);
    // A file's name and size give nothing away, and a folder called `.env` is a virtual environment.
    const isFolder = location.found === "folder" && !(id === "runs-later" && access === "delete");
    const members = access === "list" || isFolder ? folders : [...files, ...folders];
    const answer = this.#anyOf(members, location, anyAlias);
    if (answer === "no" || (answer === "maybe" && access === "list")) return "no";
    const excepted =
      !location.possibleTargets?.length && except.some((one) => this.#pattern(one, location, false) === "yes");
    return excepted ? "no" : answer;
  }

  #anyOf(members: readonly Pattern[], location: Location, anyAlias: boolean): Match {
    const first = members.findIndex((member) => this.#pattern(member, location, anyAlias) !== "no");
    if (first < 0) return "no";
    return members.some((member, index) => index >= first && this.#fits(member, location, anyAlias)) ? "yes" : "maybe";
  }

  /** Without a landmark in it, a path can only be a member by way of a link in the member's own folders. */
  #candidates(id: PathClass, { real, realNames, aliases }: Location): Members {
    const members = this.#members.get(id) ?? membersOf(id, this.#paths);
    this.#members.set(id, members);
    const hasRequiredText = (name: string): boolean => members.requiredTexts.test(name);
    if (!isKnown(real) || realNames.some(hasRequiredText) || aliases.some(hasRequiredText)) return members;
    const isLinked = ({ fixedStart }: Pattern): boolean =>
      fixedStart !== "" && joinPath(this.#real(fixedStart), "") !== joinPath(fixedStart, "");
    const linked = this.#linked.get(id) ?? {
      ...members,
      files: members.files.filter(isLinked),
      folders: members.folders.filter(isLinked),
    };
    this.#linked.set(id, linked);
    return linked;
  }

  #real(folder: string): string {
    return this.#paths.real(this.#paths.absolute(folder));
  }

  /** Where a rule's folder leads, unless it is written as the real paths beneath it are. */
  #detour(folder: string): string {
    let target = this.#detours.get(folder);
    if (target === undefined) {
      const real = this.#real(folder);
      target = real === folder || real === joinPath(this.#paths.realCwd, folder) ? "" : real;
      this.#detours.set(folder, target);
    }
    return target;
  }

  #pattern(written: Pattern, location: Location, anyAlias: boolean): Match {
    if (this.#fits(written, location, anyAlias)) return "yes";
    if (isKnown(location.real) && location.aliases.every(isKnown) && !location.possibleTargets) return "no";
    const pattern = written.asPath(this.#paths.notation);
    const others = anyAlias ? [...location.aliases, ...(location.possibleTargets ?? [])] : [];
    const names = [...location.realNames, ...others, ...this.#throughLinks(pattern, location, anyAlias)];
    return pattern.match(names) === "no" ? "no" : "maybe";
  }

  #fits(written: Pattern, location: Location, anyAlias: boolean): boolean {
    const pattern = written.asPath(this.#paths.notation);
    return (
      pattern.fits(location.realNames) ||
      (anyAlias && pattern.fits(location.aliases)) ||
      (pattern.fixedStart !== "" && pattern.fits(this.#throughLinks(pattern, location, anyAlias)))
    );
  }

  /** The path as the rule would spell it, if the rule's own fixed folders are links. */
  #throughLinks(pattern: Pattern, { real, outside, found }: Location, lastToo: boolean): string[] {
    const whole = !pattern.hasWildcard && (lastToo || found === "folder");
    const folder = whole ? pattern.fixedStart : pattern.fixedFolder;
    const target = folder && this.#detour(folder);
    // `../*` is about leaving the project, although the project lies beneath its own parent.
    if (!target || (outside === "no" && /^\.\.(?:\/|$)/.test(folder))) return [];
    const { notation } = this.#paths;
    const rest = beneath(target, real, notation);
    if (rest === undefined) return [];
    return [rest === "." ? folder : joinPath(folder, notation.comparable(rest))];
  }
}
