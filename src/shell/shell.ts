import type { SyntaxNode } from "unbash";
import type { Indirect } from "../effects/effect.ts";
import { asOneWord, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import { sameList } from "../util/lists.ts";
import { ExhaustedError, MAX_VALUE_LENGTH, MAX_VARIABLES } from "./limits.ts";
import {
  eitherText,
  eitherVariables,
  SPECIAL_ITEMS,
  sameMap,
  sameVariable,
  UNKNOWN_ITEMS,
  type Variable,
  type Variables,
} from "./variables.ts";

export interface Stream {
  readonly text: string;
  /** The file that it comes from. */
  readonly file?: string;
  /** Which of the line's runs feed it, as a range of indexes. */
  readonly feeders?: readonly [number, number];
  /** Some of it may have been read already. */
  readonly begun?: boolean;
  /** The model can type into it while the command runs, and nobody judges that. */
  readonly typed?: boolean;
}

export interface ShellFunction {
  /** Absent where it may have been defined in several ways. */
  readonly body?: SyntaxNode;
  readonly source: string;
  readonly indirect?: Indirect;
  readonly exported?: boolean;
}

export type Status = "ok" | "failed" | undefined;

export interface Jump {
  readonly to: "exit" | "return" | "break" | "continue";
  readonly levels: number;
}

const START_VARIABLES: Variables = new Map([["IFS", { items: [" \t\n"] }]]);
const NONE: ReadonlyMap<never, never> = new Map<never, never>();

/** One way that a shell may stand at some point of the line. Its collections are replaced, never changed. */
export class Shell {
  /** As `cd` was told it, with links unresolved. */
  cwd: string;
  /** `sh` may be bash, or a shell that lacks what only bash has. */
  dialect: "bash" | "sh" = "bash";
  variables = START_VARIABLES;
  /** `$0`, `$1` and so on. */
  positional: readonly string[] = [`${UNKNOWN_TEXT}/bash`];
  /** What the running function's local variables hide. */
  hidden: ReadonlyMap<string, Variable | undefined> = NONE;
  functions: ReadonlyMap<string, ShellFunction> = NONE;
  aliases: ReadonlyMap<string, string> = NONE;
  options: readonly string[] = [];
  folderStack: readonly string[] = [];
  madeFolders: readonly string[] = [];
  /** Code that may run when the shell ends or is sent a signal. */
  traps: readonly string[] = [];
  /** Code that may run between any two commands. */
  watchers: readonly string[] = [];
  /** The variables that were set so as to change what runs. */
  tampering: readonly string[] = [];
  stdin: Stream = { text: "" };
  /** What has been printed, where something reads it. */
  stdout: string | undefined = undefined;
  status: Status = undefined;
  jump: Jump | undefined = undefined;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  fork(changes?: Partial<Shell>): Shell {
    return Object.assign(Object.create(Shell.prototype), this, changes);
  }

  /** A new process, which gets only what is exported. */
  child(changes?: Partial<Shell>): Shell {
    const child = new Shell(this.cwd);
    const variables = [...this.variables].map(
      ([name, { items, exported }]) => [name, { items: exported ? items : UNKNOWN_ITEMS, exported }] as const,
    );
    child.variables = new Map([...variables, ...START_VARIABLES]);
    if (this.functions.size) child.functions = new Map([...this.functions].filter(([, { exported }]) => exported));
    return Object.assign(child, {
      madeFolders: this.madeFolders,
      tampering: this.tampering,
      stdin: this.stdin,
      stdout: this.stdout,
      ...changes,
    });
  }

  /** Nothing for a variable that is inherited from outside, or was never set. */
  items(name: string): readonly string[] | undefined {
    return SPECIAL_ITEMS.get(name) ?? this.variables.get(name)?.items;
  }

  value(name: string): string {
    return asOneWord((this.items(name) ?? UNKNOWN_ITEMS)[0] ?? "");
  }

  exported(name: string): string | undefined {
    return this.variables.get(name)?.exported ? this.value(name) : undefined;
  }

  set(name: string, items: readonly string[]): void {
    const tooLong = items.reduce((sum, item) => sum + item.length + 1, 0) > MAX_VALUE_LENGTH;
    this.declare(name, { items: tooLong || this.variables.get(name)?.fickle ? UNKNOWN_ITEMS : items });
  }

  declare(name: string, changes: Partial<Variable>): void {
    this.restore(name, { items: UNKNOWN_ITEMS, ...this.variables.get(name), ...changes });
  }

  restore(name: string, variable: Variable | undefined): void {
    if (this.variables.size > MAX_VARIABLES) throw new ExhaustedError();
    const variables = new Map(this.variables);
    if (variable) variables.set(name, variable);
    else variables.delete(name);
    this.variables = variables;
  }

  forgetVariables(): void {
    const forgotten = [...this.variables].map(
      ([name, variable]) => [name, { ...variable, items: UNKNOWN_ITEMS }] as const,
    );
    this.variables = new Map([...forgotten, ...START_VARIABLES]);
  }

  moveTo(folder: string): void {
    this.set("OLDPWD", [this.cwd]);
    this.set("PWD", [folder]);
    this.cwd = folder;
  }

  tamper(name: string): void {
    if (!this.tampering.includes(name)) this.tampering = [...this.tampering, name];
  }

  has(option: string): boolean {
    return this.options.includes(option);
  }

  switch(option: string, on: boolean): void {
    if (on !== this.has(option))
      this.options = on ? [...this.options, option] : this.options.filter((other) => other !== option);
  }

  /** What a program would find on its standard input. */
  get input(): string {
    return this.stdin.begun && this.stdin.text ? UNKNOWN_TEXT : this.stdin.text;
  }

  /** Whether standard input is certainly a pipe or a file. */
  get piped(): boolean {
    return Boolean(this.stdin.feeders);
  }

  beginInput(): void {
    if (this.stdin.text && !this.stdin.begun) this.stdin = { ...this.stdin, begun: true };
  }

  print(text: string): void {
    if (this.stdout === undefined || (text === UNKNOWN_TEXT && this.stdout.endsWith(UNKNOWN_TEXT))) return;
    this.stdout = this.stdout.length + text.length > MAX_VALUE_LENGTH ? UNKNOWN_TEXT : this.stdout + text;
  }

  /** Whether the two differ in nothing but their status. */
  sameAs(other: Shell): boolean {
    return (
      this.cwd === other.cwd &&
      this.stdout === other.stdout &&
      this.jumpsLike(other) &&
      this.stdin.text === other.stdin.text &&
      this.stdin.begun === other.stdin.begun &&
      LISTS.every((list) => sameList(this[list], other[list])) &&
      sameMap(this.variables, other.variables, sameVariable) &&
      sameMap(this.hidden, other.hidden, (a, b) => a === b) &&
      sameMap(this.aliases, other.aliases, (a, b) => a === b) &&
      sameMap(this.functions, other.functions, (a, b) => a.body === b.body && a.exported === b.exported)
    );
  }

  jumpsLike(other: Shell): boolean {
    return this.jump?.to === other.jump?.to && this.jump?.levels === other.jump?.levels;
  }

  /** One shell that stands for both, knowing only what they agree on. */
  or(other: Shell): Shell {
    return this.fork({
      cwd: this.cwd === other.cwd ? this.cwd : UNKNOWN_TEXT,
      variables: eitherVariables(this.variables, other.variables),
      positional: sameList(this.positional, other.positional)
        ? this.positional
        : [this.positional[0] ?? UNKNOWN_TEXT, UNKNOWN_WORDS],
      hidden: eitherEntries(this.hidden, other.hidden, (a, b) => a === b, { items: UNKNOWN_ITEMS }),
      functions: eitherEntries(this.functions, other.functions, (a, b) => a?.body === b?.body, {
        source: "",
        exported: true,
      }),
      aliases: eitherEntries(this.aliases, other.aliases, (a, b) => a === b, UNKNOWN_TEXT),
      options: sameList(this.options, other.options) ? this.options : ["unknown"],
      folderStack: sameList(this.folderStack, other.folderStack) ? this.folderStack : [UNKNOWN_TEXT],
      madeFolders: sameList(this.madeFolders, other.madeFolders) ? this.madeFolders : [],
      traps: [...new Set([...this.traps, ...other.traps])],
      watchers: [...new Set([...this.watchers, ...other.watchers])],
      tampering: [...new Set([...this.tampering, ...other.tampering])],
      stdin:
        this.stdin.text === other.stdin.text
          ? { ...this.stdin, begun: this.stdin.begun || other.stdin.begun }
          : { text: UNKNOWN_TEXT },
      stdout: this.stdout === undefined ? undefined : eitherText(this.stdout, other.stdout ?? UNKNOWN_TEXT),
      status: this.status === other.status ? this.status : undefined,
    });
  }
}

const LISTS = ["positional", "options", "folderStack", "madeFolders", "traps", "watchers", "tampering"] as const;

function eitherEntries<T>(
  a: ReadonlyMap<string, T>,
  b: ReadonlyMap<string, T>,
  same: (a: T | undefined, b: T | undefined) => boolean,
  unknown: T,
): ReadonlyMap<string, T> {
  if (a === b) return a;
  const agreed = (name: string): boolean => a.has(name) && b.has(name) && same(a.get(name), b.get(name));
  return new Map([...a, ...b].map(([name, value]) => [name, agreed(name) ? value : unknown]));
}
