import { noNetworkNotice } from "../../sandbox/network/network-provider.ts";
import { describeChange } from "../../sandbox/review/review.ts";
import { describeState } from "../../sandbox/state.ts";
import { oneLine } from "../../text/display.ts";
import type { Subcommand } from "./controls.ts";

export const sandbox: Subcommand = async ({ sandbox: own, workspace, newContext, approvals }, _, { hasUI }) => {
  if (hasUI) await own.reviewFiles();
  const waiting = workspace.unreviewed().map((file) => `  ${oneLine(describeChange(file, workspace.locations.home))}`);
  const noNetwork = own.whyNoNetwork();
  return [
    ...describeState(newContext(), own.whyNotReady(), approvals),
    ...(noNetwork ? [noNetworkNotice(noNetwork)] : []),
    ...(waiting.length ? ["These await review:", ...waiting] : []),
    "pi-permit sandbox lists and restores the files that were set aside.",
  ].join("\n");
};
