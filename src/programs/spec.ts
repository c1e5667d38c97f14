import type { Danger, FloorViolation } from "../effects/classes.ts";
import type { Access, Skip } from "../effects/effect.ts";
import type { ProgramActions } from "./actions.ts";
import type { Arguments } from "./arguments.ts";

/**
 * One program or subcommand.
 *
 * Options are written as blank-separated groups of synonyms: `"-r|-R|--recursive -f|--force"`. A group that ends in
 * `?` takes a value only if it is attached (`--color=auto`, `-i.bak`). The flag `-NUM` stands for `-5` and the like.
 */
export interface Program extends Usage {
  /** Blank-separated. For a subcommand these are synonyms, and the first is its proper name. */
  readonly names: string;
  /** Bash has it built in, so no variable can swap it. */
  readonly builtin?: boolean;
  /** Options without a value. */
  readonly flags?: string;
  /** Options whose value is plain text. */
  readonly values?: string;
  /** Options whose value means something. A list of roles takes that many values. */
  readonly options?: Readonly<Record<string, Role | readonly Role[]>>;
  /** `-name` is one option and not a cluster of letters, as in Go and Java. */
  readonly wholeOptions?: boolean;
  /** The first operand ends the options. This is implied by subcommands and by `rest: "command"`. */
  readonly inOrder?: boolean;
  /** Rewrites the arguments before they are parsed, for syntax that is not options and operands. */
  readonly rewrite?: (words: readonly string[]) => readonly string[];
  /** Other arguments that mean the same, for restricting rules. Synonymous options and subcommands need none. */
  readonly synonyms?: (words: readonly string[]) => (readonly string[])[];
  readonly subcommands?: readonly Program[];
  /** What a subcommand that is not listed does, besides having its arguments guessed at. It gets all their words. */
  readonly unlisted?: (words: readonly string[], actions: ProgramActions) => void;
  /** The classes of such a subcommand, by its name. */
  readonly unlistedUsage?: (name: string) => Usage;
  /** The options here may also follow the subcommand. */
  readonly sharesOptions?: boolean;
  /** Options before the subcommand that do not change what kind of thing it does, so that rules need not name them. */
  readonly harmless?: string;
  /** Such options that are harmless only with certain values. */
  readonly harmlessWith?: Readonly<Record<string, (value: string) => boolean>>;
  /** Variables that the program reads like options. */
  readonly variables?: Readonly<Record<string, Role>>;
  /** The dangerous classes that its functions can find, for when a word is unknown. */
  readonly possibleClasses?: readonly Danger[];
  /** Every variant whose condition holds overrides the usage, in order. */
  readonly variants?: readonly Variant[];
  /** Commands and what they do, in the notation of `docs/architecture.md`. The tests run them. */
  readonly examples?: Readonly<Record<string, string>>;
}

export interface Variant extends Usage {
  /** Blank-separated options, any of which selects the variant; or a test. */
  readonly when: string | ((args: Arguments) => boolean);
}

export interface Usage {
  /** The roles of the leading operands. */
  readonly first?: readonly Role[];
  /** The role of the other operands. Without one they are guessed at. */
  readonly rest?: Role;
  /** The role of the last operand, if `rest` has at least one. */
  readonly last?: Role;
  /** The operand that is meant when `rest` has none. */
  readonly implied?: string;
  /** It is not meant when there is standard input to read. */
  readonly impliedUnlessPiped?: boolean;
  /** Anything that roles cannot say. */
  readonly also?: (args: Arguments, actions: ProgramActions) => void;

  /** It only reads or prints. An unknown option, a write or a run of other code withdraws this. */
  readonly readOnly?: boolean;
  /** It only reads or prints, but first runs code of the project's own, such as a Gemfile. */
  readonly inspects?: boolean;
  /** It does nothing but change the files that its roles name. A `readOnly` program that writes one is taken to. */
  readonly edits?: boolean;
  /** It tests, builds, lints, formats or type-checks the project. */
  readonly checks?: boolean | ((args: Arguments) => boolean);
  /** It uses the network, in every form that is not read-only. Subcommands inherit this. */
  readonly network?: boolean;
  /** A runner is a check if what it runs is one. With `reading`, it also `inspects` if that only reads. */
  readonly inheritsClass?: "checks" | "reading" | false;
  /** It is on the floor. */
  readonly floorViolation?: FloorViolation;
  /** It writes files that its words do not name, and is left half done if one of them is read-only. */
  readonly needsWritableTree?: boolean;
  /** It removes or reconfigures the gate. */
  readonly reconfigures?: boolean;
  /**
   * A `wrapper` needs no allow when it runs something, and what it runs does. A `runner` needs an allow, and what it
   * runs can only restrict. An `inert` program needs none. By default the program and what it runs both need one.
   */
  readonly wrapperKind?: "wrapper" | "runner" | "inert";
  /** What belongs to the prefix that an approval remembers, after the subcommand. `exact` allows no prefix. */
  readonly task?: number | "exact" | ((args: Arguments) => readonly string[]);
  /** Classes add up over variants. */
  readonly danger?: Danger;
  /** The class that applies if it writes a system path. */
  readonly systemDanger?: Danger;
  /** What it prints comes from the network. */
  readonly downloads?: boolean;
  /** What it writes to files: its standard input (added with `-a`), nothing that is a script, or only modes and owners. */
  readonly writes?: "stdin" | "no-script" | "attributes";
  /** What it runs starts without the shell's variables. */
  readonly freshEnvironment?: boolean;

  /** Operands that are folders are taken whole. */
  readonly recursive?: boolean;
  readonly skips?: readonly Skip[];
  readonly followsLinks?: boolean;
  /** A link that it copies or moves stays a link. */
  readonly keepsLinks?: boolean;
  /** The option that leaves a file out of a recursive access, with `%` for its name. */
  readonly exclusionHint?: string;

  /** What it prints. Without this, anything. */
  readonly prints?: Output;
  /** Which of the `lines` it prints, where that can be told. */
  readonly keeps?: (args: Arguments) => ((line: string) => boolean) | undefined;
}

/**
 * - `nothing`, `number`: just that.
 * - `lines`: some lines of its standard input, unchanged, if it names no file.
 * - `names`: the names of its file operands, or of the files beneath them if it is recursive.
 */
export type Output = "nothing" | "number" | "lines" | "names" | ((args: Arguments, input: Input) => string);

export interface Input {
  readonly stdin: string;
  readonly cwd: string;
  readonly temp: string;
  /** The top of the git work tree. */
  repository(): string;
  /** What the program starts with, unless the line may have changed that. */
  initialEnvironment(): InitialEnvironment | undefined;
}

export interface InitialEnvironment {
  readonly home: string;
  readonly variables: Readonly<Record<string, string | undefined>>;
  text(path: string): string;
}

/**
 * What a program does with an argument. Besides an access to the file that it names:
 * - `text`: nothing. `guess`: it is read and written if it seems to be a path.
 * - `move`: read and deleted. `into`: written, or if it is a folder, given the other operands by their names.
 * - `mkdir`: a folder is made. `folder`: the program works there, and its other paths start from there.
 * - `command`: this operand and all after it are a command. `program`: one word that names a program.
 * - `shell`: shell code. `code`: code in another language. `sql`: statements for a database.
 * - `mention`: text that may end up in a shell, and can only restrict.
 * - `include`, `exclude`, `exclude-folder`: a glob that narrows a recursive access.
 */
export type Role =
  | Access
  | "text"
  | "guess"
  | "move"
  | "into"
  | "mkdir"
  | "folder"
  | "command"
  | "program"
  | "shell"
  | "code"
  | "possible-command"
  | "sql"
  | "include"
  | "exclude"
  | "exclude-folder"
  | ((value: string, actions: ProgramActions, args: Arguments) => void);
