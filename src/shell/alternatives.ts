import { UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { MAX_ALTERNATIVES } from "./limits.ts";
import type { Shell, Status } from "./shell.ts";
import { eitherText } from "./variables.ts";

/** Drops duplicates. If too many remain, those that go the same way become one. */
export function merged(shells: Shell[]): Shell[] {
  if (shells.length < 2) return shells;
  const distinct: Shell[] = [];
  for (const shell of shells) {
    const twin = distinct.find((other) => other.sameAs(shell));
    if (!twin) distinct.push(shell);
    else if (twin.status !== shell.status) twin.status = undefined;
  }
  return distinct.length > MAX_ALTERNATIVES ? collapsed(distinct) : distinct;
}

export function collapsed(shells: readonly Shell[]): Shell[] {
  const groups: Shell[] = [];
  for (const shell of shells) {
    const index = groups.findIndex((other) => other.jumpsLike(shell));
    groups[index < 0 ? groups.length : index] = groups[index]?.or(shell) ?? shell;
  }
  return groups;
}

/** Copies of the shells that go on, and whose last command may have ended so. */
export function ending(shells: readonly Shell[], status: NonNullable<Status>): Shell[] {
  return shells
    .filter((shell) => !shell.jump && (shell.status ?? status) === status)
    .map((shell) => shell.fork({ status }));
}

export const jumped = (shells: readonly Shell[]): Shell[] => shells.filter((shell) => shell.jump);

/** A shell in which to judge code that none reaches: any branch counts. */
export const revived = (shells: readonly Shell[]): Shell[] =>
  shells.slice(0, 1).map((shell) => shell.fork({ jump: undefined }));

export const printedBy = (shells: readonly Shell[]): string =>
  shells.length ? shells.map((shell) => shell.stdout ?? UNKNOWN_TEXT).reduce(eitherText) : UNKNOWN_TEXT;

export function withStatus(shell: Shell, status: Status): Shell[] {
  shell.status = status;
  return [shell];
}
