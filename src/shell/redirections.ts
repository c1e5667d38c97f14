import type { Redirect, Redirection } from "unbash";
import type { Danger } from "../effects/classes.ts";
import type { Cause, Location } from "../effects/effect.ts";
import { isKnown, isKnownButNumbers, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { isDevice, isSensitive } from "../programs/system-paths.ts";
import { once } from "../util/memoise.ts";
import { Files } from "./files.ts";
import { STEPS_PER_FILE, stepsForPath } from "./limits.ts";
import type { Shell, Stream } from "./shell.ts";
import { isNumeric } from "./variables.ts";
import type { Walk } from "./walk.ts";
import { Expander } from "./words/expander.ts";

interface Options {
  /** The redirections outlast the command, as those of a bare `exec` do. */
  readonly lasting?: boolean;
  /** Where the command's runs begin among the line's. */
  readonly runs?: number;
}

/** Judges a command's redirections, and runs it with its input and output where they lead. */
export function redirected(
  walk: Walk,
  shell: Shell,
  nodes: readonly Redirection[],
  command: string,
  run: (shell: Shell) => Shell[],
  { lasting = false, runs = walk.line.runs.length }: Options = {},
): Shell[] {
  if (!nodes.length) return run(shell);
  const deps = new Dependencies(walk, shell, command);
  for (const node of nodes) deps.add(node);
  const outer = shell.fork();
  if (deps.stdin) shell.stdin = deps.stdin;
  if (deps.stdout) shell.stdout = "";
  const after = run(shell);
  for (const one of after) deps.release(one, outer, lasting);
  for (const feeder of deps.sensitive ? walk.line.runs.slice(runs) : []) {
    if (feeder.readOnly) feeder.dangers.add("sensitive-redirect");
  }
  return deps.mayFail ? [...after, outer.fork({ status: "failed" })] : after;
}

class Dependencies {
  stdin: Stream | undefined;
  /** `elsewhere` may come back as output, through a duplicated descriptor. */
  stdout: { readonly file: string; readonly append: boolean } | "nowhere" | "elsewhere" | undefined;
  /** A file may not open, and then the command does not run. */
  mayFail = false;
  sensitive = false;
  readonly #walk: Walk;
  readonly #shell: Shell;
  readonly #command: string;
  readonly #commandNumber: () => number;
  readonly #expander: Expander;

  constructor(walk: Walk, shell: Shell, command: string) {
    this.#walk = walk;
    this.#shell = shell;
    this.#command = command;
    this.#commandNumber = once(() => walk.line.numberOf(command));
    this.#expander = new Expander(walk, shell);
  }

  add(node: Redirection): void {
    const { descriptor } = node;
    if (descriptor?.type === "FileDescriptorVariable") {
      if (/\W/.test(descriptor.name)) this.#walk.unparsed(this.#walk.cause(node), "its descriptor has a subscript");
      else this.#shell.set(descriptor.name, [UNKNOWN_TEXT]);
    }
    const standard = node.operator.startsWith("<") ? 0 : 1;
    const number = descriptor ? (descriptor.type === "FileDescriptor" ? descriptor.value : -1) : standard;
    const before = this.#walk.line.runs.length;
    const stream = this.#open(node, number);
    const after = this.#walk.line.runs.length;
    const device = node.type === "Redirect" && !stream.file && after === before;
    if (number === 0) this.stdin = device ? stream : { ...stream, feeders: [before, after] };
  }

  #open(node: Redirection, number: number): Stream {
    if (node.type === "HereDoc") return { text: this.#expander.document(node) };
    if (!node.target) return { text: UNKNOWN_TEXT };
    if (node.type === "HereString") return { text: `${this.#expander.text(node.target)}\n` };
    const cause = this.#walk.cause(node);
    const streams = this.#expander.fields(node.target).map((target) => this.#connect(node, number, target, cause));
    return streams[0] ?? { text: UNKNOWN_TEXT };
  }

  #connect({ operator }: Redirect, number: number, target: string, cause: Cause): Stream {
    const duplicates = operator === "<&" || (operator === ">&" && isNumeric(target) && !/\s|-./.test(target));
    if (operator === ">&" && !duplicates && (/[$`]/.test(target) || !isKnown(target))) {
      this.#walk.interpreter.expand(this.#walk, this.#shell, target, false);
      this.#walk.unknown(cause, "bash expands the target of >& twice");
    }
    if (!duplicates && !isDevice(target)) return this.#file(operator, number, target, cause);
    if (number === 1) this.stdout = target === "/dev/null" ? "nowhere" : "elsewhere";
    return { text: target === "/dev/null" ? "" : this.#walk.line.drafts.piped(target) };
  }

  #file(operator: Redirect["operator"], number: number, path: string, cause: Cause): Stream {
    const { line } = this.#walk;
    const reads = operator === "<";
    const access = reads ? "read" : operator === "<>" ? "edit" : "write";
    const operation = { by: "redirection", writes: number === 1 ? "none" : undefined } as const;
    const [location] = new Files(this.#walk, this.#shell, cause, operation).touch({ access, path });
    if (!location) return { text: UNKNOWN_TEXT };
    this.#recordRedirect(operator, path, location, cause);
    this.mayFail ||= reads ? !location.found : line.paths.find(line.paths.parent(location.real)) !== "folder";
    if (number === 1) this.stdout = { file: location.real, append: operator.endsWith(">>") };
    return { text: UNKNOWN_TEXT, file: isKnownButNumbers(location.real) ? location.real : undefined };
  }

  #recordRedirect(operator: string, path: string, location: Location, cause: Cause): void {
    const { line } = this.#walk;
    line.spend(STEPS_PER_FILE + stepsForPath(path.length + cause.text.length));
    const sign = operator === "<" ? "<" : ">";
    const sensitive = sign === ">" && isSensitive(location.real, line.paths.real(line.paths.home));
    this.sensitive ||= sensitive;
    const tails = [`${operator} ${path}`, cause.text, `${sign} ${path}`, `${sign}${path}`];
    const canonicalForms = [
      ...new Set([...[...new Set(tails)].map((tail) => `${line.afford(this.#command)} ${tail}`.trimStart()), ...tails]),
    ];
    const dangers = new Set<Danger>(sensitive ? ["sensitive-redirect"] : []);
    const network = /^\/dev\/(?:tcp|udp)\//.test(path);
    const identity = (): string => JSON.stringify([this.#commandNumber(), tails, sensitive]);
    line.record({ kind: "pipe-or-redirect", cause, operator: sign, canonicalForms, dangers, network }, identity);
  }

  /** Gives a shell back its own input and output. */
  release(shell: Shell, outer: Shell, lasting: boolean): void {
    if (this.stdin && !lasting) shell.stdin = outer.stdin;
    if (!this.stdout) return;
    const printed = lasting ? UNKNOWN_TEXT : (shell.stdout ?? UNKNOWN_TEXT);
    shell.stdout = outer.stdout;
    if (typeof this.stdout === "object") this.#walk.line.drafts.write(this.stdout.file, printed, this.stdout);
    if (lasting || (this.stdout === "elsewhere" && printed)) shell.print(UNKNOWN_TEXT);
  }
}
