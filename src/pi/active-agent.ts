import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { asObject } from "../util/json.ts";

/** Follows which agent is at work, by the conventions of the subagent extensions. */
export class ActiveAgent {
  #tagged: string | undefined;
  #last: string | undefined;
  /** The newest entry that has been looked at, and what the entries up to it say. */
  #seen: { readonly id: string | null; readonly name: string | null | undefined } = { id: null, name: undefined };

  notePrompt(systemPrompt: string): void {
    this.#tagged = /<active_agent\s+name=["']([^"']+)["']/i.exec(systemPrompt)?.[1]?.trim() || undefined;
  }

  name({ sessionManager }: ExtensionContext): string | undefined {
    const named = this.#namedByEntries(sessionManager);
    this.#last = named ?? this.#tagged ?? (named === null ? undefined : this.#last);
    return this.#last;
  }

  /** Walks back from the newest entry, but not past what it has already seen, so a long session costs no more. */
  #namedByEntries(entries: ExtensionContext["sessionManager"]): string | null | undefined {
    const leaf = entries.getLeafId();
    let name: string | null | undefined;
    for (let id = leaf; id && name === undefined; id = entries.getEntry(id)?.parentId ?? null) {
      if (id === this.#seen.id) {
        name = this.#seen.name;
        break;
      }
      const entry = entries.getEntry(id);
      const written =
        entry?.type === "custom" && entry.customType === "active_agent" ? asObject(entry.data).name : undefined;
      name = written === null ? null : (typeof written === "string" && written.trim()) || undefined;
    }
    this.#seen = { id: leaf, name };
    return name;
  }
}
