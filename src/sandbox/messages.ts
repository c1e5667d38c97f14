import { gateMessage } from "../messages/refusals.ts";
import { oneLine } from "../text/display.ts";

const MAX_LISTED = 10;
const HOW_TO_RETRY = `call bash again with "unconfined": true, which asks the user.`;

/** How programs report what the sandbox refuses. Their output is searched because a pipeline may hide the exit code. */
export const SANDBOX_ERRORS =
  /read-only file system|EROFS|permission denied|EACCES|operation not permitted|EPERM|resource busy|EBUSY|network is unreachable|ENETUNREACH|could not resolve|name resolution|EAI_AGAIN|ENOTFOUND/i;

export const WAS_CONFINED = gateMessage(
  "This command ran confined: with no network, Unix sockets, outside processes or credentials, writing only where the",
  "write tool may, and unable to read restricted files or large folders outside the project.",
  `If it needs more than that, other than a denied file, ${HOW_TO_RETRY}`,
);

export const BACKGROUND_JOBS_ENDED = gateMessage(
  `This command ran confined, so its background processes ended with it. To keep them running, ${HOW_TO_RETRY}`,
);

export const notStartedMessage = (cause: string): string =>
  gateMessage(`The command did not run, because it could not be confined: ${cause}. To run it, ${HOW_TO_RETRY}`);

export function quarantinedMessage(files: readonly string[], destination: string): string {
  const more = files.length > MAX_LISTED ? ` and ${files.length - MAX_LISTED} more` : "";
  return gateMessage(
    `A confined command may not make or replace ${files.slice(0, MAX_LISTED).map(oneLine).join(", ")}${more}.`,
    `What appeared there while it ran has been moved to ${destination}.`,
  );
}

export const checkFailedMessage = (cause: string): string =>
  gateMessage(`What a confined command wrote could not be checked, so look at the project before you go on: ${cause}`);
