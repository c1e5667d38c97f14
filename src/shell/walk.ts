import type { ParsedScript, SyntaxNode } from "unbash";
import type { Danger } from "../effects/classes.ts";
import type { Cause, Indirect, Nesting, Run } from "../effects/effect.ts";
import type { Branches } from "./branches.ts";
import { MAX_NESTING, OverLimitError } from "./limits.ts";
import type { Line } from "./line.ts";
import type { Shell } from "./shell.ts";

/** A command whose words have been expanded. */
export interface Call {
  readonly words: readonly string[];
  readonly cause: Cause;
  /** What ran in its substitutions. */
  readonly substituted: readonly Run[];
  /** How much of the shell's own is looked at: `command` passes over functions, and a program over builtins too. */
  readonly lookup: "functions" | "builtins" | "programs";
  /** The class that applies if the command is `rm`, and the runs that then share it. */
  readonly deleting?: { readonly danger: Danger; readonly by: readonly Run[] };
}

/** Shell code nests in words and words in shell code, so the parts of the interpreter reach each other through this. */
export interface Interpreter {
  run(walk: Walk, node: SyntaxNode, shells: Shell[]): Shell[];
  call(walk: Walk, shell: Shell, call: Call): Shell[];
  /** Expands text as the body of a here-document. */
  expand(walk: Walk, shell: Shell, text: string, arithmetic: boolean): string;
}

interface Span {
  readonly pos: number;
  readonly end: number;
}

/** Where in the line the interpreter stands. */
export class Walk {
  readonly line: Line;
  readonly interpreter: Interpreter;
  /** The text that the nodes' positions index. */
  readonly source: string;
  /** Set where that text is not the line's own: the span of the command that evaluates it. */
  readonly anchor: Cause["span"] = undefined;
  readonly nesting: Nesting | undefined = undefined;
  readonly indirect: Indirect | undefined = undefined;
  /** Which commands need no allow here: all behind a runner, the read-only ones in an activation script. */
  readonly excused: "all" | "read-only" | undefined = undefined;
  /** Set where the code is a download. */
  readonly danger: Danger | undefined = undefined;
  readonly depth: number = 0;
  readonly loops: number = 0;
  /** Set inside a loop. */
  readonly branches: Branches | undefined = undefined;
  readonly inFunction: boolean = false;
  /** In a function or a sourced file. */
  readonly mayReturn: boolean = false;
  /** The functions, aliases and scripts that are being expanded. */
  readonly entered: readonly string[] = [];

  constructor(line: Line, interpreter: Interpreter, source: string) {
    this.line = line;
    this.interpreter = interpreter;
    this.source = source;
  }

  with(changes: Partial<Walk>): Walk {
    return Object.assign(Object.create(Walk.prototype), this, changes);
  }

  deeper(changes?: Partial<Walk>): Walk {
    if (this.depth >= MAX_NESTING) throw new OverLimitError(`${MAX_NESTING} levels of nesting`);
    return this.with({ ...changes, depth: this.depth + 1 });
  }

  /** Moves on to text that is not the line's own. */
  into(source: string, cause: Cause): Walk {
    return this.deeper({ source, anchor: cause.span });
  }

  run(node: SyntaxNode, shells: Shell[]): Shell[] {
    return this.interpreter.run(this, node, shells);
  }

  /** A new process is in no loop and no function. */
  inNewShell(): Walk {
    return this.with({ loops: 0, mayReturn: false, inFunction: false });
  }

  excuses(readOnly: boolean): boolean {
    return this.excused === "all" || (this.excused === "read-only" && readOnly);
  }

  textOf({ pos, end }: Span): string {
    return this.source.slice(pos, end);
  }

  cause(node: Span, text = this.textOf(node)): Cause {
    return {
      text,
      span: this.anchor ?? { start: node.pos, end: node.end },
      nesting: this.nesting,
      indirect: this.indirect,
    };
  }

  /** Code runs whose text cannot be known. */
  unknown(cause: Cause, why: string): void {
    this.line.record(
      { kind: "unknown", cause, why, unparsed: false, danger: this.danger },
      () => `${this.danger} ${why}`,
    );
  }

  /** Text is there that the interpreter cannot follow. */
  unparsed(cause: Cause, why: string): void {
    this.line.record({ kind: "unknown", cause, why, unparsed: true }, () => why);
  }

  reportErrors(script: ParsedScript): void {
    const [error] = script.errors ?? [];
    if (error) this.unparsed(this.cause(script, this.textOf(script).trim()), `it does not parse: ${error.message}`);
  }
}
