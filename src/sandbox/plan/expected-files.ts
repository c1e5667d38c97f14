// Protected files that are the very point of a command, and that a review would only make a person wave through.
import type { Effect, FileAccess } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { isChange, isCode, isGit } from "../../engine/confined-line.ts";
import { baseName } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";

/** Returns a test for the paths that a line may write without a review, unless a rule denies it. */
export function expectedFilesOf(effects: readonly Effect[], paths: PathContext): (real: string) => boolean {
  const clones = clonesIn(effects);
  const managesPython = effects.some(isPythonInstaller);
  return (real) =>
    clones.some((clone) => paths.contains(clone, real)) ||
    (managesPython && /\/site-packages\/[^/]+\.pth$/.test(real) && paths.contains(paths.realCwd, real));
}

/** Its `.pth` files can do no more than the packages beside them, which any confined command may change. */
const isPythonInstaller = (effect: Effect): boolean =>
  effect.kind === "run" &&
  /^(?:pip[\d.]*|uv|python[\d.]* -m venv) /.test(
    `${baseName(effect.words[0] ?? "")} ${effect.words.slice(1, 3).join(" ")} `,
  );

/** The new folders that a line fills by `git clone`, if it runs no other code and writes no other file. */
function clonesIn(effects: readonly Effect[]): string[] {
  const code = effects.filter(isCode);
  if (!code.every((one) => isGit(one) && one.genuine && one.prefix?.[1] === "clone")) return [];
  const changes = effects.filter(
    (one): one is FileAccess => one.kind === "file" && one.by !== "workdir" && isChange(one),
  );
  const isTarget = ({ cause, location }: FileAccess): boolean =>
    isKnown(location.real) && !location.found && code.some((run) => run.cause === cause);
  return changes.every((one) => isTarget(one) || one.operation === "mkdir" || one.location.real === "/dev/null")
    ? changes.filter(isTarget).map(({ location }) => location.real)
    : [];
}
