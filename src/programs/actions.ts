import type { Danger } from "../effects/classes.ts";
import type { Access, TreeFilter } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";

export interface FileUse {
  readonly path: string;
  readonly access: Access;
  /** It counts only if it seems to be a path. */
  readonly guessed?: boolean;
  readonly implied?: boolean;
  /** `true` takes the program's own filters. */
  readonly tree?: TreeFilter | true;
  /** The access is to these names beneath the path, and not to the path itself. */
  readonly listing?: TreeFilter;
  /** If the path is a folder, it is given these files by their names. */
  readonly receives?: readonly string[];
  /** A `symlink` holds its source as written, and a `link` leads to the file that the source names. */
  readonly makes?: "folder" | "symlink" | "link";
  /** A link to a folder at the path is replaced, and is not given the files. */
  readonly replacesLink?: boolean;
  /** The folder that it makes is also filled, with files that cannot be told. */
  readonly fills?: boolean;
  /** It is deleted only by being moved. */
  readonly moved?: boolean;
  /** It is deleted only if it is an empty folder. */
  readonly onlyEmpty?: boolean;
}

/** Names that a program finds beneath a folder. */
export interface Listing {
  readonly root: string;
  readonly tree: TreeFilter;
  /** The names are printed without their root. */
  readonly bare?: boolean;
}

export interface Launch {
  readonly words: readonly string[];
  /** More arguments come from here: at the end, or in place of the placeholder. */
  readonly items?: readonly Listing[] | "stdin-words" | "stdin-lines" | "unknown";
  readonly replaceString?: string;
  /** How many items one run gets, if not all. */
  readonly batch?: number;
  /** It runs in the folder of each item. */
  readonly beside?: boolean;
  /** The class that applies if the command is `rm`. */
  readonly deleteDanger?: Danger;
}

export type Nested =
  | ({ readonly kind: "command" } & Launch)
  /** Without text or path, the code comes from standard input. `words` are `$0`, `$1`… */
  | { readonly kind: "shell"; readonly text?: string; readonly path?: string; readonly words?: readonly string[] }
  | { readonly kind: "code" | "sql"; readonly text?: string }
  | { readonly kind: "possible-command"; readonly text: string }
  | { readonly kind: "unknown"; readonly why: string };

export interface Patching {
  /** The files that hold the patches. Without any, standard input does. */
  readonly sources: readonly string[];
  /** How many leading folders are dropped from the names. Without a number, all are. */
  readonly strip: number | undefined;
  readonly access: "read" | "edit";
  /** It is in the format of `apply_patch`, whose paths may lead anywhere. The text is set if an argument holds it. */
  readonly byAgent?: { readonly text?: string };
}

export interface Filter {
  readonly glob: string;
  readonly keep: boolean;
  readonly on: "files" | "folders" | "both";
}

/** Collects what one run of a program does. */
export class ProgramActions {
  readonly files: FileUse[] = [];
  readonly nested: Nested[] = [];
  readonly folders: string[] = [];
  readonly filters: Filter[] = [];
  readonly assignments: string[] = [];
  readonly dangers = new Set<Danger>();
  /** Words that put the command in a dangerous class if they name something on disk. */
  readonly dangerousPaths: { readonly path: string; readonly danger: Danger }[] = [];
  patching: Patching | undefined;
  listings: readonly Listing[] | undefined;
  writesFiles = false;
  /** It removes or reconfigures the gate. */
  reconfigures = false;
  /** Nothing was seen that changes anything but the files above, and nothing that we do not know. */
  bounded = true;
  /** An argument that no prefix shows decides what it runs. */
  exact = false;

  /** `-` is a standard stream, and no file. */
  file(access: Access, path: string, details: Omit<FileUse, "access" | "path"> = {}): void {
    if (path === "-" || path === "") return;
    if (access !== "read" && access !== "list" && !path.startsWith("/dev/std") && path !== "/dev/null")
      this.writesFiles = true;
    this.files.push({ access, path, ...details });
  }

  guess(path: string, access: Access = "edit"): void {
    this.file(access, path, { guessed: true });
    if (access !== "read" && access !== "list" && path !== "" && path !== "-") this.changes();
  }

  enter(folder: string): void {
    this.folders.push(folder);
  }

  run(words: readonly string[], details: Omit<Launch, "words"> = {}): void {
    if (!words.length) return;
    // To hand what it finds to a command, which is judged by itself, is no change.
    if (details.items) this.nested.push({ kind: "command", words, ...details });
    else this.#nest({ kind: "command", words, ...details });
  }

  /** Shell code; without text, from standard input. */
  shell(text?: string, words?: readonly string[]): void {
    this.#nest({ kind: "shell", text, words });
  }

  /** A file of shell code. */
  script(path: string, words: readonly string[] = []): void {
    this.file("read", path);
    this.#nest({ kind: "shell", path, words: [path, ...words] });
  }

  /** Code in another language; without text, from standard input. */
  code(text?: string): void {
    this.#nest({ kind: "code", text });
  }

  /** Text that may end up in a shell. Like inline code, it can only restrict. `named` text is part of the prefix. */
  possibleCommand(text: string, { named = false } = {}): void {
    this.exact ||= !named;
    this.#nest({ kind: "possible-command", text });
  }

  /** Statements for a database; without text, from standard input. */
  sql(text?: string): void {
    this.#nest({ kind: "sql", text });
  }

  /** It may run shell code that cannot be seen. */
  unknown(why: string): void {
    this.#nest({ kind: "unknown", why });
  }

  /** Sets `NAME=value` for what it runs. */
  assign(assignment: string): void {
    this.assignments.push(assignment);
  }

  /** An unknown glob might keep any file, and is not certain to leave any out. */
  filter(glob: string, keep: boolean, on: Filter["on"]): void {
    if (isKnown(glob)) this.filters.push({ glob, keep, on });
    else if (keep) this.filters.push({ glob: "*", keep, on });
  }

  /** It uses the files that a patch names. */
  patches(patching: Patching): void {
    this.patching = patching;
    if (patching.access === "edit") this.writesFiles = true;
  }

  prints(listings: readonly Listing[]): void {
    this.listings = listings;
  }

  danger(danger: Danger): void {
    this.dangers.add(danger);
    this.changes();
  }

  changes(): void {
    this.bounded = false;
  }

  #nest(nested: Nested): void {
    this.nested.push(nested);
    this.changes();
  }
}
