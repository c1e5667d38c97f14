import type { RecordedCall } from "../../hosts/history.ts";
import { asObject, type JsonObject, objectsIn, stringAt } from "../../util/json.ts";

/** A call of any agent. Only Pi has named agents with rules of their own. */
export interface PastCall extends RecordedCall {
  readonly agent?: string;
}

/** A forked session starts with a copy of its parent. That copy is skipped if the parent is among `replayed`. */
export function piReader(header: JsonObject, replayed: ReadonlySet<string>): (entry: JsonObject) => PastCall[] {
  const project = stringAt(header, "cwd");
  const copiedBefore = (replayed.has(stringAt(header, "parentSession") ?? "") && stringAt(header, "timestamp")) || "";
  let agent: string | undefined;
  return (entry) => {
    const name = entry.customType === "active_agent" ? asObject(entry.data).name : undefined;
    if (name === null) agent = undefined;
    else if (typeof name === "string" && name.trim()) agent = name.trim();
    if ((stringAt(entry, "timestamp") ?? copiedBefore) < copiedBefore) return [];
    return callsIn(asObject(entry.message)).flatMap(({ name: tool, arguments: input }) =>
      typeof tool === "string" ? { tool, input: asObject(input), project, agent } : [],
    );
  };
}

/** The calls that the model made, and the nested calls that a tool's script made. */
function callsIn({ role, content, nestedCalls }: JsonObject): JsonObject[] {
  const made = role === "assistant" ? objectsIn(content).filter(({ type }) => type === "toolCall") : [];
  // Pi leaves out the arguments of a nested call if they are large.
  const nested = objectsIn(asObject(nestedCalls).calls).filter((call) => call.arguments);
  return [...made, ...nested];
}
