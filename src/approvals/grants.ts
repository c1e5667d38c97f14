import { createHash } from "node:crypto";
import type { Danger } from "../effects/dangers.ts";
import type { FileAccess, McpUse, Run } from "../effects/effect.ts";
import { isKnownButNumbers, mayBeOption } from "../effects/holes.ts";
import type { Place } from "../paths/place.ts";
import { type Ruling, surfaceOf } from "../policy/rule.ts";

/** One thing that a person has approved. It holds values, never patterns: a `*` in a name is text. */
export type Grant =
  | { readonly kind: "class"; readonly danger: Danger }
  | { readonly kind: "prefix"; readonly words: readonly string[]; readonly readOnly: boolean }
  | { readonly kind: "command"; readonly words: readonly string[]; readonly environment: readonly string[] }
  /** One part of one call, where only the call's whole text tells what the part does. */
  | { readonly kind: "text"; readonly call: string; readonly part: string }
  | { readonly kind: "folder" | "file"; readonly surface: string; readonly path: string }
  | { readonly kind: "server" | "name"; readonly surface: string; readonly name: string };

/** `usual` is as wide as is safe, and `exact` covers nothing but a repeat. */
export type Width = "usual" | "exact";

/** Works out, for one call, what approving a ruling grants and which grants cover it. */
export class Grants {
  readonly #call: string;
  readonly #place: Place;
  #digest: string | undefined;

  constructor(call: string, place: Place) {
    this.#call = call;
    this.#place = place;
  }

  for(ruling: Ruling, width: Width): Grant[] {
    const { effect, surface, value } = ruling;
    if (effect.kind === "unknown" && effect.danger && width === "usual" && ruling.rule.action !== "deny") {
      return [{ kind: "class", danger: effect.danger }];
    }
    if (ruling.doubt) return [this.text(value)];
    switch (effect.kind) {
      case "run":
        return this.forRun(effect, width);
      case "file":
        return [this.#forFile(ruling, effect, width)];
      case "mcp":
        return [forMcp(effect, width)];
      case "skill":
        return [{ kind: "name", surface, name: effect.name }];
      case "tool":
        return [effect.script === undefined ? toolGrant(effect.name) : this.text(value)];
      default:
        return [this.text(value)];
    }
  }

  forRun(run: Run, width: Width): Grant[] {
    const { words, environment, prefix, dangers, readOnly } = run;
    if (width === "usual" && dangers.size && run.genuine)
      return [...dangers].map((danger) => ({ kind: "class", danger }));
    if (run.opaque) return [this.text(run.cause.text)];
    // An unknown word may be any option, and so turn the command into a dangerous form.
    const wide = prefix?.every(isKnownButNumbers) && !words.some(mayBeOption);
    if (width === "usual" && prefix && wide && !dangers.size) return [{ kind: "prefix", words: prefix, readOnly }];
    return [
      [...words, ...environment].every(isKnownButNumbers)
        ? { kind: "command", words, environment }
        : this.text(run.cause.text),
    ];
  }

  /** Each list, if granted whole, covers the ruling. */
  covering(ruling: Ruling): Grant[][] {
    const usual = this.for(ruling, "usual");
    const lists = [this.for(ruling, "exact"), usual];
    const [first] = usual;
    if (first?.kind === "prefix" && first.readOnly) lists.push([{ ...first, readOnly: false }]);
    if (ruling.effect.kind === "file" && !ruling.doubt) {
      const surface = surfaceOf(ruling);
      for (const path of this.#place.foldersAround(ruling.effect.location.real))
        lists.push([{ kind: "folder", surface, path }]);
    }
    return lists;
  }

  text(part: string): Grant {
    // A long line has many parts, and each would carry all of it.
    this.#digest ??= createHash("sha256").update(this.#call).digest("base64");
    return { kind: "text", call: this.#digest, part };
  }

  #forFile(ruling: Ruling, { location: { real, found }, access, listing }: FileAccess, width: Width): Grant {
    if (!isKnownButNumbers(real)) return this.text(ruling.value);
    const surface = surfaceOf(ruling);
    const folder = found === "folder" ? real : this.#place.parent(real);
    if (width === "usual" && !this.#isTooWide(folder)) return { kind: "folder", surface, path: folder };
    // Having listed a wide folder must not let a command take all that is in it.
    return listing || (found === "folder" && access !== "list")
      ? this.text(ruling.value)
      : { kind: "file", surface, path: real };
  }

  #isTooWide(folder: string): boolean {
    const place = this.#place;
    const aboveProject = folder !== place.realCwd && place.contains(folder, place.realCwd);
    return aboveProject || place.contains(folder, place.real(place.home)) || place.parent(folder) === folder;
  }
}

export const toolGrant = (name: string): Grant => ({ kind: "name", surface: "tool", name });

function forMcp({ server, names, destructive }: McpUse, width: Width): Grant {
  const calls = names.includes("mcp_call");
  if (width === "usual" && server && calls && !destructive) return { kind: "server", surface: "mcp", name: server };
  return { kind: "name", surface: "mcp", name: `${calls ? "" : `${names.at(-2)} `}${names[0]}` };
}
