import type { FileAccess } from "../effects/effect.ts";
import { sanitize } from "../effects/placeholders.ts";
import { joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { Policy } from "../policy/policy.ts";
import { isSpecific, type RuleResult } from "../policy/rule.ts";
import { UNNAMED_FILE } from "../policy/surfaces/files.ts";
import type { Level } from "./backend.ts";
import type { Ground } from "./grounds.ts";

export interface Right {
  readonly access: Level;
  /** The `write` tool could not make it unasked, or it runs later. */
  readonly locked: boolean;
}

const MAX_KEPT = 100_000;

/** What the policy gives a confined command. It holds while the rules, and where their folders lead, stay the same. */
export class Rights {
  readonly #policy: Policy;
  readonly #paths: PathContext;
  readonly #kept = new Map<string, Right>();

  constructor(policy: Policy, paths: PathContext) {
    this.#policy = policy;
    this.#paths = paths;
  }

  /** A folder has the rights of a file in it that no rule names. */
  at(path: string, folder: boolean, ground: Ground): Right {
    const file = folder ? joinPath(path, UNNAMED_FILE) : path;
    const key = `${ground.guarded}${ground.needed}${file}`;
    if (this.#kept.size > MAX_KEPT) this.#kept.clear();
    const right = this.#kept.get(key) ?? this.#rule(sanitize(file), ground);
    this.#kept.set(key, right);
    return right;
  }

  #rule(file: string, ground: Ground): Right {
    const policy = this.#policy;
    const location = this.#paths.at(file, file, file, "file");
    const write: FileAccess = { kind: "file", cause: { text: "" }, access: "write", by: "redirection", location };
    const writing = policy.match(write);
    const locked = writing.some(({ action }) => action !== "allow") || policy.pathMatcher.runsLater(write);
    const reading = policy.match({ ...write, access: "read", by: "program" });
    if (reading.some((result) => hides(result, ground))) return { access: "none", locked };
    return { access: !locked && (!ground.guarded || writing.some(namesOutside)) ? "write" : "read", locked };
  }
}

const hides = ({ action, rule }: RuleResult, { needed }: Ground): boolean =>
  isSpecific(rule) ? action !== "allow" : action === "deny" && !needed;

const namesOutside = ({ surface, rule }: RuleResult): boolean => surface === "external_directory" && isSpecific(rule);
