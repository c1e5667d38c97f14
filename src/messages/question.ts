import * as v from "valibot";
import { RULE_GRANT } from "../approvals/grant.ts";

const text = v.string();

/** One part of a call that asks: what it is, why that matters, and the rule that asks, with its file and line. */
const PART = v.object({ what: text, why: text, rule: text });

/** The whole call, for the person to read. */
const SUBJECT = v.variant("kind", [
  v.object({ kind: v.literal("command"), text, marks: v.array(v.object({ start: v.number(), end: v.number() })) }),
  v.object({ kind: v.literal("changes"), heading: text, changes: v.array(v.object({ before: text, after: text })) }),
  v.object({ kind: v.literal("lines"), lines: v.array(text) }),
]);

/** A way to remember a yes. The dialog derives its label from the grants, so a subagent cannot mislabel it. */
const OFFER = v.object({
  /** How long it lasts. */
  span: v.picklist(["session", "always"]),
  width: v.picklist(["usual", "exact", "both-directions"]),
  /** It is the wider "always", which comes last. A release without it takes it for one more usual offer. */
  wider: v.optional(v.boolean()),
  approval: v.pipe(v.array(RULE_GRANT), v.readonly()),
});

export const SOURCE = v.picklist(["tool_call", "skill_input", "skill_read"]);

/** `PromptRequestFacts` without the requester, which a subagent cannot state for itself. */
const FACTS = v.object({
  surface: text,
  value: text,
  toolName: v.nullable(text),
  invokedToolName: v.nullable(text),
  matchedPattern: v.nullable(text),
  matchedSpelling: v.nullable(text),
  commandContext: v.nullable(v.picklist(["command_substitution", "process_substitution", "subshell"])),
  executedUnit: v.nullable(text),
  decidingPath: v.nullable(
    v.object({
      path: text,
      effect: v.picklist(["read", "write", "unproven"]),
      effectSource: v.picklist(["syntax", "core", "declared-global", "declared-project", "unproven"]),
    }),
  ),
});

export const PAYLOAD = v.object({
  kind: v.picklist([
    "bash",
    "mcp",
    "tool",
    "path",
    "external_directory",
    "bash_external_directory",
    "skill",
    "skill_read",
  ]),
  request: FACTS,
  evidence: v.array(v.object({ label: text, text, detail: v.nullable(text) })),
});

/**
 * What a person is asked. None of its text is safe to show as it is. Subagents send it to their parent, which may run
 * another release, so the names of its fields must not change.
 */
export const QUESTION = v.object({
  title: text,
  subject: SUBJECT,
  /** Why it runs outside the sandbox. It completes "because …". */
  outside: v.optional(text),
  /** It would not have asked with the sandbox on, so the prompt may offer that. */
  suggestsSandbox: v.optional(v.boolean()),
  /** Where the call runs. */
  cwd: text,
  /** Riskiest first. */
  parts: v.array(PART),
  /** How many other commands of the line are allowed. */
  allowed: v.number(),
  risky: v.boolean(),
  offers: v.array(OFFER),
  /** The fixed sentences that other programs read. */
  message: text,
  requestId: text,
  source: SOURCE,
  surface: text,
  value: text,
  /** The first part that asks. A subagent of an earlier release does not send it. */
  request: v.optional(FACTS),
  agent: v.optional(text),
  /** The session of the subagent that asks. */
  subagent: v.optional(text),
});

/** What became of a question. `why` completes "The prompt …". */
export const REPLY = v.variant("kind", [
  v.object({ kind: v.picklist(["once", "session", "always"]) }),
  v.object({ kind: v.literal("no"), reason: v.optional(text), stop: v.optional(v.boolean()) }),
  v.object({ kind: v.literal("none"), why: text, cause: v.optional(v.picklist(["timedOut", "failed"])) }),
]);

export type Part = v.InferOutput<typeof PART>;
export type Subject = v.InferOutput<typeof SUBJECT>;
export type Offer = v.InferOutput<typeof OFFER>;
export type Facts = v.InferOutput<typeof FACTS>;
export type Payload = v.InferOutput<typeof PAYLOAD>;
export type Question = v.InferOutput<typeof QUESTION>;
export type Reply = v.InferOutput<typeof REPLY>;

/** What the person chose in the dialog. It becomes a `Reply` once the offer has been remembered. */
export type Answer =
  | { readonly kind: "once"; readonly switchOnSandbox?: boolean }
  | { readonly kind: "remember"; readonly offer: Offer }
  | Extract<Reply, { kind: "no" }>;
