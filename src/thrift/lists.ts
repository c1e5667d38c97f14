/** `flatMap` for the paths that every call takes. V8's own is several times as slow. */
export function gather<T, U>(items: readonly T[], each: (item: T, index: number) => readonly U[]): U[] {
  const all: U[] = [];
  for (let index = 0; index < items.length; index++) {
    const some = each(items[index] as T, index);
    for (let at = 0; at < some.length; at++) all.push(some[at] as U);
  }
  return all;
}

/** Each item once. It is for a few items, where a set costs more than it saves. */
export const distinct = <T>(items: readonly T[]): T[] => items.filter((item, index) => items.indexOf(item) === index);

export const sameList = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
