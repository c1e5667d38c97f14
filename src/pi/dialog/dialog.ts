import type { Theme } from "@earendil-works/pi-coding-agent";
import * as piTui from "@earendil-works/pi-tui";
import {
  type Component,
  CURSOR_MARKER,
  decodeKittyPrintable,
  Input,
  type KeyId,
  matchesKey,
  type TUI,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  truncateToWidth,
} from "@earendil-works/pi-tui";
import type { PromptOptions } from "../../gate/prompt-queue.ts";
import { describeGrants } from "../../messages/approvals.ts";
import type { Answer, Question } from "../../messages/question.ts";
import { fromHome, oneLine } from "../../text/display.ts";
import { type Choice, Choices } from "./choices.ts";
import { askerOf, type DisplayPaths, listRows, type Row, rowsOf } from "./content.ts";
import { TypingGuard } from "./typing-guard.ts";
import { availableRows, Body, border, choiceRows, compactRows, labelFits } from "./view.ts";

/** The title, and the line under the body. */
const FRAME_ROWS = 2;
const MIN_BODY_ROWS = 3;
const DEFAULT_BODY_ROWS = 24;

/** Older releases of Pi, such as 1.6, only export the decoder for Kitty's protocol. */
const decodePrintableKey = piTui.decodePrintableKey ?? decodeKittyPrintable;

const shortenPath = (path: string): string => path.replace("/extensions/pi-permission-system/", "/…/");

export interface DialogOptions extends PromptOptions, DisplayPaths {
  readonly tui: TUI;
  readonly theme: Theme;
  /** The editor holds text, or something else has the keyboard. */
  readonly wasTyping: boolean;
  /** If the key is Pi's key for expanding tool output, this does so and returns true. */
  expandTools(key: string): boolean;
  done(answer: Answer): void;
}

/** The terminal's dialog. The body scrolls, and the choices stay on the screen. */
export class Dialog implements Component {
  readonly capturesViewportInput = true;
  focused = false;
  readonly #question: Question;
  readonly #options: DialogOptions;
  readonly #rows: readonly Row[];
  readonly #body: Body;
  readonly #choices: Choices;
  readonly #guard: TypingGuard;
  #deadline: number | undefined;
  readonly #redrawTimer: NodeJS.Timeout;
  #reasonInput: Input | undefined;
  #laidOutFor: string | undefined;

  constructor(question: Question, options: DialogOptions) {
    const { settings, wasTyping, tui } = options;
    const onChange = (): void => tui.requestRender();
    this.#question = question;
    this.#options = options;
    const parts = question.parts.map((part) => ({ ...part, rule: shortenPath(part.rule) }));
    this.#rows = rowsOf({ ...question, parts }, options);
    this.#body = new Body(options.theme);
    this.#choices = new Choices(question, settings.permissionDialogKeys, options.home);
    const doublePress = settings.doublePressToConfirm ?? true;
    const choose = (choice: Choice): void => this.#choose(choice);
    this.#guard = new TypingGuard(this.#choices, { doublePress, wasTyping, onChange, choose });
    this.#deadline = settings.promptTimeoutMs && Date.now() + settings.promptTimeoutMs;
    this.#redrawTimer = setInterval(onChange, 500);
    if (!question.risky && !wasTyping) this.#choices.suggestYes();
  }

  /** What was typed for the editor while the dialog had the keyboard. */
  get strayText(): string {
    return this.#guard.strayText;
  }

  handleInput(data: string): void {
    const [, action] = this.#keyBindings().find(([key]) => matchesKey(data, key)) ?? [];
    if (action) action();
    else if (this.#reasonInput) this.#reasonInput.handleInput(data);
    else if (!this.#options.expandTools(data)) this.#type(data);
    this.#options.tui.requestRender();
  }

  handleMouse({ type, wheelDelta = 0 }: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (type !== "wheel") return undefined;
    this.#body.scroll(wheelDelta);
    return { handled: true };
  }

  render(width: number): string[] {
    const { theme, tui, settings } = this.#options;
    const rows = availableRows(this, tui, width) - FRAME_ROWS;
    const isTight = (): boolean => rows - this.#choiceArea(width, false).length < MIN_BODY_ROWS;
    this.#choices.showsWider = true;
    this.#choices.showsWider = !isTight();
    this.#layOut(width);
    const compact = isTight();
    const room = Math.min(rows - this.#choiceArea(width, compact).length, settings.promptMaxRows ?? DEFAULT_BODY_ROWS);
    const body = this.#body.render(width - 2, Math.max(1, room)).map((line) => ` ${line}`);
    const { position } = this.#body;
    const status = this.#status();
    // Enter must not approve what is out of view.
    if (position || room < 1) this.#choices.withdrawSuggestion();
    return [
      border(theme, width, theme.bold(oneLine(this.#question.title)), status && theme.fg("muted", status)),
      ...body,
      position ? border(theme, width, theme.fg("warning", position), theme.fg("muted", "PgUp PgDn Home End")) : "",
      ...this.#choiceArea(width, compact),
    ].map((line) => truncateToWidth(line, width, "…"));
  }

  invalidate(): void {
    this.#body.invalidate();
  }

  dispose(): void {
    clearInterval(this.#redrawTimer);
    this.#guard.dispose();
  }

  #keyBindings(): [KeyId, () => void][] {
    const always: [KeyId, () => void][] = [
      ["ctrl+c", () => this.#options.done({ kind: "no", stop: true })],
      ["pageUp", () => this.#body.page(-1)],
      ["pageDown", () => this.#body.page(1)],
      ["shift+up", () => this.#body.scroll(-1)],
      ["shift+down", () => this.#body.scroll(1)],
    ];
    if (this.#reasonInput) return always;
    return [
      ...always,
      ["escape", () => this.#options.done({ kind: "no" })],
      ["home", () => this.#body.scroll(Number.NEGATIVE_INFINITY)],
      ["end", () => this.#body.scroll(Number.POSITIVE_INFINITY)],
      ["up", () => this.#guard.navigate(() => this.#choices.move(-1))],
      ["down", () => this.#guard.navigate(() => this.#choices.move(1))],
      ["tab", () => this.#guard.navigate(() => this.#choices.toggleWidth())],
      ["backspace", () => this.#guard.erase()],
      ["enter", () => this.#guard.enter()],
    ];
  }

  #type(data: string): void {
    const pasted = data.startsWith("\x1b[200~") ? data.slice(6).replace("\x1b[201~", "") : undefined;
    const text = pasted ?? decodePrintableKey(data) ?? (data.startsWith("\x1b") ? "" : data);
    const printable = text.replace(/\r\n?/g, "\n").replace(/(?!\n)\p{Cc}/gu, "");
    if (pasted !== undefined) this.#guard.paste(printable);
    else if (printable) this.#guard.type(printable);
  }

  #choose({ answer }: Choice): void {
    if (answer) {
      this.#options.done(answer);
      return;
    }
    this.#options.stopClock();
    this.#deadline = undefined;
    const input = new Input();
    input.onSubmit = (text) => this.#options.done({ kind: "no", reason: text.trim() || undefined });
    input.onEscape = () => {
      this.#reasonInput = undefined;
    };
    this.#reasonInput = input;
  }

  /** If the list of what a choice would approve is too long for its label, the body shows it in full. */
  #layOut(width: number): void {
    const cut = this.#choices.all.filter((choice) => !labelFits(choice, width));
    const key = cut.map(({ label }) => label).join("\n");
    if (key === this.#laidOutFor) return;
    this.#laidOutFor = key;
    const lists = cut.flatMap(({ label, answer }) =>
      answer?.kind === "remember"
        ? listRows(`${label.split(":", 1)[0]}:`, describeGrants(answer.offer.approval, this.#options.home))
        : [],
    );
    this.#body.show([...this.#rows, ...lists]);
  }

  #status(): string {
    const { waiting } = this.#options;
    const left = this.#deadline && `denied in ${Math.max(0, Math.ceil((this.#deadline - Date.now()) / 1000))} s`;
    return [waiting() && `1 of ${waiting() + 1}`, askerOf(this.#question), left].filter(Boolean).join(" · ");
  }

  #choiceArea(width: number, compact: boolean): string[] {
    if (this.#reasonInput) return this.#reasonRows(this.#reasonInput, width);
    const { theme } = this.#options;
    const { all, selected } = this.#choices;
    const { locked } = this.#guard;
    const rows = compact
      ? compactRows(theme, width, all, selected, locked)
      : all.flatMap((choice) => choiceRows(theme, width, choice, choice.id === selected?.id, locked));
    // If the dialog still does not fit, Pi keeps the line with the cursor in view, and so the choices above it.
    return [...rows, `${this.focused ? CURSOR_MARKER : ""} ${theme.fg("muted", this.#hint())}`];
  }

  #hint(): string {
    const { locked, strayText, pendingKeys, awaitsSecondPress } = this.#guard;
    const { selected, otherWidth } = this.#choices;
    const { approvalsFile, home } = this.#options;
    if (locked && strayText) return "Keys count once you stop typing. Your text goes back to the editor.";
    const again = awaitsSecondPress ? `Press ${oneLine(pendingKeys)} again` : "";
    if (selected?.id === "approveAlways" || selected?.id === "approveWider")
      return `${again ? `${again}: saves` : "Saves"} in ${oneLine(shortenPath(fromHome(approvalsFile, home)))}`;
    if (again) return `${again} to confirm`;
    return ["↑↓ and Enter, or a key", otherWidth && `Tab ${otherWidth}`, "Esc no"].filter(Boolean).join(" · ");
  }

  #reasonRows(input: Input, width: number): string[] {
    input.focused = this.focused;
    return [
      this.#options.theme.fg("muted", " Tell the agent why, or what to do instead. Enter sends, Esc goes back."),
      ...input.render(width),
    ];
  }
}
