import type { PathClass } from "../../effects/classes.ts";
import type { FileAccess, Location, Match } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { beneath, joinPath } from "../../paths/notation.ts";
import type { Place } from "../../paths/path-context.ts";
import { type Members, membersOf } from "./path-classes.ts";
import type { Pattern } from "./pattern.ts";
import { type Direction, type Rule, restricts } from "../rule.ts";

type Subject = Pick<FileAccess, "location" | "access">;

/** Matches paths against patterns and classes. An allow must match the real path, and a restriction any spelling. */
export class PathMatcher {
  readonly #place: Place;
  readonly #detours = new Map<string, string>();
  readonly #members = new Map<PathClass, Members>();
  readonly #linked = new Map<PathClass, Members>();

  constructor(place: Place) {
    this.#place = place;
  }

  match(rule: Rule, file: Subject, direction: Direction): Match {
    const { pattern } = rule;
    if (!pattern || pattern.isCatchAll) return "yes";
    if (!pattern.pathClass) return this.#pattern(pattern, file.location, restricts(rule));
    if (pattern.pathClass === "runs-later" && direction === "read") return "no";
    return this.#class(pattern.pathClass, file, restricts(rule));
  }

  /** Whether a file holds secrets, or is written and runs later. */
  isDelicate(file: Subject, direction: Direction): boolean {
    const classes = direction === "write" ? (["secrets", "runs-later"] as const) : (["secrets"] as const);
    return classes.some((id) => this.#class(id, file, true) === "yes");
  }

  runsLater(file: Subject): boolean {
    return this.#class("runs-later", file, true) === "yes";
  }

  isTemporary(file: Subject): boolean {
    return this.#class("temp", file, false) === "yes";
  }

  #class(id: PathClass, { location, access }: Subject, anySpelling: boolean): Match {
    const { files, folders, except } = this.#candidates(id, location);
    // A file's name and size give nothing away, and a folder called `.env` is a virtual environment.
    const isFolder = location.found === "folder" && !(id === "runs-later" && access === "delete");
    const members = access === "list" || isFolder ? folders : [...files, ...folders];
    const answer = this.#anyOf(members, location, anySpelling);
    if (answer === "no" || (answer === "maybe" && access === "list")) return "no";
    const excepted = !location.suspects?.length && except.some((one) => this.#pattern(one, location, false) === "yes");
    return excepted ? "no" : answer;
  }

  #anyOf(members: readonly Pattern[], location: Location, anySpelling: boolean): Match {
    const first = members.findIndex((member) => this.#pattern(member, location, anySpelling) !== "no");
    if (first < 0) return "no";
    return members.some((member, index) => index >= first && this.#fits(member, location, anySpelling))
      ? "yes"
      : "maybe";
  }

  /** Without a landmark in it, a path can only be a member by way of a link in the member's own folders. */
  #candidates(id: PathClass, { real, realNames, aliases }: Location): Members {
    const members = this.#members.get(id) ?? membersOf(id, this.#place);
    this.#members.set(id, members);
    const hasLandmark = (name: string): boolean => members.landmarks.test(name);
    if (!isKnown(real) || realNames.some(hasLandmark) || aliases.some(hasLandmark)) return members;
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
    return this.#place.real(this.#place.absolute(folder));
  }

  /** Where a rule's folder leads, unless it is written as the real paths beneath it are. */
  #detour(folder: string): string {
    let target = this.#detours.get(folder);
    if (target === undefined) {
      const real = this.#real(folder);
      target = real === folder || real === joinPath(this.#place.realCwd, folder) ? "" : real;
      this.#detours.set(folder, target);
    }
    return target;
  }

  #pattern(written: Pattern, location: Location, anySpelling: boolean): Match {
    if (this.#fits(written, location, anySpelling)) return "yes";
    if (isKnown(location.real) && location.aliases.every(isKnown) && !location.suspects) return "no";
    const pattern = written.asPath(this.#place.notation);
    const others = anySpelling ? [...location.aliases, ...(location.suspects ?? [])] : [];
    const names = [...location.realNames, ...others, ...this.#throughLinks(pattern, location, anySpelling)];
    return pattern.match(names) === "no" ? "no" : "maybe";
  }

  #fits(written: Pattern, location: Location, anySpelling: boolean): boolean {
    const pattern = written.asPath(this.#place.notation);
    return (
      pattern.fits(location.realNames) ||
      (anySpelling && pattern.fits(location.aliases)) ||
      (pattern.fixedStart !== "" && pattern.fits(this.#throughLinks(pattern, location, anySpelling)))
    );
  }

  /** The path as the rule would spell it, if the rule's own fixed folders are links. */
  #throughLinks(pattern: Pattern, { real, outside, found }: Location, lastToo: boolean): string[] {
    const whole = !pattern.hasWildcard && (lastToo || found === "folder");
    const folder = whole ? pattern.fixedStart : pattern.fixedFolder;
    const target = folder && this.#detour(folder);
    // `../*` is about leaving the project, although the project lies beneath its own parent.
    if (!target || (outside === "no" && /^\.\.(?:\/|$)/.test(folder))) return [];
    const { notation } = this.#place;
    const rest = beneath(target, real, notation);
    if (rest === undefined) return [];
    return [rest === "." ? folder : joinPath(folder, notation.comparable(rest))];
  }
}
