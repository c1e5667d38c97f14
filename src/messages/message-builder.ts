import type { Effect } from "../effects/effect.ts";
import type { Caller, Evaluation } from "../engine/context.ts";
import type { Reason } from "../engine/decide.ts";
import type { RuleResult } from "../policy/rule.ts";
import { clipped, displayable } from "../text/display.ts";
import { classOf, explained } from "./explanations.ts";
import { decidingGroups, type Request } from "./reasons.ts";

const PREFIX = "[pi-permission-system] ";
const NO_DETOUR = "Do not try another spelling or another tool for it.";
const NEVER = "No rule, mode or approval allows this.";
const MAX_LISTED = 12;
const MAX_QUOTED = 1000;

const NESTING = {
  command_substitution: "command substitution",
  process_substitution: "process substitution",
  subshell: "subshell",
};

/** The sentences about one judged call. Other programs read them, so their fixed parts must not change. */
export class MessageBuilder {
  readonly #request: Request;
  readonly #evaluation: Evaluation;
  readonly #groups: [Reason, ...Reason[]][];

  constructor(request: Request, evaluation: Evaluation) {
    this.#request = request;
    this.#evaluation = evaluation;
    this.#groups = decidingGroups(evaluation);
  }

  /** A sentence for each surface that asks. The call's own comes first. */
  question(preview: () => string): string {
    const own = this.#groups.filter(([{ result }]) => !/^(?:path|external_directory)$/.test(result.surface));
    const groups = [...own, ...this.#groups.filter((group) => !own.includes(group))];
    return displayable(groups.flatMap((group) => this.#questions(group, preview)).join("\n"));
  }

  denied(): string {
    const result = this.#deciding;
    const { effect, rule } = result;
    if (effect.kind === "over-limit")
      return refusal(`The call is denied, because it is past the limit of ${effect.limit}.`);
    if (rule.guard) {
      return refusal(
        `${this.#who} is not permitted to ${this.#deed(result).join(" ")}, because it ${rule.reason}.`,
        NEVER,
        NO_DETOUR,
      );
    }
    const own = effect.kind === "skill" ? "" : matched(result);
    const reason = rule.reason ? `Reason: ${sentence(rule.reason)}` : classOf(result);
    return refusal(`${this.#who} is not permitted to ${this.#deed(result).join(" ")}${own}.`, reason, adviceOn(effect));
  }

  /** `rules` are those that would allow the call. */
  unanswerable(rules: string, lack = "no interactive UI is available"): string {
    const result = this.#deciding;
    const [verb, object] = this.#deed(result);
    const doing = { run: "Running", access: "Accessing", use: "Using" }[verb];
    return refusal(
      `${doing} ${object} requires approval, but ${lack}.`,
      explained(result),
      rules,
      adviceOn(result.effect),
    );
  }

  refusedBy(who: string, reason: string | undefined): string {
    const [verb, object] = this.#deed(this.#deciding);
    return refusal(
      `${who} denied ${verb === "access" ? "access to " : ""}${object}.`,
      // The reason may well name another tool.
      reason ? `Reason: ${sentence(reason)} Do not try another spelling of it.` : NO_DETOUR,
    );
  }

  unanswered(why: string): string {
    return refusal(`The prompt for ${this.#deed(this.#deciding)[1]} ${why}, so the call is denied.`);
  }

  get #who(): string {
    return this.#request.agent ? `Agent '${this.#request.agent}'` : "Current agent";
  }

  get #deciding(): RuleResult {
    const [group] = this.#groups;
    if (!group) throw new Error("a verdict has no reason");
    return group[0].result;
  }

  #deed(result: RuleResult): ["run" | "access" | "use", string] {
    const { effect, surface } = result;
    const value = clipped(result.value, MAX_QUOTED);
    if (effect.kind === "skill") return ["access", `skill '${value}'`];
    if (effect.kind === "mcp") return ["use", `MCP target '${value}'`];
    if (effect.kind === "tool") return ["use", `tool '${value}'`];
    if (effect.kind !== "file" || surface === "bash") return ["run", `bash command '${value}'`];
    const via =
      this.#evaluation.command === undefined
        ? `tool '${this.#request.call?.name}'`
        : `bash command '${clipped(effect.cause.span ? effect.cause.text : this.#evaluation.command, MAX_QUOTED)}'`;
    const outside =
      surface === "external_directory" ? ` outside working directory '${this.#evaluation.paths.cwd}'` : "";
    return ["access", `path ${pathOf(effect)}${outside} via ${via}`];
  }

  #questions(group: readonly [Reason, ...Reason[]], preview: () => string): string[] {
    const first = group[0].result;
    const distinct = new Map(group.map(({ result }) => [result.value, result]));
    distinct.delete(first.value);
    const others = [...distinct.values()];
    const outside = first.surface === "external_directory";
    const asked = outside ? this.#askedOutside([first, ...others]) : this.#asked(first, preview);
    const rest = outside ? [] : others;
    const also = rest
      .slice(0, MAX_LISTED)
      .map((result) => `Also: '${result.value}'${matched(result)}. ${explained(result)}`.trim());
    const more = rest.length > MAX_LISTED ? `And ${rest.length - MAX_LISTED} more.` : "";
    return [`${this.#who} requested ${asked}`, explained(first), ...also, more].filter(Boolean);
  }

  get #caller(): string {
    const { command } = this.#evaluation;
    return command === undefined ? `tool '${this.#request.call?.name}'` : `bash command '${command.trim()}'`;
  }

  #asked(result: RuleResult, preview: () => string): string {
    const { effect, surface, value } = result;
    const line = this.#evaluation.command?.trim();
    if (surface === "bash") {
      const whole = line && line !== value ? ` (full command: '${line}')` : "";
      return `bash command '${value}'${matched(result)}${whole}. Allow this command?`;
    }
    if (effect.kind === "skill" && effect.file)
      return `access to skill '${value}' via '${effect.file}'. Allow this read?`;
    if (effect.kind === "skill") return `skill '${value}'. Allow loading this skill?`;
    if (surface === "path" || line !== undefined) {
      const purpose = surface === "path" ? "for" : `to ${surface}`;
      return `${this.#caller} ${purpose} path ${pathOf(effect)}${matched(result)}. Allow this path access?`;
    }
    const subject = effect.kind === "mcp" ? `MCP target '${value}'` : this.#caller;
    return `${`${subject}${matched(result)} ${preview()}`.trim()}. Allow this call?`;
  }

  #askedOutside(results: readonly RuleResult[]): string {
    const listed = `${results.length > 1 ? "paths" : "path"} ${results.map(({ effect }) => pathOf(effect)).join(", ")}`;
    return `${this.#caller} for ${listed} outside working directory '${this.#evaluation.paths.cwd}'. Allow this external directory access?`;
  }
}

export const refusal = (...sentences: readonly (string | undefined)[]): string =>
  displayable(PREFIX + sentences.filter(Boolean).join(" "));

/** A refusal for the user to read, who needs no advice that is meant for the model. */
export const withoutAdvice = (message: string): string =>
  message.replace(/ Do not try another spelling[^.]{0,50}\.$/, "");

export const skillDenied = (skill: string, { agent }: Caller): string =>
  `Skill '${skill}' is not permitted ${agent ? `for agent '${agent}'` : "by the current skill policy"}.`;

export const unregistered = (name: string, tools: readonly string[]): string =>
  displayable(
    `Tool '${name}' is not registered. If it is an MCP tool, call it through 'mcp'. Registered tools: ${tools.slice(0, 10).join(", ")}.`,
  );

const adviceOn = (effect: Effect): string =>
  effect.kind === "file" && effect.exclusionHint
    ? `The command would reach that file. To leave it out, ${effect.exclusionHint}.`
    : NO_DETOUR;

const sentence = (text: string): string => (/[.!?]$/.test(text.trim()) ? text.trim() : `${text.trim()}.`);

function pathOf(effect: Effect): string {
  if (effect.kind !== "file") return "'…'";
  const { given, linked, real } = effect.location;
  return `'${clipped(given, MAX_QUOTED)}'${linked ? ` (resolves to '${real}')` : ""}`;
}

function matched({ rule, effect: { cause, kind }, uncertainty: doubtful }: RuleResult): string {
  const pattern = rule.pattern && `${doubtful === "unknown" ? "might match" : "matched"} '${rule.pattern.text}'`;
  const parts = [pattern, kind !== "file" && cause.nesting && `inside ${NESTING[cause.nesting]}`].filter(Boolean);
  return parts.length ? ` (${parts.join(", ")})` : "";
}
