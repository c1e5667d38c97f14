import type { Danger, FloorViolation, PossibleClass } from "./classes.ts";

/** What a call will do. The policy judges effects, never the call's text. */
export type Effect = Run | PipeOrRedirect | FileAccess | ToolUse | SkillUse | McpUse | Unknown | OverLimit;

/** "maybe" is the answer where the text has holes and some filling of them would match. */
export type Match = "yes" | "maybe" | "no";

export function bestOf(answers: readonly Match[]): Match {
  if (answers.includes("yes")) return "yes";
  return answers.includes("maybe") ? "maybe" : "no";
}

export type Nesting = "command_substitution" | "process_substitution" | "subshell";

/** The text that caused an effect. */
export interface Cause {
  readonly text: string;
  /** Where it stands in the command line. Text that is evaluated again has the span of the command that does so. */
  readonly span?: { readonly start: number; readonly end: number };
  readonly nesting?: Nesting;
  readonly indirect?: Indirect;
}

/** Marks what was found in a script file or in another language's code. It can only restrict, and at most to ask. */
export interface Indirect {
  /** A `draft` is a script that the line itself writes. */
  readonly source: "script" | "pending-script" | "code";
  /** The command that runs the script or code. */
  readonly runner: Run;
}

export interface Run {
  readonly kind: "run";
  readonly cause: Cause;
  /** The words after expansion, with the program by its absolute path if it was named by one. */
  readonly words: readonly string[];
  /** The variables that the line exports to it, as `NAME=value`. */
  readonly environment: readonly string[];
  /** What the command means. These decide. */
  readonly canonicalForms: readonly string[];
  /** How the command looks. A rule that matches only these never lifts a specific deny. */
  readonly typedForms: readonly string[];
  /** Further spellings, which only specific restricting rules see. */
  readonly aliasForms: readonly string[];
  /** Compares with a rule's pattern, whatever the order and the synonyms of the options. */
  readonly matchByOptions?: (pattern: string, match: (pattern: string, text: string) => Match) => Match;
  /** False for wrappers, for builtins that only change the shell's state, and for what a runner runs. */
  readonly needsAllow: boolean;
  /** A variable such as `PATH` may have changed what runs. */
  readonly tampered: boolean;
  /** The program is what its name suggests: not tampered with, and no file of the project that is called the same. */
  readonly genuine: boolean;
  readonly readOnly: boolean;
  readonly dangers: Set<Danger>;
  readonly traits: Set<Trait>;
  /** The classes that it may be in, depending on words that are unknown. */
  readonly possibleClasses: readonly PossibleClass[];
  readonly floorViolation?: FloorViolation;
  /** It removes or reconfigures the gate. */
  readonly reconfigures?: boolean;
  /** It writes files that its words do not name, and is left half done if one of them is read-only. */
  readonly needsWritableTree?: boolean;
  /** The program with its subcommand or task. Absent where nothing wider than the words may be approved. */
  readonly prefix?: readonly string[];
  /** It is a runner, and what it runs only reads. */
  readonly runsReader?: boolean;
  /** It runs commands that nobody is asked about, so its dangerous class does not tell all that it does. */
  readonly runsMore?: boolean;
  /** The words do not tell what runs: the code is inline, or the program may be an impostor. */
  readonly opaque: boolean;
}

/** `inspects` only reads, but is started by code of the project's own, such as a Gemfile. */
export type Trait = "edits" | "checks" | "network" | "inspects";

/** A pipeline or a redirection to a file, for the rules that hold `|` or `>`. */
export interface PipeOrRedirect {
  readonly kind: "pipe-or-redirect";
  readonly cause: Cause;
  readonly operator: "|" | ">" | "<";
  readonly canonicalForms: readonly string[];
  readonly dangers: ReadonlySet<Danger>;
  /** It leads to `/dev/tcp` or `/dev/udp`. */
  readonly network?: boolean;
}

/** `list` sees names and sizes but no content; `edit` reads and writes. */
export type Access = "list" | "read" | "write" | "edit" | "delete";

export interface FileAccess {
  readonly kind: "file";
  readonly cause: Cause;
  readonly access: Access;
  readonly location: Location;
  /** `guess` is an argument of a program that we do not know; `presence` is working in or beneath a folder. */
  readonly by: "tool" | "redirection" | "program" | "guess" | "workdir" | "execution";
  /** No new content is written: a file is moved or put back from git, an empty folder comes or goes, or modes change. */
  readonly operation?: "move" | "restore" | "mkdir" | "rmdir" | "attributes";
  /** It sums up the accesses to all that `*` matches in this folder, and is only for the floor. */
  readonly floorOnly?: boolean;
  /** What is deleted if the unknown variables in the path are empty. */
  readonly ifEmpty?: string;
  /** The file tool whose own rules apply. */
  readonly tool?: string;
  /** No path was written, and the working folder is meant. */
  readonly implied?: boolean;
  /** The access is to these names beneath the location. */
  readonly listing?: TreeFilter;
  /** The access goes on into folders. */
  readonly tree?: TreeFilter;
  /** The folder whose entries are copied to the location, and which is walked in its place. */
  readonly copyOf?: string;
  /** Set on a file that a recursive access reaches: how the command could leave it out. */
  readonly exclusionHint?: string;
  /** It stands for the files beneath a folder that were too many to walk. */
  readonly unwalked?: boolean;
  /** Why the project's boundary does not apply. */
  readonly exemption?: "infrastructure" | "provided-by-host";
}

/** Paths use `/` on every system. */
export interface Location {
  readonly given: string;
  /** Absolute, with links resolved. It may hold holes. */
  readonly real: string;
  /** Absolute and relative forms of the real path. An allow must match one of these. */
  readonly realNames: readonly string[];
  /** The other spellings, which restricting rules also see. */
  readonly aliases: readonly string[];
  /** The names of what a partly unknown path leads to, if it turns out to be one of the links that it fits. */
  readonly possibleTargets?: readonly string[];
  readonly outside: Match;
  readonly found: "file" | "folder" | undefined;
  /** A link on the way leads somewhere else than the text suggests. */
  readonly linked: boolean;
}

export interface TreeEntry {
  readonly name: string;
  /** Relative to the root of the walk. */
  readonly path: string;
  readonly depth: number;
  readonly kind: "file" | "folder" | "link";
}

/** Which entries beneath a folder a program reaches. */
export interface TreeFilter {
  /** `insists` overrides `skips`, as `rg -g .env` does. */
  readonly selects?: (entry: TreeEntry) => boolean | "forced";
  readonly descendsInto?: (folder: TreeEntry) => boolean;
  /** No name, age or content saves a file from being taken. */
  readonly unfiltered?: boolean;
  readonly skips?: readonly Skip[];
  /** What the call itself may have made of a file that the skips depend on. A deleted one is empty. */
  readonly rewritten?: (real: string) => readonly string[];
  readonly followsLinks?: boolean;
  /** The option that leaves a file out, with `%` for its name. */
  readonly exclusionHint?: string;
}

/** `ignored` is what git ignores; `unsearched` is what ripgrep and fd do, which differs outside a repository. */
export type Skip = "hidden" | "ignored" | "unsearched" | "untracked" | "tracked";

export interface ToolUse {
  readonly kind: "tool";
  readonly cause: Cause;
  readonly name: string;
  /** The command of a shell whose language we do not parse. */
  readonly script?: string;
}

export interface SkillUse {
  readonly kind: "skill";
  readonly cause: Cause;
  readonly name: string;
  /** Set where the skill is used by reading one of its files. */
  readonly file?: string;
}

export interface McpUse {
  readonly kind: "mcp";
  readonly cause: Cause;
  /** The names that a rule may use for the target, closest first. */
  readonly names: readonly string[];
  readonly server?: string;
  /** Pi's name for the tool, where it is not reached through the proxy tool. */
  readonly tool?: string;
  readonly destructive?: boolean;
}

/** Shell code that could run anything and touch any file. */
export interface Unknown {
  readonly kind: "unknown";
  readonly cause: Cause;
  readonly why: string;
  /** The text is there but was not understood. That asks even where no rule restricts. */
  readonly unparsed: boolean;
  /** Set if the code is a download: the dangerous class that stands for running it. */
  readonly danger?: Danger;
}

export interface OverLimit {
  readonly kind: "over-limit";
  readonly cause: Cause;
  readonly limit: string;
}
