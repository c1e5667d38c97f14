import type { ToolCall } from "./tool-call.ts";

/** A connection that a confined command is making. `address` is set once the host's name has been resolved. */
export interface Connection {
  readonly host: string;
  readonly port: number;
  readonly address?: string;
}

/** What the gate is asked to let through: a tool call or its `connections`, or a skill that the user typed. */
export type Request = {
  readonly id: string;
  readonly agent: string | undefined;
  /** The id of the session, if its asks go to a parent. */
  readonly subagent?: string;
} & (
  | { readonly call: ToolCall; readonly connections?: readonly Connection[]; readonly skill?: undefined }
  | { readonly skill: string; readonly call?: undefined }
);

export const typedSkill = (line: string): string | undefined => /^\/skill:(\S+)/.exec(line.trim())?.[1];
