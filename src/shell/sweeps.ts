import type { FileAccess } from "../effects/effect.ts";
import { isArbitrary, startsArbitrary, UNKNOWN_NAME } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";

/** Whether a segment of a glob matches any name that is not hidden. */
export const matchesEveryName = (segment: string): boolean => /^(?:\*+(?:\?\**)?|\?\*+|\[[!^]\.\]\*+)$/.test(segment);

/**
 * A glob is expanded before its command is judged, so `rm -r ~/*` arrives as some names in the home folder. This
 * remembers which names were all of a folder.
 */
export class Sweeps {
  readonly #paths: PathContext;
  readonly #namesByFolder = new Map<string, readonly string[]>();
  readonly #changes = new Map<string, FileAccess>();

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  /** `paths` are absolute, as the command is given them. */
  expanded(folder: string, files: readonly string[]): void {
    this.#namesByFolder.set(this.#paths.real(folder), files);
  }

  accessed(path: string, access: FileAccess): void {
    const harms = access.access === "delete" ? access.operation !== "rmdir" : access.operation === "attributes";
    if (harms && this.#namesByFolder.size) this.#changes.set(`${access.access} ${this.#paths.fold(path)}`, access);
  }

  /** One access for each folder that the line deletes or changes all of. */
  get accesses(): FileAccess[] {
    return [...this.#namesByFolder].flatMap(([folder, files]) =>
      ["delete", "write"].flatMap((access) => {
        const changes = files.map((path) => this.#changes.get(`${access} ${this.#paths.fold(path)}`));
        const model = changes.find((change) => change?.tree) ?? changes[0];
        if (!model || changes.includes(undefined)) return [];
        return [{ ...model, location: this.#paths.locate(folder), listing: undefined, floorOnly: true }];
      }),
    );
  }
}

/** The folder that deleting a path would wipe, if the unknown variables in it or in the working folder were empty. */
export function wipedIfEmpty(paths: PathContext, path: string, cwd: string, recursive: boolean): string | undefined {
  if (!isArbitrary(path) && (!isArbitrary(cwd) || path.startsWith("/"))) return undefined;
  const emptied = path.replace(/[\uFDD0\uFDD1]/g, "");
  const swept = emptied.replace(/\/$/, "").endsWith(UNKNOWN_NAME);
  if (!emptied || !(swept || recursive)) return undefined;
  // A `cd` without an operand goes home.
  const base = startsArbitrary(cwd) ? paths.home : cwd;
  return paths.locate(emptied.replace(/\uFDD2\/?$/, "") || ".", base, { link: !swept }).real;
}
