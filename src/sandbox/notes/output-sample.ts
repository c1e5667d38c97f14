/** The words with which programs report what the sandbox may have refused. */
const TROUBLE =
  /read-?only|EROFS|database file|denied|EACCES|not permitted|EPERM|busy|cross-device|EXDEV|unreachable|ENETUNREACH|resol|EAI_AGAIN|ENOTFOUND|refused|no such|ENOENT|sandbox|privileges|regular files|Username|401|ENEEDAUTH/i;

const MAX_TROUBLE_LINES = 200;
const MAX_LINE_LENGTH = 1000;
const MAX_END_LENGTH = 16_000;

/** The parts of a command's output that may show why it failed. It takes little memory however much there is. */
export class OutputSample {
  readonly #trouble = new Set<string>();
  readonly #decoder = new TextDecoder();
  #unfinishedLine = "";
  #end = "";

  /** Returns the same data. */
  add(data: Buffer): Buffer {
    const fresh = this.#decoder.decode(data, { stream: true });
    const text = this.#unfinishedLine + fresh;
    const end = text.lastIndexOf("\n") + 1;
    this.#keepTrouble(text.slice(0, end));
    this.#unfinishedLine = text.slice(end).slice(-MAX_LINE_LENGTH);
    this.#end = (this.#end + fresh).slice(-MAX_END_LENGTH);
    return data;
  }

  /** The lines that report trouble. A pipeline may hide the exit code, so they count even after a success. */
  get troubleLines(): string[] {
    this.#keepTrouble(this.#unfinishedLine);
    return [...this.#trouble];
  }

  get end(): string {
    return this.#end;
  }

  #keepTrouble(text: string): void {
    if (this.#trouble.size >= MAX_TROUBLE_LINES || !TROUBLE.test(text)) return;
    for (const line of text.split("\n"))
      if (this.#trouble.size < MAX_TROUBLE_LINES && TROUBLE.test(line))
        this.#trouble.add(line.slice(0, MAX_LINE_LENGTH));
  }
}
