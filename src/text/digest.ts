import { createHash } from "node:crypto";

/** Stored approvals hold these, so a change here needs a new version of their formats. */
export const digestOf = (text: string): string => createHash("sha256").update(text).digest("base64");
