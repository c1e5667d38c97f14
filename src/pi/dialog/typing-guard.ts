import type { Choice, Choices } from "./choices.ts";

/** The choices are locked for this long after the dialog opens, and again if Enter is pressed while they are. */
const LOCK_MS = 400;
/** After text the lock lasts longer, because people pause between words. */
const LOCK_AFTER_TEXT_MS = 1000;
/** A choice made by key takes effect only after this delay, because "ssh" also starts with two presses of `s`. */
const CONFIRM_MS = 300;
/** The delay is longer if a mistake is more likely: one press is enough to choose, or text has been typed. */
const SLOW_CONFIRM_MS = 800;

interface Dependencies {
  readonly doublePress: boolean;
  /** The user was writing a message, or using another dialog, when this one opened. */
  readonly wasTyping: boolean;
  choose(choice: Choice): void;
  onChange(): void;
}

/** A dialog can open while the user is typing. This keeps keys that were meant for the editor from answering it. */
export class TypingGuard {
  /** The text to give back to the editor. */
  strayText = "";
  /** The presses of a choice's key that may yet turn out to be text. */
  pendingKeys = "";
  readonly #choices: Choices;
  readonly #deps: Dependencies;
  #pressedAt = 0;
  #lockTimer: NodeJS.Timeout | undefined;
  #confirmTimer: NodeJS.Timeout | undefined;

  constructor(choices: Choices, deps: Dependencies) {
    this.#choices = choices;
    this.#deps = deps;
    this.#lock();
  }

  get locked(): boolean {
    return this.#lockTimer !== undefined;
  }

  /** A choice's key has been pressed, and must be pressed again. */
  get awaitsSecondPress(): boolean {
    return this.pendingKeys !== "" && !this.#confirmTimer;
  }

  get #isTypingLikely(): boolean {
    return this.strayText !== "" || this.#deps.wasTyping;
  }

  get #justPressed(): boolean {
    return performance.now() - this.#pressedAt < LOCK_AFTER_TEXT_MS;
  }

  type(text: string): void {
    const choice = this.#choices.withKey(text);
    const spellsWord = this.pendingKeys !== "" && this.pendingKeys !== text && this.#justPressed;
    if (this.locked || this.#confirmTimer || !choice || spellsWord) this.paste(text);
    else this.#press(choice, text);
  }

  paste(text: string): void {
    this.#treatAsText(this.strayText + this.pendingKeys + text);
  }

  erase(): void {
    this.#treatAsText([...(this.strayText + this.pendingKeys)].slice(0, -1).join(""));
  }

  enter(): void {
    // After text, a letter followed by Enter is probably the end of a message.
    const endsText = this.pendingKeys !== "" && this.#isTypingLikely;
    const choice = this.#choices.selected;
    // The user has had no time yet to read where "always" saves.
    const unread = choice?.id === "approveAlways" && this.pendingKeys.length === 1 && this.#justPressed;
    if (this.locked) this.#lock();
    else if (choice && !endsText && !unread) this.#deps.choose(choice);
  }

  /** Runs the action of an arrow key or Tab, unless the choices are locked. */
  navigate(action: () => void): void {
    if (this.locked) return;
    this.#clearPendingKeys();
    action();
  }

  dispose(): void {
    clearTimeout(this.#lockTimer);
    clearTimeout(this.#confirmTimer);
  }

  #press(choice: Choice, key: string): void {
    const { doublePress } = this.#deps;
    // "Always" needs two presses in any case, because the first shows where it saves.
    const confirmed = this.pendingKeys === key || (!doublePress && choice.id !== "approveAlways");
    const wait = doublePress && !this.#isTypingLikely ? CONFIRM_MS : SLOW_CONFIRM_MS;
    this.pendingKeys = this.pendingKeys === key ? key + key : key;
    this.#pressedAt = performance.now();
    this.#choices.select(choice.id);
    if (!confirmed) return;
    if (choice.answer) this.#confirmTimer = setTimeout(() => this.#deps.choose(choice), wait);
    else {
      this.#clearPendingKeys();
      this.#deps.choose(choice);
    }
  }

  #treatAsText(strayText: string): void {
    this.strayText = strayText;
    this.#clearPendingKeys();
    this.#choices.select("deny");
    this.#lock();
  }

  #clearPendingKeys(): void {
    clearTimeout(this.#confirmTimer);
    this.#confirmTimer = undefined;
    this.pendingKeys = "";
  }

  #lock(): void {
    clearTimeout(this.#lockTimer);
    const unlock = (): void => {
      this.#lockTimer = undefined;
      this.#deps.onChange();
    };
    this.#lockTimer = setTimeout(unlock, this.strayText ? LOCK_AFTER_TEXT_MS : LOCK_MS);
  }
}
