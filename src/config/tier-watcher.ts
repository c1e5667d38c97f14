import fs from "node:fs";
import type { Origin } from "../policy/rule.ts";
import { ConfigFile, type ParsedFile } from "./config-file.ts";
import { type Extended, ExtendsResolver, type Reader } from "./extends.ts";
import type { Locations } from "./locations.ts";
import type { TrustedFiles } from "./trust.ts";

/** What a scope's files say at one moment. */
export interface TierSnapshot {
  readonly path: string;
  readonly now: Extended;
  /** What may loosen. It differs from `now` where the project is not trusted, or has changed. */
  readonly trusted: Extended;
}

/** Keeps one scope's file in view, with the files that it extends. */
export class TierWatcher {
  readonly #path: string;
  readonly #origin: Origin;
  readonly #cwd: string;
  readonly #home: string;
  readonly #configHome: string;
  readonly #snapshot: TrustedFiles | undefined;
  readonly #files = new Map<string, ConfigFile>();
  #view: TierSnapshot | undefined;
  #asTrusted: Extended | undefined;

  /** With a `snapshot`, only what it holds may loosen. */
  constructor(path: string, origin: Origin, { cwd, home, configHome }: Locations, snapshot?: TrustedFiles) {
    this.#path = path;
    this.#origin = origin;
    this.#cwd = cwd;
    this.#home = home;
    this.#configHome = configHome;
    this.#snapshot = snapshot;
  }

  /** The same object for as long as the files are the same. */
  view(): TierSnapshot {
    const read: Reader = (file, preset) => this.#file(file, preset).read();
    const last = this.#view;
    if (last && this.#isCurrent(last)) return last;
    const now = this.#extended(read);
    const snapshot = this.#snapshot;
    const trustedUnchanged =
      !snapshot || (!now.broken && [...now.readings].every(([file, { content }]) => snapshot.get(file) === content));
    this.#view = { path: this.#path, now, trusted: trustedUnchanged ? now : this.#trusted(snapshot) };
    return this.#view;
  }

  #isCurrent({ now }: TierSnapshot): boolean {
    for (const [file, reading] of now.readings) if (this.#file(file).read() !== reading) return false;
    return true;
  }

  #trusted(snapshot: TrustedFiles): Extended {
    const asItWas = (file: string, preset?: string): ParsedFile =>
      new ConfigFile(file, this.#origin, this.#home, { preset }).interpret(snapshot.get(file));
    this.#asTrusted ??= this.#extended(asItWas);
    return this.#asTrusted.broken ? this.#extended((file) => this.#file(file).interpret(undefined)) : this.#asTrusted;
  }

  #extended(read: Reader): Extended {
    return new ExtendsResolver(read, this.#configHome).of(this.#path, read(this.#path));
  }

  #file(path: string, preset?: string): ConfigFile {
    // To lose the working folder is not to take its config back.
    const required = (): boolean => path !== this.#path || (this.#snapshot !== undefined && !fs.existsSync(this.#cwd));
    const file = this.#files.get(path) ?? new ConfigFile(path, this.#origin, this.#home, { preset, required });
    this.#files.set(path, file);
    return file;
  }
}
