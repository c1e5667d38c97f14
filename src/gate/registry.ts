/** Functions that other extensions have registered, by name. */
export class Registry<T> {
  readonly #what: string;
  readonly #reserved: readonly string[];
  readonly #entries = new Map<string, { readonly value: T }>();

  constructor(what: string, reserved: readonly string[] = []) {
    this.#what = what;
    this.#reserved = reserved;
  }

  /** Returns a function that removes this registration, and no later one. */
  register(name: string, value: T): () => void {
    if (this.#entries.has(name) || this.#reserved.includes(name))
      throw new Error(`${this.#what} is already registered for '${name}'.`);
    const entry = { value };
    this.#entries.set(name, entry);
    return () => {
      if (this.#entries.get(name) === entry) this.#entries.delete(name);
    };
  }

  get(name: string): T | undefined {
    return this.#entries.get(name)?.value;
  }
}
