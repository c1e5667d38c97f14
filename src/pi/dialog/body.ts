import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Row, Tone } from "./content.ts";

const STYLES = {
  plain: { fg: "text" },
  open: { fg: "warning", bold: true },
  faint: { fg: "muted" },
  added: { fg: "toolDiffAdded" },
  removed: { fg: "toolDiffRemoved" },
} as const satisfies Record<Tone, Parameters<Theme["style"]>[1]>;

/** The part of the dialog that scrolls. */
export class Body {
  readonly #theme: Theme;
  #rows: readonly Row[] = [];
  #wrapped: { readonly width: number; readonly lines: readonly string[] } | undefined;
  #top = 0;
  #height = 1;

  constructor(theme: Theme) {
    this.#theme = theme;
  }

  show(rows: readonly Row[]): void {
    this.#rows = rows;
    this.invalidate();
  }

  /** Which lines are in view, if not all. */
  get position(): string | undefined {
    const total = this.#wrapped?.lines.length ?? 0;
    return total > this.#height ? `lines ${this.#top + 1}–${this.#top + this.#height} of ${total}` : undefined;
  }

  scroll(lines: number): void {
    this.#top = Math.max(0, Math.min(this.#top + lines, (this.#wrapped?.lines.length ?? 0) - this.#height));
  }

  page(step: 1 | -1): void {
    this.scroll(step * this.#height);
  }

  invalidate(): void {
    this.#wrapped = undefined;
  }

  render(width: number, height: number): string[] {
    if (this.#wrapped?.width !== width)
      this.#wrapped = { width, lines: this.#rows.flatMap((row) => this.#wrap(row, width)) };
    this.#height = height;
    this.scroll(0);
    return this.#wrapped.lines.slice(this.#top, this.#top + height);
  }

  #wrap({ lead, pieces }: Row, width: number): string[] {
    const paint = (text: string, tone: Tone): string => text && this.#theme.style(text, STYLES[tone]);
    const first = paint(lead, /^[$│]/.test(lead) ? "faint" : (pieces[0]?.tone ?? "plain"));
    const indent = " ".repeat(visibleWidth(lead));
    const text = pieces.map((piece) => paint(piece.text, piece.tone)).join("");
    return wrapTextWithAnsi(text, Math.max(2, width - indent.length)).map(
      (line, index) => (index ? indent : first) + line,
    );
  }
}
