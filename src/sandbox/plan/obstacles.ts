// Whether a plan lets a command line do what the gate has seen that it does.
import path from "node:path";
import type { FileAccess, Run } from "../../effects/effect.ts";
import { NEEDS } from "../../effects/needs.ts";
import {
  type ConfinedLine,
  isChange,
  isGit,
  type Obstacle,
  type Opening,
  searchesIn,
} from "../../engine/confined-line.ts";
import { baseName } from "../../paths/notation.ts";
import { fromHome } from "../../text/display.ts";
import { mentions } from "../../text/mentions.ts";
import { stubFoldersOf } from "../stubs.ts";
import { misjudgedBy, willSign } from "./git.ts";
import type { Plan } from "./plan.ts";
import { isVirtual, PROJECT } from "./roots.ts";

/** Each may start git to ask about signing. */
const MAX_GIT_COMMANDS = 50;

/** As in `[ -f .env ]`, which is no access to the file, and so no effect. */
const testsFile = ({ command }: ConfinedLine): boolean => /(?:\btest|\[|&&|\|\||!|-[ao]) +-[efsrw] /.test(command);

/** Whether a file that has appeared since the last plan could make the line go wrong, and not just fail. */
export const needsFreshPlan = (line: ConfinedLine): boolean =>
  testsFile(line) ||
  line.openings.some(
    ({ file: { access, location, tree }, answered }) =>
      answered.length > 0 ||
      access === "delete" ||
      (access !== "read" && /(?:^|\/)\.\w/.test(location.given)) ||
      (access === "list" && location.found === "file") ||
      (tree !== undefined && !line.onlyReads),
  );

/** One that is not optional comes first. */
export function obstacleIn(plan: Plan, line: ConfinedLine): Obstacle | undefined {
  const searches = searchesIn(line.effects);
  const gitRuns = line.effects.filter(isGit).filter(({ cause }) => !cause.indirect);
  const tested = testsFile(line) && plan.accessMap.hiddenPaths.find((real) => mentions(line.command, baseName(real)));
  const all = [
    tested ? { why: `${baseName(tested)} is no regular file there`, optional: true } : undefined,
    ...gitRuns.slice(0, MAX_GIT_COMMANDS).map((run) => obstacleToGit(run, plan)),
    ...plan.openings.filter(({ file }) => !searches.has(file) || !file.tree).map((one) => obstacleTo(one, line, plan)),
  ].filter((obstacle) => obstacle !== undefined);
  return all.find(({ optional }) => !optional) ?? all[0];
}

function obstacleToGit(run: Run, { accessMap, git, paths }: Plan): Obstacle | undefined {
  const { folder = paths.realCwd } = run;
  if (willSign(run, folder, paths)) return { why: `git ${NEEDS.signing}` };
  const top = paths.repositoryAround(folder);
  if (!top) return undefined;
  if (accessMap.accessAt(top) === "none") return { why: `the repository ${fromHome(top, paths.home)} is hidden there` };
  const file = top === git.top && misjudgedBy(run, accessMap.hiddenPaths, git, paths);
  return file ? { why: `git would take ${file}, which is hidden there, for changed`, optional: true } : undefined;
}

function obstacleTo(opening: Opening, line: ConfinedLine, plan: Plan): Obstacle | undefined {
  const { file } = opening;
  const { real, found } = file.location;
  const shown = fromHome(real, plan.paths.home);
  if (isVirtual(real)) return { why: `${real} is not the machine's own there`, optional: true };
  if (found && plan.accessMap.accessAt(real) === "none")
    return { why: `${shown} cannot be opened there`, optional: file.access === "list" && !opening.answered.length };
  if (mustChange(opening) && !canChange(file, line, plan))
    return { why: `the sandbox cannot open ${shown} for this change without opening more` };
  return found === "folder" && missesHiddenEntry(file, plan)
    ? { why: `a part of ${shown} is hidden there`, optional: true }
    : undefined;
}

/** A program may only read the folder that it works in, or a path among its arguments. */
const mustChange = ({ file, answered }: Opening): boolean =>
  isChange(file) &&
  !file.listing &&
  file.by !== "workdir" &&
  (file.by !== "guess" ||
    (file.location.found !== "folder" && answered.some(({ direction }) => direction === "write")));

function canChange(file: FileAccess, line: ConfinedLine, plan: Plan): boolean {
  const { accessMap, paths } = plan;
  const { real, found } = file.location;
  if (line.runsCode && stubFoldersOf(plan).some((folder) => paths.contains(folder, real))) return false;
  const isInWritableFolder = accessMap.accessAt(paths.parent(real)) === "write";
  if (!found && paths.kind(real) !== "link") return isInWritableFolder || needsStubFile(file, line, plan);
  if (accessMap.accessAt(real) !== "write") return false;
  // A mount can be written, but not deleted or replaced, and neither can a folder that holds one.
  if (file.access === "delete") return isInWritableFolder && (Boolean(file.tree?.skips) || !accessMap.variesIn(real));
  return isInWritableFolder || found === "folder" || writesInPlace(file, line);
}

/**
 * A program such as `sed -i` or `mv` replaces the file, which takes a writable folder. The gate does not know which do.
 * So a line that holds nothing unseen leaves the sandbox, and one that runs code takes its chance inside.
 */
const writesInPlace = ({ by, access }: FileAccess, { runsCode }: ConfinedLine): boolean =>
  by === "redirection" || by === "guess" || (runsCode && access === "write");

/** A new file in a read-only folder can be opened alone only if the gate creates it first. */
export function needsStubFile(file: FileAccess, line: ConfinedLine, plan: Plan): boolean {
  const { accessMap, paths, accessOf, roots } = plan;
  const { real } = file.location;
  const isSurelyFile = file.by === "redirection" || (path.extname(real) !== "" && !file.operation && !file.copyOf);
  return (
    isChange(file) &&
    isSurelyFile &&
    !testsFile(line) &&
    writesInPlace(file, line) &&
    !paths.kind(real) &&
    paths.kind(paths.parent(real)) === "folder" &&
    accessMap.accessAt(real) !== "write" &&
    accessOf(real, false, roots.areaOf(real)).access === "write"
  );
}

/** As for `tar`, which would store a hidden file as a device, and for `find` in a folder that is too large to search. */
function missesHiddenEntry(file: FileAccess, { accessMap, roots, paths }: Plan): boolean {
  const { tree, by } = file;
  const { real } = file.location;
  if (by === "workdir" || isChange(file) || (roots.areaOf(real) === PROJECT && (!tree || tree.skips))) return false;
  return accessMap.hiddenPaths.some((hidden) => paths.contains(real, hidden));
}
