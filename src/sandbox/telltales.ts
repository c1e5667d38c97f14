import type { Pattern } from "../policy/patterns/pattern.ts";

interface Telltale {
  readonly name: RegExp;
  /** What the whole path holds too. */
  readonly literals: readonly string[];
}

const escaped = (text: string): string => text.replace(/\W/g, (char) => (char < "\x80" ? `\\${char}` : char));

/**
 * Tells the few entries that a rule may treat otherwise than their neighbours, so that the others need no ruling. A
 * pattern can only do that if its last stretch of plain text ends in the entry's own name.
 */
export class Telltales {
  /** A name that fails this test is not one of them, in whatever folder. */
  readonly names: RegExp;
  readonly #all: readonly Telltale[];

  constructor(patterns: readonly Pattern[]) {
    this.#all = [...new Set(patterns)].map(telltaleOf);
    this.names = new RegExp([...new Set(this.#all.map(({ name }) => name.source))].join("|"), "i");
  }

  singleOut(path: string, name: string): boolean {
    const lower = `${path.toLowerCase()}/`;
    return this.#all.some((one) => one.name.test(name) && one.literals.every((literal) => lower.includes(literal)));
  }
}

function telltaleOf({ literals, text, fixedFolder }: Pattern): Telltale {
  // A link may lead elsewhere from the folders that a pattern starts with, and a final blank is optional.
  const free = literals.with(0, (literals[0] ?? "").slice(fixedFolder.length));
  return {
    name: new RegExp(text.includes("?") ? "" : endingOf(literals), "i"),
    literals: free.map((literal) => literal.trim().toLowerCase()),
  };
}

/** What the name holds in which the last plain text ends. Where that text is a lone slash, the text before it tells. */
function endingOf(literals: readonly string[]): string {
  const open = literals.at(-1) === "";
  const [last = "", before = ""] = literals.slice(0, open ? -1 : undefined).reverse();
  if (open && last === "/") return /[^/ ]$/.test(before) ? endingOf([before, ""]) : "";
  const [, start, name = "", end] = /(\/?)([^/]*?)(?: |(\/))?$/.exec(last) ?? [];
  const whole = end || !(open || last.endsWith(" "));
  return name && `${start ? "^" : ""}${escaped(name)}${whole ? "$" : ""}`;
}
