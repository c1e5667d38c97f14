import type { Run, Tree } from "../effects/effect.ts";
import { endsInListing, isKnown, isKnownButNumbers, NAME, NUMBER, TEXT } from "../effects/placeholders.ts";
import { joinPath } from "../paths/notation.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import type { Listing } from "../programs/actions.ts";
import { filteredTree } from "../programs/filters.ts";
import type { Pristine } from "../programs/spec.ts";
import { numberedBy } from "../programs/printing.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

const MAX_SETTINGS_BYTES = 65_536;

/** What a program prints. `launched` is the output of the one command that it ran, if that is all there is. */
export function outputOf(
  walk: Walk,
  shell: Shell,
  run: Run,
  behaviour: Behaviour,
  cwd: string,
  launched: string | undefined,
): string {
  const { usage, deeds, invocation } = behaviour;
  const { prints } = usage;
  if (deeds.nested.length) return usage.standing === "wrapper" && !deeds.listings ? (launched ?? TEXT) : TEXT;
  if (behaviour.unsure) return TEXT;
  const identity = run.words.join("\0");
  if (deeds.listings) return someOf(walk, namesIn(walk, deeds.listings, cwd, identity));
  if (typeof prints === "function") {
    const { place } = walk.line;
    const repository = (): string => (isKnownButNumbers(cwd) && place.repositoryAround(place.real(cwd))) || TEXT;
    const temp = shell.exported("TMPDIR") || "/tmp";
    return prints(invocation.args, {
      stdin: shell.input,
      cwd,
      temp,
      repository,
      pristine: () => pristine(walk, shell),
    });
  }
  switch (prints) {
    case "nothing":
      return "";
    case "number":
      return `${NUMBER}\n`;
    case "lines":
      return deeds.files.length ? TEXT : filtered(walk, shell.input, usage.keeps?.(invocation.args), identity);
    case "names":
      return namesOfOperands(walk, shell, behaviour, cwd, identity);
    default:
      return TEXT;
  }
}

function pristine({ line }: Walk, shell: Shell): Pristine | undefined {
  const { home, variables, disk } = line.place;
  const assigns = [...shell.variables.keys()].some(
    (name) => /^[A-Z]/.test(name) && !/^(?:HOME|IFS|(?:OLD)?PWD|TMPDIR)$/.test(name),
  );
  if (!variables || assigns || line.mayHaveChanged) return undefined;
  return { home, variables, text: (path) => disk.bytes(path, MAX_SETTINGS_BYTES)?.toString() ?? "" };
}

const asLines = (names: readonly string[]): string => names.map((name) => `${name}\n`).join("");

/** Holes stand for any number of lines in any order, so they survive a filter. Known text would have to be filtered. */
function filtered(
  { line }: Walk,
  input: string,
  keeps: ((line: string) => boolean) | undefined,
  identity: string,
): string {
  if (numberedBy(input) !== undefined) return input;
  const lines = input.split("\n").filter(Boolean);
  if (!lines.every((one) => endsInListing(one) || one === NUMBER || one === NAME)) return TEXT;
  const narrowed = (word: string): string => {
    const [start, listed] = [word.slice(0, -1), line.listed(word.slice(-1))];
    if (!keeps || !listed || !isKnown(start)) return word;
    const { root, tree } = listed;
    const takes: Tree["takes"] = (entry) => (!entry.path || keeps(start + entry.path)) && (tree.takes?.(entry) ?? true);
    return start + line.list(root, { ...tree, takes, indiscriminate: false }, `${word} ${identity}`);
  };
  return asLines(lines.map(narrowed));
}

function someOf({ line }: Walk, names: readonly string[]): string {
  for (const text of [...names, names.join("\n")]) line.perhapsPrinted.add(text);
  return asLines(names);
}

function namesOfOperands(walk: Walk, shell: Shell, { usage, deeds }: Behaviour, cwd: string, identity: string): string {
  const roots = deeds.files.map(({ path }) => path);
  if (!roots.length) return shell.input ? TEXT : "";
  if (!usage.recursive) return someOf(walk, roots);
  const own = filteredTree(deeds.filters, usage);
  const tree: Tree = { ...own, takes: (entry) => entry.kind !== "folder" && (own.takes?.(entry) ?? true) };
  const listings = roots.map((root) => ({ root, tree }));
  return someOf(walk, namesIn(walk, listings, cwd, identity));
}

/** One word for each root, which stands for all the names beneath it. */
export function namesIn({ line }: Walk, listings: readonly Listing[], cwd: string, identity: string): string[] {
  return listings.map(({ root, tree, bare }, index) => {
    const { real, found } = line.place.locate(root, cwd);
    if (found === "file" || endsInListing(root)) return found === "file" ? root : root.slice(0, -1) + NAME;
    const hole = isKnownButNumbers(real) ? line.list(real, tree, `${index} ${identity}`) : NAME;
    return bare ? hole : joinPath(root, hole);
  });
}
