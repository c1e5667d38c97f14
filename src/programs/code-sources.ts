import type { Arguments } from "./arguments.ts";
import type { Deeds } from "./actions.ts";
import type { Variant } from "./spec.ts";
import { fileOrUrl } from "./tool-usage.ts";

export const script = { inOrder: true, first: [fileOrUrl], task: 1 } as const;

export const fromStdin = { also: (_: Arguments, deeds: Deeds): void => deeds.code(), task: "exact" } as const;

export const namesNoScript = ({ operands: [first = "-"] }: Arguments): boolean =>
  /^(?:-|\/dev\/stdin|\/(?:dev|proc\/self)\/fd\/.*)$/.test(first);

/** The code is given by one of these options, or else by a script, or else on standard input. */
export const codeFrom = (inline: string): Variant[] => [
  { when: namesNoScript, ...fromStdin },
  { when: inline, first: [], also: undefined, task: "exact" },
];

/** A module to load first: a package, a file, or code in a `data:` address. */
export function preload(specifier: string, deeds: Deeds): void {
  deeds.changes();
  if (specifier.startsWith("data:")) deeds.code(specifier.replace(/%([0-7][\da-f])/gi, decodeURIComponent));
  else if (/^\.{0,2}\/|^file:/.test(specifier)) {
    fileOrUrl(specifier, deeds);
    deeds.exact = true;
  }
}
