import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { Locations } from "../config/locations.ts";
import { snapshotProject, type TrustedFiles } from "../config/trust.ts";
import { isChild } from "../subagents/process-registry.ts";

/**
 * Pi calls a project trusted if it had nothing to trust at start-up. A config that the agent has written since must not
 * become trusted through `/new`, a fork or a subagent, so the snapshots outlive sessions.
 */
const snapshots = new Map<string, TrustedFiles>();

export function trustedFiles(
  ctx: ExtensionContext,
  reason: SessionStartEvent["reason"],
  locations: Locations,
): TrustedFiles | undefined {
  if (!ctx.isProjectTrusted()) return undefined;
  const renewed = (reason === "startup" || reason === "reload") && !isChild(ctx);
  const files = (renewed ? undefined : snapshots.get(locations.projectConfig)) ?? snapshotProject(locations);
  snapshots.set(locations.projectConfig, files);
  return files;
}
