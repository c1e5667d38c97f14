import path from "node:path";
import { whyOverridden } from "../../config/locks/effective-settings.ts";
import { saveSettings } from "../../config/saving.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { realDisk } from "../../paths/disk.ts";
import { noNetworkNotice } from "../../sandbox/network/network-provider.ts";
import { NO_OWN_SOCKETS } from "../../sandbox/notes/refusals.ts";
import { describeChange, Review } from "../../sandbox/review/review.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { describeState, exceptionsOf } from "../../sandbox/state.ts";
import { fromHome, messageOf } from "../../text/display.ts";
import { didYouMean } from "../../text/suggestion.ts";
import { openWorkspace } from "../../workspace/open.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Command, type ParsedArgs, type Streams, UsageError } from "../command.ts";
import { CWD_OPTION, locationsOf, warn } from "../policy-options.ts";

const VERBS = ["list", "on", "off", "keep", "set-aside", "restore"];

export const sandbox: Command = {
  summary: "Show the sandbox's state, and review or restore files",
  usage: ["[OPTIONS] [list]", "[OPTIONS] on|off", "[OPTIONS] keep|set-aside|restore N…|PATH…|all"],
  details: `keep and set-aside settle the files that await review in this project.
    restore puts back a file that was set aside, and never replaces one.
    N is a number of the list that the same options print.`,
  options: { all: { description: "The files to review of every project, and not only of this one" }, ...CWD_OPTION },
  examples: ["", "on", "keep all", "--all set-aside all", "restore all"],

  async run(args, streams) {
    const [verb = "list"] = args.operands;
    if (!VERBS.includes(verb))
      throw new UsageError(`Unknown action '${verb}'. Give one of ${VERBS.join(", ")}.${didYouMean(verb, VERBS)}`);
    const workspace = openWorkspace(locationsOf(args));
    const { sandbox: dataFolder } = workspace.locations;
    const note = (message: string): void => warn(streams.err, [message]);
    const review = new Review(dataFolder, workspace.openLogs(note));
    const waiting = workspace.unreviewed(args.has("all"));
    if (verb === "keep") return actOnEach(waiting, (file) => review.keep(file), "Kept", args, streams);
    if (verb === "set-aside") return actOnEach(waiting, (file) => review.setAside(file), "Set aside", args, streams);
    if (verb === "restore")
      return actOnEach(review.filesSetAside(), (file) => review.restore(file), "Restored", args, streams);
    args.operandsUpTo(1);
    if (verb !== "list") await switchTo(verb === "on", workspace, note);
    showState(args, workspace, review, streams);
    return 0;
  },
};

async function switchTo(isOn: boolean, workspace: Workspace, note: (message: string) => void): Promise<void> {
  const preset = workspace.effectiveConfig(undefined).unconfigured ? "standard" : undefined;
  await saveSettings(workspace.locations.globalConfig, { sandbox: isOn }, preset);
  const { settings, lockedSettings } = workspace.effectiveConfig(undefined);
  if (Boolean(settings.sandbox) !== isOn)
    note(`That is saved, but does not apply here: ${whyOverridden(lockedSettings, "sandbox")}.`);
}

function showState(args: ParsedArgs, workspace: Workspace, review: Review, { out, err }: Streams): void {
  const { home, sandbox: dataFolder } = workspace.locations;
  const note = (message: string): void => warn(err, [message]);
  const approvals = workspace.approvals(note);
  const context = new EvaluationContext(workspace, approvals, { agent: undefined });
  const probed = new Sandbox(dataFolder, note);
  const cause = probed.whyNotReady(context);
  const noNetwork = probed.whyNoNetwork(context);
  const unreviewed = numbered(workspace.unreviewed(args.has("all")));
  const setAside = numbered(review.filesSetAside());
  if (args.has("json")) {
    const state = { on: Boolean(context.config.settings.sandbox), works: cause === undefined, cause: cause ?? null };
    const exceptions = exceptionsOf(context, approvals);
    const network = { works: cause === undefined && noNetwork === undefined, cause: noNetwork ?? null };
    out.json({ ...state, network, ownSockets: probed.allowsOwnSockets, exceptions, unreviewed, setAside });
    return;
  }
  for (const line of describeState(context, cause, approvals)) out.line(line);
  if (cause === undefined && !probed.allowsOwnSockets) out.line(`In it, ${NO_OWN_SOCKETS}.`);
  if (noNetwork) out.line(noNetworkNotice(noNetwork));
  if (unreviewed.length) {
    out.heading("To review");
    out.table(unreviewed.map((file) => [`  ${file.number}`, describeChange(file, home)]));
    out.line("Each could run later or change the rules. Look at it, and run: pi-permit sandbox keep|set-aside N…");
  }
  if (setAside.length) {
    out.heading("Set aside");
    out.table(setAside.map((file) => [`  ${file.number}`, file.date, fromHome(file.path, home)]));
    out.line("To put one back, run: pi-permit sandbox restore N…");
  }
}

const numbered = <T>(files: readonly T[]): (T & { number: number })[] =>
  files.map((file, index) => ({ number: index + 1, ...file }));

/** One file that fails does not stop the others. */
function actOnEach<T extends { path: string }>(
  files: readonly T[],
  act: (file: T) => void,
  word: string,
  args: ParsedArgs,
  { out, err }: Streams,
): number {
  const { cwd, home } = locationsOf(args);
  const chosen = pick(files, args.operands.slice(1), cwd);
  const done = chosen.flatMap((file) => {
    try {
      act(file);
      return file.path;
    } catch (error) {
      err.line(messageOf(error).trim());
      return [];
    }
  });
  if (args.has("json")) out.json({ done });
  else if (chosen.length) for (const file of done) out.line(`${word} ${fromHome(file, home)}`);
  else out.line("The list is empty.");
  return done.length < chosen.length ? 1 : 0;
}

/** Of several files that were set aside from one path, the path names the latest. */
function pick<T extends { path: string }>(files: readonly T[], names: readonly string[], cwd: string): T[] {
  if (!names.length) throw new UsageError("Say which files: numbers of the list, paths, or all.");
  if (names.join() === "all") return files.toReversed();
  const chosen = names.map((name) => {
    const file = path.resolve(realDisk.real(cwd) ?? cwd, name);
    const found = /^\d+$/.test(name) ? files[Number(name) - 1] : files.findLast((one) => one.path === file);
    if (!found) throw new Error(`'${name}' is not in the list, so nothing is done. pi-permit sandbox shows the list.`);
    return found;
  });
  return [...new Set(chosen)];
}
