import fs from "node:fs";
import { ConfigFile, type ParsedFile } from "../../config/config-file.ts";
import { type ResolvedConfig, resolveExtends } from "../../config/extends.ts";
import { EMPTY_RULE_MAP } from "../../config/rule-map.ts";
import { readSettings, readText, startedWith } from "../../hosts/setup/settings-file.ts";
import { withoutMark } from "../../text/byte-order-mark.ts";
import { MAX_BYTES } from "../../util/watched-file.ts";

/** Config files as an import is going to write them. */
export class Drafts {
  readonly #home: string;
  readonly #files = new Map<string, { readonly before: string; text: string }>();

  constructor(home: string) {
    this.#home = home;
  }

  /** A file that is missing or holds only comments gets `start`. It throws for one that is broken. */
  open(file: string, start: string): void {
    const before = readText(file);
    readSettings(file, before);
    this.#files.set(file, { before, text: startedWith(before, start) });
  }

  exists(file: string): boolean {
    return this.#files.has(file) || fs.existsSync(file);
  }

  /** `before` is empty if the file does not exist. */
  get(file: string): { before: string; after: string } {
    const { before = "", text: after = "" } = this.#files.get(file) ?? {};
    return { before, after };
  }

  /** It throws rather than leave the user with a config that the gate cannot read. */
  set(file: string, text: string): void {
    if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`The rules would make ${file} too large to be read.`);
    this.#files.set(file, { before: this.get(file).before, text });
    this.resolve(file);
  }

  /** A config with all that it extends, but without the rules of some files. It throws if one is broken. */
  resolve(config: string, ...without: string[]): ResolvedConfig {
    const read = (file: string, preset?: string): ParsedFile => {
      const reader = new ConfigFile(file, { origin: "global", home: this.#home, preset });
      const draft = this.#files.get(file);
      const parsed = draft ? reader.parse(withoutMark(draft.text)) : reader.read();
      return without.includes(file) ? { ...parsed, ruleMap: EMPTY_RULE_MAP } : parsed;
    };
    const resolved = resolveExtends(config, read, this.#home);
    if (resolved.broken) throw new Error(resolved.failures.join("\n"));
    return resolved;
  }
}
