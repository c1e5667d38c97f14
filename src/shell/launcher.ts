import type { Run } from "../effects/effect.ts";
import { asOneWord, holdsListing, isArbitrary, NUMBER, TEXT, WORDS } from "../effects/holes.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import type { Launch, Nested } from "../programs/deeds.ts";
import { sqlDangers } from "../programs/sql.ts";
import { assign, settingIn } from "./assignment.ts";
import { finish } from "./evaluation.ts";
import { feedersOf } from "./feeders.ts";
import { searchCode } from "./inline-code.ts";
import { namesIn } from "./output.ts";
import { runShellCode } from "./scripts.ts";
import type { Shell } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

/** Judges what a program runs in its turn. */
export class Launcher {
  readonly #walk: Walk;
  readonly #shell: Shell;
  readonly #call: Call;
  readonly #run: Run;
  readonly #behaviour: Behaviour;
  readonly #cwd: string;

  constructor(walk: Walk, shell: Shell, call: Call, run: Run, behaviour: Behaviour, cwd: string) {
    this.#walk = behaviour.usage.standing === "runner" ? walk.with({ excused: "all" }) : walk;
    this.#shell = shell;
    this.#call = call;
    this.#run = run;
    this.#behaviour = behaviour;
    this.#cwd = cwd;
  }

  /** Returns what was printed, if just one command ran, and ran once. */
  launchAll(): string | undefined {
    const outputs = this.#behaviour.deeds.nested.map((nested) => this.#launch(nested));
    return outputs.length === 1 ? outputs[0] : undefined;
  }

  #launch(nested: Nested): string | undefined {
    const { cause } = this.#call;
    switch (nested.kind) {
      case "command":
        return this.#command(nested);
      case "shell": {
        const child = this.#child();
        child.positional = nested.words?.length ? nested.words : child.positional;
        const walk = this.#walk.with({ loops: 0, mayReturn: false });
        return finish(walk, runShellCode(walk, child, nested, this.#call, this.#run), cause);
      }
      case "code":
        searchCode(this.#walk, this.#child(), nested.text ?? this.#shell.input, this.#run);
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
    const { usage, deeds } = this.#behaviour;
    const child = this.#shell.child();
    child.stdout = "";
    if (usage.freshEnvironment) child.forgetVariables();
    if (this.#cwd !== child.cwd) child.moveTo(isArbitrary(this.#cwd) ? TEXT : this.#walk.line.place.real(this.#cwd));
    for (const word of deeds.assignments) {
      const setting = settingIn(word);
      if (word.startsWith("BASH_FUNC_") || !/^[^\uFDD0-\uFDEF]+=/.test(word))
        this.#walk.unknown(this.#call.cause, "it may define a function for bash");
      if (!setting) continue;
      assign(this.#walk, child, setting, this.#call.cause);
      child.declare(setting.name, { exported: true });
    }
    return child;
  }

  #command(launch: Launch): string | undefined {
    const by = [this.#run, ...feedersOf(this.#walk, this.#shell)];
    const deleting = launch.deleteDanger ? { danger: launch.deleteDanger, by } : this.#call.deleting;
    const outputs = this.#commandLines(launch).map((words) => {
      const child = this.#child();
      // The items keep their full names, so the folder only matters if another word is a path.
      if (launch.beside && launch.words.slice(1).some((word) => /\w[./]\w|^\.\w|\.\./.test(word))) child.moveTo(TEXT);
      if (typeof launch.items === "string") child.stdin = { text: "" };
      const cause = { ...this.#call.cause, text: shown(launch.items ? launch.words : words, this.#call) };
      const call: Call = { words, cause, substituted: this.#call.substituted, lookup: "programs", deleting };
      const walk = this.#walk.deeper();
      // An option that we do not know may have taken the first word as its value.
      if (this.#behaviour.unsure && words.length > 1) {
        walk.interpreter.call(walk.with({ excused: "all" }), child.fork(), { ...call, words: words.slice(1) });
      }
      return finish(walk, walk.interpreter.call(walk, child, call), cause);
    });
    const [only = TEXT] = outputs;
    return outputs.length === 1 && (!launch.items || /^(?:.*[\uFDD4-\uFDEF]\n)*$/.test(only)) ? only : undefined;
  }

  #commandLines({ words, items, placeholder, batch }: Launch): (readonly string[])[] {
    if (!items) return [words];
    const values = this.#items(items, words);
    if (placeholder === undefined) {
      const size = batch && values.length ? Math.max(1, Math.floor(batch)) : Math.max(1, values.length);
      const count = Math.max(1, Math.ceil(values.length / size));
      return Array.from({ length: count }, (_, index) => [...words, ...values.slice(index * size, (index + 1) * size)]);
    }
    // With nothing to run it on, the command is judged all the same.
    return (values.length ? values : [NUMBER]).map((value) =>
      words.map((word) =>
        word === placeholder && items !== "stdin-lines" ? value : word.split(placeholder).join(asOneWord(value)),
      ),
    );
  }

  #items(items: NonNullable<Launch["items"]>, words: readonly string[]): string[] {
    const identity = `${this.#call.words.join(" ")} ${this.#behaviour.deeds.nested.findIndex((nested) => "words" in nested && nested.words === words)}`;
    if (typeof items !== "string") return namesIn(this.#walk, items, this.#cwd, identity);
    const input = this.#shell.input;
    if (items === "unknown" || isArbitrary(input)) return [WORDS];
    // Quotes and backslashes mean something to xargs, unless it is told a delimiter.
    if (/["'\\]/.test(input))
      return [
        ...input
          .replace(/["'\\]/g, "")
          .split(/[\s\0]+/)
          .filter(Boolean),
        WORDS,
      ];
    const separator = items === "stdin-words" ? /[\s\0]+/ : /[\n\0]/;
    return input
      .split(separator)
      .map((item) => (holdsListing(item) ? item : item.trimStart()))
      .filter(Boolean);
  }

  #sql(text: string | undefined): void {
    const members = text === undefined ? [this.#run, ...feedersOf(this.#walk, this.#shell)] : [this.#run];
    for (const danger of sqlDangers(text ?? this.#shell.input))
      for (const member of members) member.dangers.add(danger);
  }
}

/** The end of the wrapper's own text if that is how the words were typed, else the words. */
function shown(words: readonly string[], { cause }: Call): string {
  const quoted = words.map((word) => (/[\s;|&<>()]|^$/.test(word) ? `'${word}'` : word)).join(" ");
  const start = cause.text.indexOf(` ${words[0]} `);
  const typed = cause.text.slice(start + 1);
  return start >= 0 && typed.replace(/["']/g, "") === quoted.replace(/["']/g, "") ? typed : quoted;
}
