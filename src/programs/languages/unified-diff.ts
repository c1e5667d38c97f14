import { sanitize } from "../../effects/placeholders.ts";

const HEADER = /^(?:(?:- )*--- |\+\+\+ |\*\*\* |Index:|(rename|copy) (?:from|to) )([^\r]+)/;
const GIT_HEADER = /^diff --git ("(?:[^"\\]|\\.)*"|\S+) (.+)$/;
/** `patch` also finds a diff that is indented as a whole. */
const INDENTED_HUNK = /^[ \tX]{1,200}(?:@@ -\d|\*{8}|diff --git |\d+(?:,\d+)?[acd]\d)/m;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The files that a patch names, with as many leading folders dropped as `-p` says. Without it, all are. */
export function patchedFiles(patch: string, strip: number | undefined): string[] {
  const indented = INDENTED_HUNK.test(patch);
  const lines = patch.split("\n").map((line) => (indented ? line.replace(/^[ \tX]+/, "") : line));
  const paths = lines.flatMap((line) => {
    const [, moved, named] = HEADER.exec(line) ?? [];
    const fields = named === undefined ? (GIT_HEADER.exec(line.trimEnd())?.slice(1) ?? []) : [named];
    const names = fields.flatMap(namesIn).filter((name) => name !== "/dev/null");
    // A rename leaves out the `a/` and `b/` that the other headers have.
    const dropped = moved ? Math.max(0, (strip ?? 1) - 1) : (strip ?? -1);
    return names.map((name) => name.split(/\/+/).slice(dropped).join("/"));
  });
  return [...new Set(paths.filter(Boolean))];
}

export const renamesFiles = (patch: string): boolean =>
  /(?:rename|copy) (?:from|to) /.test(patch) && patch.includes("diff --git ");

/** A name is quoted as in C, or ends at a tab. Without a tab, `patch` ends it at a blank and git does not. */
function namesIn(field: string): string[] {
  if (/^\d+(?:,\d+)? [-*]{4}$/.test(field)) return [];
  const [, quoted] = /^\s*"((?:[^"\\]|\\.)*)"/.exec(field) ?? [];
  if (quoted !== undefined) return [unquote(quoted)];
  const [name = "", ...afterTab] = field.trimStart().split("\t");
  return afterTab.length ? [name.trimEnd()] : [name.trimEnd(), name.split(" ", 1)[0] ?? ""];
}

const unquote = (text: string): string =>
  text.replace(/(?:\\[0-3][0-7]{2})+|\\(.)/g, (run, letter?: string) => {
    if (letter !== undefined) return ESCAPES[letter] ?? letter;
    const bytes = run.split("\\").slice(1);
    return sanitize(Buffer.from(bytes.map((octal) => Number.parseInt(octal, 8))).toString());
  });
