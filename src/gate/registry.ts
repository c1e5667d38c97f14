/** Functions that other extensions have registered, by name. */
export class Registry<T> {
  readonly #what: string;
  readonly #reserved: readonly string[];
  readonly #entries = new Map<string, { readonly value: T; mayRepeat?: boolean }>();

  constructor(what: string, reserved: readonly string[] = []) {
    this.#what = what;
    this.#reserved = reserved;
  }

  /** Returns a function that removes this registration, and no later one. */
  register(name: string, value: T): () => void {
    const taken = this.#entries.get(name);
    // Each run of a listener makes new functions, so they are compared by their code.
    const isRepeat = taken?.mayRepeat && String(taken.value) === String(value);
    if ((taken && !isRepeat) || this.#reserved.includes(name))
      throw new Error(`${this.#what} is already registered for '${name}'.`);
    const entry = taken ?? { value };
    entry.mayRepeat = false;
    this.#entries.set(name, entry);
    return () => {
      if (this.#entries.get(name) === entry) this.#entries.delete(name);
    };
  }

  /** Lets each registration be made once more, which changes nothing. */
  allowRepeats(): void {
    for (const entry of this.#entries.values()) entry.mayRepeat = true;
  }

  get(name: string): T | undefined {
    return this.#entries.get(name)?.value;
  }
}
