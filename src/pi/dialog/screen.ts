import type { Component, Container, TUI } from "@earendil-works/pi-tui";

/** Pi's first child is the transcript. The others are the containers beneath it: widgets, the editor and the footer. */
const dockOf = (tui: TUI): Component[] => tui.children.slice(1);

const childrenOf = (component: Component): Component[] => (component as Partial<Container>).children ?? [];

/** The rows that a dialog has, if the transcript keeps one. */
export function rowsFor(dialog: Component, tui: TUI, width: number): number {
  const others = dockOf(tui).filter((container) => !childrenOf(container).includes(dialog));
  return tui.terminal.rows - 1 - others.reduce((sum, container) => sum + container.render(width).length, 0);
}

/** False while a list or another dialog stands in the editor's place. */
export const showsEditor = (tui: TUI): boolean =>
  dockOf(tui)
    .flatMap(childrenOf)
    .some((child) => "getText" in child);
