/** An object from outside, such as a tool's input or a parsed file. Nothing about its shape is certain. */
export type JsonObject = Readonly<Record<string, unknown>>;

export const asObject = (value: unknown): JsonObject =>
  typeof value === "object" && value !== null ? (value as JsonObject) : {};

export const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.map(asObject) : []);

/** A key such as `constructor` finds nothing that the object only inherits. */
export const ownValue = <T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  map && Object.hasOwn(map, key) ? map[key] : undefined;

export function stringAt(input: JsonObject, key: string): string | undefined {
  const value = ownValue(input, key);
  return typeof value === "string" ? value : undefined;
}
