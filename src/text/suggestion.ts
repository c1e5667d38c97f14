/** A sentence that names the closest of the known words, if one is close. */
export function didYouMean(word: string, known: readonly string[]): string {
  const meant = closest(word, known);
  return meant ? ` Did you mean '${meant}'?` : "";
}

/** Advises writing the closest of the known words, or returns `otherwise` if none is close. */
export function suggestFix(word: string, known: readonly string[], otherwise: string): string {
  const meant = closest(word, known);
  return meant ? `Write "${meant}".` : otherwise;
}

function closest(word: string, known: readonly string[]): string | undefined {
  const distances = known.map((candidate) => editDistance(word.toLowerCase().slice(0, 64), candidate.toLowerCase()));
  const least = Math.min(...distances);
  return least <= Math.max(2, word.length / 3)
    ? known[distances.indexOf(least)]
    : known.find((candidate) => word.length > 5 && candidate.endsWith(word.slice(1)));
}

export function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const [line, char] of [...from].entries()) {
    const next = [line + 1];
    for (const [column, other] of [...to].entries()) {
      const substitution = (row[column] ?? 0) + Number(char !== other);
      next.push(Math.min((next[column] ?? 0) + 1, (row[column + 1] ?? 0) + 1, substitution));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
