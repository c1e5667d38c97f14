/** A match is `path:12: text` and a context line is `path-12- text`. */
const LINE_NUMBER = /([:-])\d+\1(?= |$)/g;
const MAX_NAMED = 10;

/**
 * Removes from the grep tool's output the lines of files that may not be shown. A path can itself look like it has a
 * line number in it, so every reading of a line that names a file counts.
 */
export function screenedOutput(
  output: string,
  isFile: (path: string) => boolean,
  mayShow: (path: string) => boolean,
): string {
  const verdicts = new Map<string, boolean>();
  const withholds = (path: string): boolean => {
    if (!verdicts.has(path)) verdicts.set(path, isFile(path) && !mayShow(path));
    return verdicts.get(path) ?? true;
  };
  const kept = output
    .split("\n")
    .filter((line) => ![...line.matchAll(LINE_NUMBER)].some(({ index }) => withholds(line.slice(0, index))));
  const withheld = [...verdicts].filter(([, verdict]) => verdict).map(([path]) => path);
  if (!withheld.length) return output;
  const named = withheld.slice(0, MAX_NAMED).join(", ") + (withheld.length > MAX_NAMED ? ", …" : "");
  return `${kept.join("\n").trim()}\n\n[pi-permission-system] Lines from files that the rules restrict are left out: ${named}`.trim();
}
