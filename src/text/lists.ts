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

/** A function that works out each answer once. Its keys must be few: texts of the table or the config, and not the agent's. */
export function memoised<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const answers = new Map<Key, Value>();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined) {
      answer = work(key);
      answers.set(key, answer);
    }
    return answer;
  };
}

/** A value that is worked out when it is first wanted. */
export function once<Value>(work: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= work();
    return value;
  };
}
