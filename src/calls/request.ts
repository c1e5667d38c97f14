import type { ToolCall } from "./tool-call.ts";

/** What the gate is asked to let through: a tool call, or a skill that the user typed. */
export type Request = { readonly id: string; readonly agent: string | undefined } & (
  | { readonly call: ToolCall; readonly skill?: undefined }
  | { readonly skill: string; readonly call?: undefined }
);

export const typedSkill = (line: string): string | undefined => /^\/skill:(\S+)/.exec(line.trim())?.[1];
