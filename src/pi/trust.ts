import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { Locations } from "../config/locations.ts";
import { snapshotProject, type Trust, type TrustedFiles } from "../config/trust.ts";
import { isChild } from "../subagents/process-registry.ts";
import { trustInPi } from "../workspace/open.ts";

/**
 * Pi calls a project trusted if it had nothing to trust at start-up. A config that the agent has written since must not
 * become trusted through `/new`, a fork or a subagent, so the snapshots outlive sessions.
 */
const snapshots = new Map<string, TrustedFiles>();

/** Whether a session takes the files as they are now, because a person has started or reloaded it. */
export const renewsTrust = (ctx: ExtensionContext, reason: SessionStartEvent["reason"]): boolean =>
  (reason === "startup" || reason === "reload") && !isChild(ctx);

export function trustedFiles(ctx: ExtensionContext, renewed: boolean, locations: Locations): Trust {
  return trustInPi(locations, ctx.isProjectTrusted(), (folder) => {
    const files = (renewed ? undefined : snapshots.get(folder.projectConfig)) ?? snapshotProject(folder);
    snapshots.set(folder.projectConfig, files);
    return files;
  });
}
