import type { Arguments } from "../arguments.ts";
import { targets } from "./common.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const CHECKS =
  words(`test tests unittest unittests spec specs e2e coverage cover cov bench benchmark build compile assemble
  lint linter lints check checks verify validate vet clippy typecheck typechecks types typing tsc format fmt eslint
  prettier mypy pyright ruff pytest rspec rubocop detekt checkstyle`);

/** What may stand before one of those. Any other word may be a verb, as in `drop-test`. */
const QUALIFIERS =
  words(`unit integration smoke browser api ui web type static style code docs doc go py python js ts rust
  java kotlin run spotless ktlint debug`);

/** A name with one of these does more than check. */
const DEEDS =
  words(`deploy publish release install uninstall push upload ship submit send run exec start serve server up
  down dev migrate migration migrations seed db database drop reset clean delete destroy remove rm prune purge nuke wipe
  teardown docker image container login sync commit tag and then`);

/** Whether the name of a script, target or task says that it tests, builds, lints or formats, and nothing else. */
export function namesCheck(name: string): boolean {
  if (!/^\w[\w:-]{0,99}$/.test(name)) return false;
  const parts = name.split(/[-_:]+|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
  const start = parts.findIndex((part) => !QUALIFIERS.has(part));
  // To run tests is to check; to run a build is not.
  const tests = parts.some((part) => /^tests?$/.test(part));
  return CHECKS.has(parts[start] ?? "") && !parts.some((part) => DEEDS.has(part) && !(tests && part === "run"));
}

/** Whether a script's file is called what projects call their checks. No tool's name counts, for it may be an impostor. */
export const namesCheckScript = (file: string): boolean =>
  /\/(?:(?:run[-_]?)?tests?|lint|check|build|format)(?:\.(?:sh|py|rb|[cm]?[jt]s))?$/.test(file);

export const firstIsCheck = ({ operands }: Arguments): boolean => namesCheck(operands[0] ?? "");

/** Every target must be a check. Cleaning up beforehand is part of one. */
export const allAreChecks =
  (isCheck: (name: string) => boolean = namesCheck) =>
  (args: Arguments): boolean =>
    targets(args).some(isCheck) && targets(args).every((name) => name === "clean" || isCheck(name));

/** Without a target, a build tool builds. */
export const buildsOrChecks = (args: Arguments): boolean =>
  !args.operands.some((word) => !word.includes("=") && !/^\d+$/.test(word)) ||
  allAreChecks((name) => name === "all" || namesCheck(name))(args);
