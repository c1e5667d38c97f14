import fs from "node:fs";
import { type Locations, locationsAbove } from "../../config/locations.ts";
import { shellQuote } from "../../text/quoting.ts";
import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import { setTrustedForHooks, trustedForHooks } from "../../workspace/trusted-projects.ts";
import type { Command } from "../command.ts";
import { CWD_OPTION, locationsOf } from "../policy-options.ts";

export const trust: Command = {
  summary: "Let this project's config loosen the rules in the other hosts",
  usage: ["[OPTIONS]"],
  details: `It holds for the config, and what that extends, as they are now. After a change
    they can only tighten again. A folder that you have trusted in Pi needs none.`,
  options: { revoke: { description: "Take the trust back" }, ...CWD_OPTION },
  examples: ["", "--revoke"],

  async run(args, { out }) {
    args.operandsUpTo(0);
    const locations = locationsOf(args);
    const { projectConfig: file } = locations;
    if (!args.has("revoke")) {
      if (!fs.existsSync(file)) throw new Error(`There is no ${file} to trust.${adviceOnAbove(locations)}`);
      requireValidConfig(openWorkspace(locations, true), undefined);
    }
    await setTrustedForHooks(locations, !args.has("revoke"));
    const trusted = trustedForHooks(locations).own !== undefined;
    if (args.has("json")) out.json({ file, trusted });
    else if (trusted && args.has("revoke")) out.line(`${file} still counts in full, because Pi trusts the folder.`);
    else out.line(`${file} ${trusted ? "counts in full until it changes" : "can only tighten the rules"}.`);
    return 0;
  },
};

function adviceOnAbove(locations: Locations): string {
  const nearest = locationsAbove(locations).findLast(({ projectConfig }) => fs.existsSync(projectConfig));
  return nearest ? ` For the config above this folder, run: pi-permit trust --cwd ${shellQuote(nearest.cwd)}` : "";
}
