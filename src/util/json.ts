/** A tool's input. The model wrote it, so nothing about its shape is certain. */
export type Input = Readonly<Record<string, unknown>>;

export const asInput = (value: unknown): Input => (typeof value === "object" && value !== null ? (value as Input) : {});

export function textAt(input: Input, key: string): string | undefined {
  const value = Object.hasOwn(input, key) ? input[key] : undefined;
  return typeof value === "string" ? value : undefined;
}
