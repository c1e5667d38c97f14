import type { Effect, FileAccess, SkillUse } from "../effects/effect.ts";
import { isKnownButNumbers } from "../effects/placeholders.ts";
import { baseName, joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import { Pattern } from "../policy/patterns/pattern.ts";

export interface Skill {
  readonly name: string;
  readonly filePath: string;
  readonly baseDir: string;
}

/** The files that the host itself points the model to. */
export interface HostFiles {
  readonly skills: readonly Skill[];
  /** Folders that the reading tools may use although they are outside. */
  readonly infrastructure: readonly string[];
  /** More of them, as the user wrote them: folders or patterns. */
  readonly patterns: readonly string[];
  /** What gets no exemption, even inside those. */
  readonly private: readonly string[];
  /** The gate's own files, and those of the host that decide whether there is a gate. */
  readonly own: readonly string[];
  /** Where the host saves output that is too long to show. */
  readonly overflowFolder: string;
}

/** A skill that is one loose file has no folder. */
interface Located {
  readonly name: string;
  readonly file: string;
  readonly folder: string | undefined;
}

const OVERFLOW = /^pi-(?:bash|powershell|output|mcp|codemode)-[\da-f]{16}\.\w+$/;

/** Adds what follows from where a file lies: the use of a skill, or an exemption from the project's boundary. */
export class SpecialFiles {
  readonly #host: HostFiles;
  readonly #paths: PathContext;
  #skills: Located[] | undefined;

  constructor(host: HostFiles, paths: PathContext) {
    this.#host = host;
    this.#paths = paths;
  }

  get skillNames(): string[] {
    return this.#host.skills.map(({ name }) => name);
  }

  withheld(deniedSkills: readonly string[]): string[] {
    const denied = this.#located.filter(({ name }) => deniedSkills.includes(name));
    return [...this.#host.private, ...denied.map(({ file, folder }) => folder ?? file)].map((path) => this.#real(path));
  }

  mark(effect: Effect): Effect[] {
    if (effect.kind !== "file" || effect.access === "write" || effect.access === "delete") return [effect];
    const name = this.#skillAt(effect.location.real);
    const uses = name !== undefined && effect.access !== "list" && effect.by !== "workdir" && !effect.cause.indirect;
    const skill: SkillUse[] = uses ? [{ kind: "skill", cause: effect.cause, name, file: effect.location.given }] : [];
    const exempt = effect.location.outside === "yes" && effect.access !== "edit";
    return [...skill, exempt ? { ...effect, exemption: this.#exemption(effect, name !== undefined) } : effect];
  }

  #exemption({ tool, location: { real } }: FileAccess, inSkill: boolean): FileAccess["exemption"] {
    const paths = this.#paths;
    if (!isKnownButNumbers(real) || this.#host.private.some((path) => paths.contains(this.#real(path), real)))
      return undefined;
    const { infrastructure, patterns } = this.#host;
    const own = infrastructure.some((folder) => paths.contains(this.#real(folder), real));
    if (tool && (own || patterns.some((entry) => this.#covers(entry, real)))) return "infrastructure";
    const overflow = OVERFLOW.test(baseName(real)) && paths.parent(real) === this.#real(this.#host.overflowFolder);
    return overflow || inSkill ? "provided-by-host" : undefined;
  }

  #covers(entry: string, real: string): boolean {
    const { home, notation } = this.#paths;
    const pattern = new Pattern(entry, home).asPath(notation);
    if (pattern.hasWildcard) return pattern.match([notation.comparable(real)]) === "yes";
    return entry !== "" && this.#paths.contains(this.#real(pattern.fixedStart), real);
  }

  get #located(): Located[] {
    this.#skills ??= this.#host.skills
      .map(({ name, filePath, baseDir }) => ({
        name,
        file: this.#real(filePath),
        folder: /(?:^|[/\\])SKILL\.md$/.test(filePath) ? joinPath(this.#real(baseDir), "") : undefined,
      }))
      .sort((a, b) => (b.folder?.length ?? 0) - (a.folder?.length ?? 0));
    return this.#skills;
  }

  /** A skill's own file comes first, and then the deepest folder. */
  #skillAt(real: string): string | undefined {
    const inside = joinPath(real, "");
    return (
      this.#located.find(({ file }) => file === real) ??
      this.#located.find(({ folder }) => folder && inside.startsWith(folder))
    )?.name;
  }

  #real(path: string): string {
    return this.#paths.real(this.#paths.absolute(path));
  }
}
