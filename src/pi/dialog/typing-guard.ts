import type { Choice, Choices } from "./choices.ts";

/** Keys do not count for this long after the dialog opens, and after any key that did not count. */
const OPENING_MS = 400;
/** The same, after text. People pause between words. */
const AFTER_TEXT_MS = 1000;
/** A choice by key waits this long, because "ssh" also starts with two presses of `s`. */
const CONFIRMING_MS = 300;
/** The same where typing is likelier: one press is enough, or text has been typed. */
const WARY_CONFIRMING_MS = 800;

interface Dependencies {
  readonly doublePress: boolean;
  /** The person was writing, or at work in another dialog, when this one opened. */
  readonly drafting: boolean;
  choose(choice: Choice): void;
  changed(): void;
}

/** Tells answers from typing that was meant for the editor. */
export class TypingGuard {
  /** The text to give back to the editor. */
  stray = "";
  /** The presses of a choice's key that may yet turn out to be text. */
  pressed = "";
  readonly #choices: Choices;
  readonly #deps: Dependencies;
  #pressedAt = 0;
  #pause: NodeJS.Timeout | undefined;
  #confirming: NodeJS.Timeout | undefined;

  constructor(choices: Choices, deps: Dependencies) {
    this.#choices = choices;
    this.#deps = deps;
    this.#waitForPause();
  }

  get deaf(): boolean {
    return this.#pause !== undefined;
  }

  /** A choice's key has been pressed, and must be pressed again. */
  get awaitsSecondPress(): boolean {
    return this.pressed !== "" && !this.#confirming;
  }

  get #amidText(): boolean {
    return this.stray !== "" || this.#deps.drafting;
  }

  get #justPressed(): boolean {
    return performance.now() - this.#pressedAt < AFTER_TEXT_MS;
  }

  type(text: string): void {
    const choice = this.#choices.withKey(text);
    const spellsWord = this.pressed !== "" && this.pressed !== text && this.#justPressed;
    if (this.deaf || this.#confirming || !choice || spellsWord) this.paste(text);
    else this.#press(choice, text);
  }

  paste(text: string): void {
    this.#takeForText(this.stray + this.pressed + text);
  }

  erase(): void {
    this.#takeForText([...(this.stray + this.pressed)].slice(0, -1).join(""));
  }

  enter(): void {
    // After text, one more letter and Enter is how a message ends.
    const endsText = this.pressed !== "" && this.#amidText;
    const choice = this.#choices.selected;
    const unread = choice?.id === "approveAlways" && this.pressed.length === 1 && this.#justPressed;
    if (this.deaf) this.#waitForPause();
    else if (choice && !endsText && !unread) this.#deps.choose(choice);
  }

  /** For the keys that move the selection or change the width. */
  steer(action: () => void): void {
    if (this.deaf) return;
    this.#forgetPresses();
    action();
  }

  dispose(): void {
    clearTimeout(this.#pause);
    clearTimeout(this.#confirming);
  }

  #press(choice: Choice, key: string): void {
    const { doublePress } = this.#deps;
    // The first press of "always" shows where it saves.
    const confirmed = this.pressed === key || (!doublePress && choice.id !== "approveAlways");
    const wait = doublePress && !this.#amidText ? CONFIRMING_MS : WARY_CONFIRMING_MS;
    this.pressed = this.pressed === key ? key + key : key;
    this.#pressedAt = performance.now();
    this.#choices.select(choice.id);
    if (!confirmed) return;
    if (choice.answer) this.#confirming = setTimeout(() => this.#deps.choose(choice), wait);
    else {
      this.#forgetPresses();
      this.#deps.choose(choice);
    }
  }

  #takeForText(stray: string): void {
    this.stray = stray;
    this.#forgetPresses();
    this.#choices.select("deny");
    this.#waitForPause();
  }

  #forgetPresses(): void {
    clearTimeout(this.#confirming);
    this.#confirming = undefined;
    this.pressed = "";
  }

  #waitForPause(): void {
    clearTimeout(this.#pause);
    const listen = (): void => {
      this.#pause = undefined;
      this.#deps.changed();
    };
    this.#pause = setTimeout(listen, this.stray ? AFTER_TEXT_MS : OPENING_MS);
  }
}
