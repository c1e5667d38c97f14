import type { Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  CURSOR_MARKER,
  decodePrintableKey,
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
import { Body } from "./body.ts";
import { type Choice, Choices } from "./choices.ts";
import { askerOf, type DisplayPaths, listRows, type Row, rowsOf } from "./content.ts";
import { rowsFor } from "./screen.ts";
import { TypingGuard } from "./typing-guard.ts";
import { border, choiceRows, compactRows, fitsWhole } from "./view.ts";

/** The title, and the line under the body. */
const FRAME_ROWS = 2;
const MIN_BODY_ROWS = 3;
const DEFAULT_BODY_ROWS = 24;

const shortened = (path: string): string => path.replace("/extensions/pi-permission-system/", "/…/");

export interface Stage extends PromptOptions, DisplayPaths {
  readonly tui: TUI;
  readonly theme: Theme;
  /** The editor holds text, or something else has the keyboard. */
  readonly drafting: boolean;
  /** Returns whether the key was Pi's own for expanding tool output. */
  expandTools(key: string): boolean;
  done(answer: Answer): void;
}

/** The terminal's dialog. The body scrolls, and the choices stay on the screen. */
export class Dialog implements Component {
  readonly capturesViewportInput = true;
  focused = false;
  readonly #question: Question;
  readonly #stage: Stage;
  readonly #rows: readonly Row[];
  readonly #body: Body;
  readonly #choices: Choices;
  readonly #guard: TypingGuard;
  #deadline: number | undefined;
  readonly #clock: NodeJS.Timeout;
  #reason: Input | undefined;
  #laidOutFor: string | undefined;

  constructor(question: Question, stage: Stage) {
    const { settings, drafting, tui } = stage;
    const changed = (): void => tui.requestRender();
    this.#question = question;
    this.#stage = stage;
    this.#rows = rowsOf(
      {
        ...question,
        parts: question.parts.map((part) => ({ ...part, rule: shortened(part.rule) })),
      },
      stage,
    );
    this.#body = new Body(stage.theme);
    this.#choices = new Choices(question.offers, settings.permissionDialogKeys, stage.home);
    const doublePress = settings.doublePressToConfirm ?? true;
    this.#guard = new TypingGuard(this.#choices, {
      doublePress,
      drafting,
      changed,
      choose: (choice) => this.#choose(choice),
    });
    this.#deadline = settings.promptTimeoutMs && Date.now() + settings.promptTimeoutMs;
    this.#clock = setInterval(changed, 500);
    if (!question.risky && !drafting) this.#choices.suggestYes();
  }

  /** What was typed for the editor while the dialog had the keyboard. */
  get strayText(): string {
    return this.#guard.stray;
  }

  handleInput(data: string): void {
    const [, action] = this.#keys().find(([key]) => matchesKey(data, key)) ?? [];
    if (action) action();
    else if (this.#reason) this.#reason.handleInput(data);
    else if (!this.#stage.expandTools(data)) this.#type(data);
    this.#stage.tui.requestRender();
  }

  handleMouse({ type, wheelDelta = 0 }: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (type !== "wheel") return undefined;
    this.#body.scroll(wheelDelta);
    return { handled: true };
  }

  render(width: number): string[] {
    const { theme, tui, settings } = this.#stage;
    this.#layOut(width);
    const rows = rowsFor(this, tui, width) - FRAME_ROWS;
    const compact = rows - this.#controls(width, false).length < MIN_BODY_ROWS;
    const room = Math.min(rows - this.#controls(width, compact).length, settings.promptMaxRows ?? DEFAULT_BODY_ROWS);
    const body = this.#body.render(width - 2, Math.max(1, room)).map((line) => ` ${line}`);
    const [{ position }, situation] = [this.#body, this.#situation()];
    // Enter must not approve what is out of view.
    if (position || room < 1) this.#choices.withdrawSuggestion();
    return [
      border(theme, width, theme.bold(oneLine(this.#question.title)), situation && theme.fg("muted", situation)),
      ...body,
      position ? border(theme, width, theme.fg("warning", position), theme.fg("muted", "PgUp PgDn Home End")) : "",
      ...this.#controls(width, compact),
    ].map((line) => truncateToWidth(line, width, "…"));
  }

  invalidate(): void {
    this.#body.invalidate();
  }

  dispose(): void {
    clearInterval(this.#clock);
    this.#guard.dispose();
  }

  #keys(): [KeyId, () => void][] {
    const [body, choices, guard, { done }] = [this.#body, this.#choices, this.#guard, this.#stage];
    const always: [KeyId, () => void][] = [
      ["ctrl+c", () => done({ kind: "no", stop: true })],
      ["pageUp", () => body.page(-1)],
      ["pageDown", () => body.page(1)],
      ["shift+up", () => body.scroll(-1)],
      ["shift+down", () => body.scroll(1)],
    ];
    if (this.#reason) return always;
    return [
      ...always,
      ["escape", () => done({ kind: "no" })],
      ["home", () => body.scroll(Number.NEGATIVE_INFINITY)],
      ["end", () => body.scroll(Number.POSITIVE_INFINITY)],
      ["up", () => guard.steer(() => choices.move(-1))],
      ["down", () => guard.steer(() => choices.move(1))],
      ["tab", () => guard.steer(() => choices.toggleWidth())],
      ["backspace", () => guard.erase()],
      ["enter", () => guard.enter()],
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
      this.#stage.done(answer);
      return;
    }
    this.#stage.stopClock();
    this.#deadline = undefined;
    const input = new Input();
    input.onSubmit = (text) => this.#stage.done({ kind: "no", reason: text.trim() || undefined });
    input.onEscape = () => {
      this.#reason = undefined;
    };
    this.#reason = input;
  }

  /** A list of what would be remembered that is too long for its choice goes into the body. */
  #layOut(width: number): void {
    const cut = this.#choices.all.filter((choice) => !fitsWhole(choice, width));
    const key = cut.map(({ label }) => label).join("\n");
    if (key === this.#laidOutFor) return;
    this.#laidOutFor = key;
    const lists = cut.flatMap(({ label, answer }) =>
      answer?.kind === "remember"
        ? listRows(`${label.split(":", 1)[0]}:`, describeGrants(answer.offer.approval, this.#stage.home))
        : [],
    );
    this.#body.show([...this.#rows, ...lists]);
  }

  #situation(): string {
    const { waiting } = this.#stage;
    const left = this.#deadline && `denied in ${Math.max(0, Math.ceil((this.#deadline - Date.now()) / 1000))} s`;
    return [waiting() && `1 of ${waiting() + 1}`, askerOf(this.#question), left].filter(Boolean).join(" · ");
  }

  #controls(width: number, compact: boolean): string[] {
    if (this.#reason) return this.#reasonRows(this.#reason, width);
    const { theme } = this.#stage;
    const [{ all, selected }, { deaf }] = [this.#choices, this.#guard];
    const rows = compact
      ? compactRows(theme, width, all, selected, deaf)
      : all.flatMap((choice) => choiceRows(theme, width, choice, choice.id === selected?.id, deaf));
    // Where there is no room even so, Pi keeps the line with the cursor in view, and what is just above it.
    return [...rows, `${this.focused ? CURSOR_MARKER : ""} ${theme.fg("muted", this.#hint())}`];
  }

  #hint(): string {
    const { deaf, stray, pressed, awaitsSecondPress } = this.#guard;
    const { selected, otherWidth } = this.#choices;
    const { savedIn, home } = this.#stage;
    if (deaf && stray) return "Keys count once you stop typing. Your text goes back to the editor.";
    const again = awaitsSecondPress ? `Press ${oneLine(pressed)} again` : "";
    if (selected?.id === "approveAlways")
      return `${again ? `${again}: saves` : "Saves"} in ${oneLine(shortened(fromHome(savedIn, home)))}`;
    if (again) return `${again} to confirm`;
    return ["↑↓ and Enter, or a key", otherWidth && `Tab ${otherWidth}`, "Esc no"].filter(Boolean).join(" · ");
  }

  #reasonRows(input: Input, width: number): string[] {
    input.focused = this.focused;
    return [
      this.#stage.theme.fg("muted", " Tell the agent why, or what to do instead. Enter sends, Esc goes back."),
      ...input.render(width),
    ];
  }
}
