/** A parsed value with its line, and its keys in the order of the file. An object would reorder keys such as `"7"`. */
export type ConfigNode =
  | { readonly line: number; readonly entries: readonly Entry[] }
  | { readonly line: number; readonly entries?: undefined; readonly value: unknown };

export interface Entry {
  readonly key: string;
  readonly line: number;
  readonly node: ConfigNode;
}

export interface Problem {
  readonly line: number;
  readonly message: string;
}

/** A problem that leaves the rest of its file in force. */
export interface Mistake extends Problem {
  readonly kind: "unknown-key" | "unknown-class" | "invalid-value" | "repeated";
  readonly fix: string;
}

/** What could be read of a file. With an error, the tree holds whatever the parser recovered. */
export interface Parsed {
  readonly node: ConfigNode | undefined;
  readonly error?: Problem & { readonly blank?: boolean };
}

export function plainValue(node: ConfigNode): unknown {
  return node.entries
    ? Object.fromEntries(node.entries.map((entry) => [entry.key, plainValue(entry.node)]))
    : node.value;
}

/** Returns a function that gives the line number of an offset in the text. */
export function lineFinder(text: string): (offset: number) => number {
  const breaks = [...text.matchAll(/\r\n?|\n/g)].map(({ index }) => index);
  return (offset) => {
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
