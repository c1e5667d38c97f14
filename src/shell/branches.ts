import type { SyntaxNode } from "unbash";

/**
 * Any branch counts, even one that no round of a loop takes. But a branch that some round takes is judged for those
 * rounds alone, so that `[[ $f == *.md ]] && cat "$f"` reads no other file.
 */
export class Branches {
  readonly #taken = new Set<SyntaxNode>();
  readonly #passed = new Map<SyntaxNode, () => void>();

  take(node: SyntaxNode): void {
    this.#taken.add(node);
  }

  pass(node: SyntaxNode, judge: () => void): void {
    if (!this.#passed.has(node)) this.#passed.set(node, judge);
  }

  judgeUntaken(): void {
    for (const [node, judge] of this.#passed) if (!this.#taken.has(node)) judge();
  }
}
