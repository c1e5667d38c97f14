import { isKnownButNumbers } from "../../effects/placeholders.ts";
import type { ProgramActions } from "../actions.ts";

/** Finds what a sed script does besides editing its stream: `r`, `w`, `e`, and the flags `w` and `e` of `s`. */
export function readSedScript(script: string, actions: ProgramActions): void {
  const reader = new SedReader(script, actions);
  // Unknown text inside a command is treated as data, so such a script is not proved to be harmless.
  if (!isKnownButNumbers(script)) actions.markOtherEffects();
  if (!reader.readAll()) actions.unknown("its sed script cannot be followed");
}

class SedReader {
  readonly #script: string;
  readonly #actions: ProgramActions;
  #at = 0;

  constructor(script: string, actions: ProgramActions) {
    this.#script = script;
    this.#actions = actions;
  }

  readAll(): boolean {
    for (this.#take(/[\s;]*/y); this.#at < this.#script.length; this.#take(/[\s;]*/y)) {
      if (!this.#skipAddresses() || !this.#readCommand(this.#script[this.#at++] ?? "")) return false;
    }
    return true;
  }

  #skipAddresses(): boolean {
    for (;;) {
      // An unknown word before a command letter, as in `"${n}p"`, is taken for a line number.
      this.#take(/(?:[\d$,~+!IM \t\uFDD3]|[\uFDD0-\uFDD2](?=[,a-z]))*/y);
      const opening = this.#take(/\/|\\./y);
      if (!opening) return true;
      if (!this.#skipDelimited(opening.slice(-1), true)) return false;
    }
  }

  #readCommand(letter: string): boolean {
    if (letter === "s" || letter === "y") return this.#readSubstitution(letter === "s");
    if (/[rR]/.test(letter)) this.#actions.file("read", this.#restOfLine());
    else if (/[wW]/.test(letter)) this.#actions.file("write", this.#restOfLine());
    else if (letter === "e") this.#execute(this.#restOfLine());
    else if (/[aic]/.test(letter)) this.#take(/[^\\\n]*(?:\\.[^\\\n]*)*/sy);
    else if (letter === "#") this.#restOfLine();
    else if (/[:btTv]/.test(letter)) this.#take(/[ \t]*[^\s;}]*/y);
    else if (/[qQlL]/.test(letter)) this.#take(/[ \t]*\d*/y);
    else return /[{}=dDgGhHnNpPxzF]/.test(letter);
    return true;
  }

  #readSubstitution(isRegex: boolean): boolean {
    const delimiter = this.#script[this.#at++] ?? "";
    if (!this.#skipDelimited(delimiter, isRegex) || !this.#skipDelimited(delimiter, false)) return false;
    const flags = this.#take(/[gpiImMe\d \t\uFDD3]*/y);
    if (flags.includes("e")) this.#execute("");
    if (this.#take(/w/y)) this.#actions.file("write", this.#restOfLine());
    return true;
  }

  #execute(command: string): void {
    if (command) this.#actions.shell(command);
    else this.#actions.unknown("sed runs the lines that it reads");
  }

  /** In a regular expression, the delimiter may stand inside brackets. */
  #skipDelimited(delimiter: string, isRegex: boolean): boolean {
    while (this.#at < this.#script.length) {
      if (isRegex && delimiter !== "[" && this.#take(/\[\^?\]?(?:\[:\w{1,9}:\]|[^\]\n]){0,256}\]/y)) continue;
      const char = this.#script[this.#at++];
      if (char === delimiter) return true;
      if (char === "\\") this.#at++;
    }
    return false;
  }

  #restOfLine(): string {
    return this.#take(/[^\n]*/y).trimStart();
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const [text = ""] = pattern.exec(this.#script) ?? [];
    this.#at += text.length;
    return text;
  }
}
