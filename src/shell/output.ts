import type { Run, TreeFilter } from "../effects/effect.ts";
import {
  endsInListing,
  isKnown,
  isKnownButNumbers,
  UNKNOWN_NAME,
  UNKNOWN_NUMBER,
  UNKNOWN_TEXT,
} from "../effects/placeholders.ts";
import { joinPath } from "../paths/notation.ts";
import type { Listing } from "../programs/actions.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { filteredTree } from "../programs/filters.ts";
import { numberedBy } from "../programs/helpers/printing.ts";
import type { InitialEnvironment } from "../programs/spec.ts";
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
  const { usage, actions, invocation } = behaviour;
  const { prints } = usage;
  if (actions.nested.length)
    return usage.wrapperKind === "wrapper" && !actions.listings ? (launched ?? UNKNOWN_TEXT) : UNKNOWN_TEXT;
  if (behaviour.unsure) return UNKNOWN_TEXT;
  const identity = run.words.join("\0");
  if (actions.listings) return someOf(walk, namesIn(walk, actions.listings, cwd, identity));
  if (typeof prints === "function") {
    const { paths } = walk.line;
    const repository = (): string =>
      (isKnownButNumbers(cwd) && paths.repositoryAround(paths.real(cwd))) || UNKNOWN_TEXT;
    const temp = shell.exported("TMPDIR") || "/tmp";
    return prints(invocation.args, {
      stdin: shell.input,
      cwd,
      temp,
      repository,
      initialEnvironment: () => initialEnvironment(walk, shell),
    });
  }
  switch (prints) {
    case "nothing":
      return "";
    case "number":
      return `${UNKNOWN_NUMBER}\n`;
    case "lines":
      return actions.files.length
        ? UNKNOWN_TEXT
        : filtered(walk, shell.input, usage.keeps?.(invocation.args), identity);
    case "names":
      return namesOfOperands(walk, shell, behaviour, cwd, identity);
    default:
      return UNKNOWN_TEXT;
  }
}

function initialEnvironment({ line }: Walk, shell: Shell): InitialEnvironment | undefined {
  const { home, variables, disk } = line.paths;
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
  if (!lines.every((one) => endsInListing(one) || one === UNKNOWN_NUMBER || one === UNKNOWN_NAME)) return UNKNOWN_TEXT;
  const narrowed = (word: string): string => {
    const [start, listed] = [word.slice(0, -1), line.listed(word.slice(-1))];
    if (!keeps || !listed || !isKnown(start)) return word;
    const { root, tree } = listed;
    const selects: TreeFilter["selects"] = (entry) =>
      (!entry.path || keeps(start + entry.path)) && (tree.selects?.(entry) ?? true);
    return start + line.list(root, { ...tree, selects, unfiltered: false }, `${word} ${identity}`);
  };
  return asLines(lines.map(narrowed));
}

function someOf({ line }: Walk, names: readonly string[]): string {
  for (const text of [...names, names.join("\n")]) line.perhapsPrinted.add(text);
  return asLines(names);
}

function namesOfOperands(
  walk: Walk,
  shell: Shell,
  { usage, actions }: Behaviour,
  cwd: string,
  identity: string,
): string {
  const roots = actions.files.map(({ path }) => path);
  if (!roots.length) return shell.input ? UNKNOWN_TEXT : "";
  if (!usage.recursive) return someOf(walk, roots);
  const own = filteredTree(actions.filters, usage);
  const tree: TreeFilter = { ...own, selects: (entry) => entry.kind !== "folder" && (own.selects?.(entry) ?? true) };
  const listings = roots.map((root) => ({ root, tree }));
  return someOf(walk, namesIn(walk, listings, cwd, identity));
}

/** One word for each root, which stands for all the names beneath it. */
export function namesIn({ line }: Walk, listings: readonly Listing[], cwd: string, identity: string): string[] {
  return listings.map(({ root, tree, bare }, index) => {
    const { real, found } = line.paths.locate(root, cwd);
    if (found === "file" || endsInListing(root)) return found === "file" ? root : root.slice(0, -1) + UNKNOWN_NAME;
    const placeholder = isKnownButNumbers(real) ? line.list(real, tree, `${index} ${identity}`) : UNKNOWN_NAME;
    return bare ? placeholder : joinPath(root, placeholder);
  });
}
