import type { Entry } from "../disk.ts";
import type { PathContext } from "../path-context.ts";

/** One folder, as a program that walks it sees it. */
export interface FolderView {
  entries(): readonly ViewEntry[];
  /** Whether the program passes over an entry of its own accord. `evenHidden` is set if an option selects it. */
  skips(entry: Entry, evenHidden: boolean): boolean;
  enter(name: string, real: string): FolderView;
}

export interface ViewEntry extends Entry {
  /** It is a link that even a program which follows no links goes through. */
  readonly leadsOn?: boolean;
}

/** The view of a program that knows nothing of ignore files. */
export const plainView = (paths: PathContext, real: string): FolderView => ({
  entries: () => paths.entries(real),
  skips: () => false,
  enter: (_, inner) => plainView(paths, inner),
});
