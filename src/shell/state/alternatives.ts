import { UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { MAX_ALTERNATIVES } from "../limits.ts";
import type { Shell, Status } from "./shell.ts";
import { mergeText } from "./variables.ts";

/** Drops duplicate states, and collapses the rest if there are still too many. */
export function mergeShells(shells: Shell[]): Shell[] {
  if (shells.length < 2) return shells;
  const distinct: Shell[] = [];
  for (const shell of shells) {
    const duplicate = distinct.find((other) => other.sameAs(shell));
    if (!duplicate) distinct.push(shell);
    else if (duplicate.status !== shell.status) duplicate.status = undefined;
  }
  return distinct.length > MAX_ALTERNATIVES ? collapseShells(distinct) : distinct;
}

/** Merges all states that make the same jump, or none, into one. */
export function collapseShells(shells: readonly Shell[]): Shell[] {
  const groups: Shell[] = [];
  for (const shell of shells) {
    const index = groups.findIndex((other) => other.hasSameJump(shell));
    groups[index < 0 ? groups.length : index] = groups[index]?.mergeWith(shell) ?? shell;
  }
  return groups;
}

/** Copies of the shells that are not jumping and whose last command may have ended with this status. */
export function filterByStatus(shells: readonly Shell[], status: NonNullable<Status>): Shell[] {
  return shells
    .filter((shell) => !shell.jump && (shell.status ?? status) === status)
    .map((shell) => shell.clone({ status }));
}

export const filterJumping = (shells: readonly Shell[]): Shell[] => shells.filter((shell) => shell.jump);

export const combinedOutput = (shells: readonly Shell[]): string =>
  shells.length ? shells.map((shell) => shell.stdout ?? UNKNOWN_TEXT).reduce(mergeText) : UNKNOWN_TEXT;

export function withStatus(shell: Shell, status: Status): Shell[] {
  shell.status = status;
  return [shell];
}
