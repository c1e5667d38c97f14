/** Stored approvals hold these, so a change here needs a new version of their formats. */
export function digestOf(text: string): string {
  // The module is slow to load, and most checks never need it.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("base64");
}

/** A short name for a file or a folder that stands for a text. */
export const fileNameFor = (text: string): string => digestOf(text).replace(/\W/g, "").slice(0, 16);
