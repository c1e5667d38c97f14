import { beneath, joinPath } from "../paths/notation.ts";
import type { Place } from "../paths/path-context.ts";
import type { Grant, Granted } from "./grant.ts";

const MAX_POINTER_BYTES = 4096;

/** The top of the worktree, or else the working folder. */
export function projectRoot(place: Place): string {
  const top = place.repositoryAround(place.realCwd);
  // Many keep their dotfiles in a repository at home, which does not make one project of all their folders.
  return top && !place.contains(top, place.real(place.home)) ? top : place.realCwd;
}

/** What "always" applies to: a git repository with all its worktrees, or else the working folder. */
export class Project {
  /** The folder of the main worktree. */
  readonly id: string;
  readonly #root: string;
  readonly #place: Place;

  constructor(place: Place) {
    this.#root = projectRoot(place);
    this.#place = place;
    this.id = this.#mainWorktree() ?? this.#root;
  }

  /** With its paths in this worktree made relative, so that it holds in the others. */
  portable(granted: Granted): Granted {
    const { notation } = this.#place;
    return withPaths(granted, (path) => {
      const inside = beneath(this.#root, path, notation);
      return inside === undefined ? path : `./${inside}`;
    });
  }

  local(granted: Granted): Granted {
    return withPaths(granted, (path) => (path.startsWith("./") ? this.#place.fold(joinPath(this.#root, path)) : path));
  }

  /** The repository must point back, or any folder could borrow its approvals with a forged `.git` file. */
  #mainWorktree(): string | undefined {
    const link = joinPath(this.#root, ".git");
    const record = this.#follow(link, /^gitdir: /);
    if (!record || this.#follow(joinPath(record, "gitdir")) !== link) return undefined;
    const common = this.#follow(joinPath(record, "commondir"));
    return common && this.#place.parent(record) === joinPath(common, "worktrees")
      ? common.replace(/\/\.git$/, "")
      : undefined;
  }

  #follow(pointer: string, label = /^/): string | undefined {
    const place = this.#place;
    const text = place.disk.bytes(pointer, MAX_POINTER_BYTES)?.toString().trim();
    return text && place.real(place.absolute(text.replace(label, ""), place.parent(pointer)));
  }
}

function withPaths({ grant, rule }: Granted, move: (path: string) => string): Granted {
  const moved = (): Grant => {
    if ("path" in grant) return { ...grant, path: move(grant.path) };
    return "words" in grant
      ? { ...grant, words: grant.words.map((word, index) => (index ? word : move(word))) }
      : grant;
  };
  return { grant: moved(), rule };
}
