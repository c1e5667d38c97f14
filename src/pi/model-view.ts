import type {
  BeforeAgentStartEvent,
  ContextWithSystemEvent,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import type { EvaluationContext } from "../engine/context.ts";
import { isSkillDenied, isToolDenied } from "../gate/queries.ts";
import { asObject } from "../util/json.ts";

/** Pi keeps a tool switched off across reload and resume, so the session records which ones to switch back on. */
const ENTRY = "pi-permission-system:hidden-tools";
const ENTRY_VERSION = 1;

export type Messages = ContextWithSystemEvent["messages"];

interface Denied {
  /** The config and the names of the tools and skills for which the sets below were worked out. */
  readonly config: unknown;
  readonly names: string;
  readonly tools: ReadonlySet<string>;
  readonly skills: ReadonlySet<string>;
}

/** Hides denied tools and skills from the model, in one session. */
export class ModelView {
  readonly #pi: ExtensionAPI;
  #denied: Denied | undefined;
  #hidden: readonly string[];

  constructor(pi: ExtensionAPI, { sessionManager }: ExtensionContext) {
    this.#pi = pi;
    const entry = sessionManager.getEntries().findLast((one) => one.type === "custom" && one.customType === ENTRY);
    const { tools } = asObject(entry?.type === "custom" && entry.data);
    this.#hidden = Array.isArray(tools) ? tools.filter((tool) => typeof tool === "string") : [];
  }

  /** The same rules always give the same system prompt, so the provider's prompt cache stays valid. */
  apply(context: EvaluationContext, options: BeforeAgentStartEvent["systemPromptOptions"]): void {
    const { tools, skills } = this.#findDenied(
      context,
      options.skills.map(({ name }) => name),
    );
    const untouched = options.selectedTools.join() === this.#pi.getActiveTools().join();
    const returning = this.#switchTools(tools);
    // An edit of this list overrides the live one, and would lose the tools of MCP servers that are still connecting.
    if (!untouched)
      options.selectedTools = [...new Set([...options.selectedTools, ...returning])].filter((name) => !tools.has(name));
    for (const name of tools) {
      delete options.toolSnippets[name];
      delete options.toolGuidelines[name];
    }
    options.skills = options.skills.filter(({ name }) => !skills.has(name));
    // Other extensions, and parents of subagents, pass on prompts as finished text.
    for (const key of ["forceSystemPrompt", "customPrompt", "appendSystemPrompt"] as const) {
      const text = options[key];
      if (text)
        options[key] = withoutTools(
          withoutSkills(text, (name) => isSkillDenied(context, name)),
          tools,
        );
    }
  }

  hides(tool: string): boolean {
    return this.#hidden.includes(tool) && !this.#pi.getActiveTools().includes(tool);
  }

  /** MCP servers declare their tools after the run has been prepared, so those are taken out of the request itself. */
  filterRequest(context: EvaluationContext, messages: Messages): { messages: Messages } | undefined {
    const { tools } = this.#findDenied(context, context.specialFiles.skillNames);
    const late = this.#pi.getActiveTools().filter((name) => tools.has(name));
    if (!late.length) return undefined;
    const kept = ({ name }: { name: string }): boolean => !late.includes(name);
    const filterMessage = (message: Messages[number]): Messages[number] =>
      message.role === "system"
        ? { ...message, toolsAdded: message.toolsAdded?.filter(kept), toolsRemoved: message.toolsRemoved?.filter(kept) }
        : message;
    return { messages: messages.map(filterMessage) };
  }

  #findDenied(context: EvaluationContext, skills: readonly string[]): Denied {
    const tools = this.#pi.getAllTools().map(({ name }) => name);
    const names = JSON.stringify([tools, skills]);
    if (this.#denied?.config !== context.config || this.#denied.names !== names) {
      this.#denied = {
        config: context.config,
        names,
        tools: new Set(tools.filter((name) => isToolDenied(context, name))),
        skills: new Set(skills.filter((name) => isSkillDenied(context, name))),
      };
    }
    return this.#denied;
  }

  /** Turns denied tools off, and turns those that are no longer denied back on. Returns the latter. */
  #switchTools(denied: ReadonlySet<string>): string[] {
    const active = this.#pi.getActiveTools();
    const leaving = active.filter((name) => denied.has(name));
    const registered = new Set(this.#pi.getAllTools().map(({ name }) => name));
    const returning = this.#hidden.filter((name) => registered.has(name) && !denied.has(name));
    if (!leaving.length && !returning.length) return [];
    this.#pi.setActiveTools([...new Set([...active.filter((name) => !denied.has(name)), ...returning])]);
    this.#hidden = [...new Set([...this.#hidden.filter((name) => !returning.includes(name)), ...leaving])];
    this.#pi.appendEntry(ENTRY, { version: ENTRY_VERSION, tools: this.#hidden });
    return returning;
  }
}

/** Removes denied skills from the `<available_skills>` blocks of a finished prompt, and blocks that are then empty. */
function withoutSkills(prompt: string, isDenied: (name: string) => boolean): string {
  return prompt.replace(/<available_skills>.*?<\/available_skills>/gs, (block) => {
    const kept = block.replace(/[ \t]*<skill>.*?<\/skill>\n?/gs, (entry) =>
      isDenied(/<name>([^<]*)</.exec(entry)?.[1]?.trim() ?? "") ? "" : entry,
    );
    return kept === block || kept.includes("<skill>") ? kept : "";
  });
}

/** Removes denied tools from the tool list of a finished prompt. */
function withoutTools(prompt: string, denied: ReadonlySet<string>): string {
  return prompt.replace(/^(?:<tools>|Available tools:)\n(?:- .*\n?)+/gm, (list) =>
    list.replace(/^- ([^:\s]+):.*\n?/gm, (line, name: string) => (denied.has(name) ? "" : line)),
  );
}
