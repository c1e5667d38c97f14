const FREE = -1;

/** The first and the last character that a pattern demands. They turn most texts away before any search. */
export class Edges {
  readonly #first: number;
  readonly #last: number;

  /** The pattern's plain stretches. An empty one at either end stands for a wildcard there. */
  constructor(literals: readonly string[]) {
    const [start, end] = [literals[0], literals.at(-1)];
    this.#first = start ? start.charCodeAt(0) : FREE;
    this.#last = end ? end.charCodeAt(end.length - 1) : FREE;
  }

  admit(text: string): boolean {
    return (
      (this.#first === FREE || this.#first === text.charCodeAt(0)) &&
      (this.#last === FREE || this.#last === text.charCodeAt(text.length - 1))
    );
  }
}
