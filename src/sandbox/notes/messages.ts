import type { UnreviewedFile } from "../../config/unreviewed-files.ts";
import { gateMessage } from "../../messages/refusals.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { fromHome, oneLine } from "../../text/display.ts";
import type { Findings } from "../review/journal.ts";
import { describeChange } from "../review/review.ts";

const MAX_LISTED = 10;
const HOW_TO_RETRY = `call bash again with "unconfined": true, which asks the user.`;

export function listOf(items: readonly string[], separator = ", "): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).map(oneLine).join(separator) + more;
}

export const refusalsMessage = (refusals: readonly string[]): string =>
  gateMessage(
    `This command ran confined. In the sandbox, ${listOf([...new Set(refusals)], "; ")}.`,
    `If it needs that, other than a denied file, ${HOW_TO_RETRY}`,
  );

export const hiddenFilesMessage = (files: readonly string[]): string =>
  gateMessage(
    `This command ran confined, and may have gone on without ${listOf(files)}, which the sandbox had hidden.`,
    "To ask the user for such a file, name it in the command.",
  );

export const BACKGROUND_JOBS_ENDED = gateMessage(
  `This command ran confined, so its background processes ended with it. To keep them running, ${HOW_TO_RETRY}`,
);

export const ownStoreMessage = (manager: string): string =>
  gateMessage(
    `The user's cache for ${manager} is read-only here. The project now has its own, so run the command again.`,
  );

export const notStartedMessage = (cause: string): string =>
  gateMessage(`The command did not run, because it could not be confined: ${cause}. To run it, ${HOW_TO_RETRY}`);

export const ranOutsideMessage = (why: string): string =>
  gateMessage(`This command ran outside the sandbox, because ${oneLine(why)}.`);

export const reviewFirstMessage = (files: readonly string[]): string =>
  gateMessage(
    `The command did not run. It was to run outside the sandbox, but now ${listOf(files)} must be reviewed.`,
    "Call it again, which asks the user.",
  );

export const checkFailedMessage = (cause: string): string =>
  gateMessage(`What a confined command wrote could not be checked, so look at the project before you go on: ${cause}`);

type Folders = Pick<PathContext, "home">;

function whatAwaitsReview(files: readonly UnreviewedFile[], { home }: Folders): string {
  const [unchecked] = files.filter(({ change }) => change === "unchecked");
  if (unchecked) return `Something needs review: ${oneLine(describeChange(unchecked, home))}.`;
  const list = listOf(files.map(({ path }) => fromHome(path, home)));
  return `While a confined command ran, something that could run later or change the rules appeared or changed: ${list}. It stays where it is.`;
}

export const unreviewedNotice = (files: readonly UnreviewedFile[], folders: Folders): string =>
  gateMessage(
    whatAwaitsReview(files, folders),
    "Keep it or set it aside with /permission-system sandbox, or with pi-permit sandbox.",
    "Until then, nothing runs outside the sandbox unasked.",
  );

const unreviewedMessage = (files: readonly UnreviewedFile[], folders: Folders): string =>
  gateMessage(whatAwaitsReview(files, folders), "Until the user has reviewed it, leaving the sandbox always asks.");

export const restrictedMessage = (files: readonly string[], { home }: Folders): string =>
  gateMessage(
    `While a confined command ran, ${listOf(files.map((file) => fromHome(file, home)))} appeared,`,
    "although the rules restrict writing there. It stays where it is, and is read-only to later commands.",
  );

export function findingsMessages({ unreviewed, restricted, unwritten }: Findings, folders: Folders): string[] {
  return [
    ...(unreviewed.length ? [unreviewedMessage(unreviewed, folders)] : []),
    ...(restricted.length ? [restrictedMessage(restricted, folders)] : []),
    ...unwritten.map((file) =>
      gateMessage(
        `Nothing was written to ${oneLine(file)}. The sandbox had to create it beforehand, empty.`,
        `If that was in the way, ${HOW_TO_RETRY}`,
      ),
    ),
  ];
}
