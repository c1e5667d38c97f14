import type { ProgramActions } from "../actions.ts";
import type { Arguments } from "../arguments.ts";
import type { Variant } from "../spec.ts";
import { fileOrUrl } from "./common.ts";

export const script = { inOrder: true, first: [fileOrUrl], task: 1 } as const;

export const fromStdin = {
  also: (_: Arguments, actions: ProgramActions): void => actions.code(),
  task: "exact",
} as const;

export const namesNoScript = ({ operands: [first = "-"] }: Arguments): boolean =>
  /^(?:-|\/dev\/stdin|\/(?:dev|proc\/self)\/fd\/.*)$/.test(first);

/** The code is given by one of these options, or else by a script, or else on standard input. */
export const codeFrom = (inline: string): Variant[] => [
  { when: namesNoScript, ...fromStdin },
  { when: inline, first: [], also: undefined, task: "exact" },
];

/** A module to load first: a package, a file, or code in a `data:` address. */
export function preload(specifier: string, actions: ProgramActions): void {
  actions.changes();
  if (specifier.startsWith("data:")) actions.code(specifier.replace(/%([0-7][\da-f])/gi, decodeURIComponent));
  else if (/^\.{0,2}\/|^file:/.test(specifier)) {
    fileOrUrl(specifier, actions);
    actions.exact = true;
  }
}
