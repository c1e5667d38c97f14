import fs from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

/** One file of `dist/` that holds a front end whole. Compiling it takes longer than a check, so V8's work is kept. */
export class Bundle {
  readonly #file: string;
  readonly #cache: string;
  readonly #source: string;
  readonly #script: Script;
  readonly #cached: boolean;
  readonly #parts: Bundle[] = [];

  constructor(file: string) {
    this.#file = file;
    this.#cache = `${file}.${process.versions.bun ?? process.versions.v8}-${process.arch}.cache`;
    const cachedData = fs.existsSync(this.#cache) ? fs.readFileSync(this.#cache) : undefined;
    this.#source = fs.readFileSync(file, "latin1");
    this.#script = new Script(this.#source, { filename: file, cachedData });
    this.#cached = cachedData !== undefined && !this.#script.cachedDataRejected;
  }

  /** Returns its exports. `supplied` are the modules that only the host has. */
  run<Exports>(supplied: Readonly<Record<string, unknown>> = {}): Exports {
    const module = { exports: {} };
    this.#script.runInThisContext()(
      module,
      (name: string) => supplied[name] ?? this.#require(name),
      path.dirname(this.#file),
    );
    return module.exports as Exports;
  }

  #require(name: string): unknown {
    if (!name.endsWith(".bundle")) return process.getBuiltinModule(name);
    const part = new Bundle(path.join(path.dirname(this.#file), name));
    this.#parts.push(part);
    return part.run();
  }

  /** Keeps all that has been compiled so far for the next start. It goes beside the code, and so is as well guarded. */
  keepCompiled(): void {
    for (const part of this.#parts) part.keepCompiled();
    if (this.#cached) return;
    const draft = `${this.#cache}.${process.pid}.cache`;
    try {
      fs.accessSync(path.dirname(draft), fs.constants.W_OK);
      // V8 would take it for any bundle of the same length, and an upgrade may have come meanwhile.
      if (fs.readFileSync(this.#file, "latin1") !== this.#source) return;
      fs.writeFileSync(draft, this.#script.createCachedData(), { flush: true });
      fs.renameSync(draft, this.#cache);
    } catch {
      // A package that cannot be written to starts more slowly.
      if (fs.existsSync(draft)) fs.rmSync(draft);
    }
  }
}
