import type { Run } from "../effects/effect.ts";
import { isArbitrary, isKnown, isListing, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import type { Nested } from "../programs/actions.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { shellEscapes, sqlDangers } from "../programs/languages/sql.ts";
import { assign, settingIn } from "./assignment.ts";
import { finish } from "./evaluation.ts";
import { feedersOf } from "./feeders.ts";
import { possibleCommand, searchCode } from "./inline-code.ts";
import { commandsWith, itemsIn } from "./items.ts";
import { stepsForText } from "./limits.ts";
import { namesIn } from "./output.ts";
import { markDownloads, runShellCode } from "./scripts.ts";
import type { Shell } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

type Command = Extract<Nested, { kind: "command" }>;

/** Judges what a program runs in its turn. */
export class Launcher {
  readonly #walk: Walk;
  readonly #shell: Shell;
  readonly #call: Call;
  readonly #run: Run;
  readonly #behaviour: Behaviour;
  readonly #cwd: string;

  constructor(walk: Walk, shell: Shell, call: Call, run: Run, behaviour: Behaviour, cwd: string) {
    this.#walk = behaviour.usage.wrapperKind === "runner" ? walk.with({ excused: "all" }) : walk;
    this.#shell = shell;
    this.#call = call;
    this.#run = run;
    this.#behaviour = behaviour;
    this.#cwd = cwd;
  }

  /** Returns what was printed, if just one command ran, and ran once. */
  launchAll(): string | undefined {
    const { line } = this.#walk;
    const before = line.runs.length;
    const outputs = this.#behaviour.actions.nested.map((nested) => this.#launch(nested));
    const inner = line.runs.slice(before).filter(({ needsAllow, cause }) => !needsAllow || cause.indirect);
    const unasked = inner.filter(({ cause }) => !cause.indirect);
    if (this.#outgrowsPrefix(unasked)) line.requireExactApproval(this.#run);
    if (inner.length) line.noteInner(this.#run, inner);
    return outputs.length === 1 ? outputs[0] : undefined;
  }

  /** A runner's prefix names one program, and says nothing of what that one runs in its turn. */
  #outgrowsPrefix(unasked: readonly Run[]): boolean {
    if (unasked.some(({ dangers }) => dangers.size)) return true;
    if (this.#behaviour.usage.wrapperKind !== "runner") return false;
    return unasked.length > 1 || unasked.some(({ prefix, opaque }) => opaque || !prefix);
  }

  #launch(nested: Nested): string | undefined {
    const { cause } = this.#call;
    switch (nested.kind) {
      case "command":
        return this.#command(nested);
      case "shell": {
        const child = this.#child();
        child.dialect = /(?:^|\/)(?:r?bash|zsh|m?ksh)$/.test(this.#call.words[0] ?? "") ? "bash" : "sh";
        child.positional = nested.words?.length ? nested.words : child.positional;
        const walk = this.#walk.inNewShell();
        return finish(walk, runShellCode(walk, child, nested, this.#call, this.#run), cause);
      }
      case "code":
        if (nested.text === undefined && this.#shell.stdin.typed)
          this.#walk.unknown(cause, "code can be typed into it");
        if (nested.text === undefined)
          markDownloads(this.#walk, feedersOf(this.#walk, this.#shell), this.#run, "remote-script");
        searchCode(
          this.#walk,
          this.#child(),
          nested.text ?? this.#shell.input,
          this.#behaviour.invocation.args.operands,
          this.#run,
        );
        return undefined;
      case "possible-command":
        possibleCommand(this.#walk, this.#child(), nested.text, this.#run);
        return undefined;
      case "sql":
        this.#sql(nested.text);
        return undefined;
      default:
        this.#walk.unknown(cause, nested.why);
        return undefined;
    }
  }

  #child(): Shell {
    const { usage, actions } = this.#behaviour;
    this.#walk.line.spend(this.#shell.variables.size >> 4);
    const child = this.#shell.child();
    child.stdout = "";
    if (usage.freshEnvironment) child.forgetVariables();
    if (this.#cwd !== child.cwd)
      child.moveTo(isArbitrary(this.#cwd) ? UNKNOWN_TEXT : this.#walk.line.paths.real(this.#cwd));
    for (const word of actions.assignments) {
      const setting = settingIn(word);
      if (word.startsWith("BASH_FUNC_") || !isKnown(word.split("=", 1)[0] ?? ""))
        this.#walk.unknown(this.#call.cause, "it may define a function for bash");
      if (!setting) continue;
      assign(this.#walk, child, setting, this.#call.cause);
      child.declare(setting.name, { exported: true });
    }
    return child;
  }

  #command(launch: Command): string | undefined {
    const commands = launch.items ? commandsWith(launch, this.#items(launch)) : [launch.words];
    const outputs = Array.from(commands, (words) => this.#start(launch, words));
    const [only = UNKNOWN_TEXT] = outputs;
    // A listing stands for its names however often it is printed.
    return outputs.length === 1 && (!launch.items || isListing(only)) ? only : undefined;
  }

  #start(launch: Command, words: readonly string[]): string {
    this.#walk.line.spend(stepsForText(this.#call.cause.text));
    const by = [this.#run, ...feedersOf(this.#walk, this.#shell)];
    const deleting = launch.deleteDanger ? { danger: launch.deleteDanger, by } : this.#call.deleting;
    const child = this.#child();
    // The items keep their full names, so the folder only matters if another word is a path.
    if (launch.beside && launch.words.slice(1).some((word) => /\w[./]\w|^\.\w|\.\./.test(word)))
      child.moveTo(UNKNOWN_TEXT);
    if (typeof launch.items === "string") child.stdin = { text: "" };
    const cause = { ...this.#call.cause, text: shown(launch.words, this.#call) };
    const call: Call = { words, cause, substituted: this.#call.substituted, lookup: "programs", deleting };
    const walk = this.#walk.deeper();
    // An option that we do not know may have taken the first word as its value.
    if (this.#behaviour.unsure && words.length > 1) {
      walk.interpreter.call(walk.with({ excused: "all" }), child.fork(), { ...call, words: words.slice(1) });
    }
    return finish(walk, walk.interpreter.call(walk, child, call), cause);
  }

  #items(launch: Command): string[] {
    const { items = [] } = launch;
    this.#walk.line.valuesAreExact = false;
    if (typeof items === "string") return itemsIn(this.#shell.input, items);
    const position = this.#behaviour.actions.nested.indexOf(launch);
    const identity = `${position} ${this.#call.words.join("\0")}`;
    this.#walk.line.spend(stepsForText(identity));
    return namesIn(this.#walk, items, this.#cwd, identity);
  }

  #sql(text: string | undefined): void {
    const statements = text ?? this.#shell.input;
    const members = text === undefined ? [this.#run, ...feedersOf(this.#walk, this.#shell)] : [this.#run];
    for (const danger of sqlDangers(statements)) for (const member of members) member.dangers.add(danger);
    for (const command of shellEscapes(statements)) possibleCommand(this.#walk, this.#child(), command, this.#run);
  }
}

/** The end of the wrapper's own text if that is how the words were typed, else the words. */
function shown(words: readonly string[], { cause }: Call): string {
  const quoted = words.map((word) => (/[\s;|&<>()]|^$/.test(word) ? `'${word}'` : word)).join(" ");
  const start = cause.text.indexOf(` ${words[0]} `);
  const typed = cause.text.slice(start + 1);
  return start >= 0 && typed.replace(/["']/g, "") === quoted.replace(/["']/g, "") ? typed : quoted;
}
