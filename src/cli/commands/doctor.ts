import type { EffectiveConfig } from "../../config/config.ts";
import type { Locations } from "../../config/locations.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { HOST_NAMES, HOSTS } from "../../host-table.ts";
import { diagnoseHost, hookMode } from "../../hosts/setup/diagnose.ts";
import { diagnosePi } from "../../hosts/setup/diagnose-pi.ts";
import { noNetworkNotice } from "../../sandbox/network/network-provider.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { summariseState } from "../../sandbox/state.ts";
import { messageOf, plural } from "../../text/display.ts";
import { openForAnyHost } from "../../workspace/open.ts";
import type { Command } from "../command.ts";
import type { Output, Piece } from "../output.ts";
import { CWD_OPTION, locationsOf } from "../policy-options.ts";
import { type AdminStatus, adminStatus } from "./admin-status.ts";

interface HostStatus {
  readonly host: string;
  readonly title: string;
  readonly found: boolean;
  readonly inForce: boolean;
  readonly problems: readonly string[];
  /** For a host that has the hook. */
  readonly mode?: keyof typeof MODES;
}

const MODES = {
  full: "full mode: it asks about what no rule allows",
  defer: "defer mode: what only a catch-all asks about is left to the host",
};

interface ConfigStatus {
  readonly warnings: readonly string[];
  readonly sandbox?: string;
  readonly admin?: AdminStatus;
  readonly locks?: readonly LockStatus[];
}

/** A locked file, with the settings that it holds. */
interface LockStatus {
  readonly file: string;
  readonly settings: readonly string[];
}

export const doctor: Command = {
  summary: "Say for Pi and each other host whether the gate is in force",
  usage: ["[OPTIONS]"],
  details: `It reads each host's settings for this folder, puts a trial call to each hook,
    and asks Codex whether it trusts it. It lists the locked files. Exits 1 if a
    host that you have is not gated, or a config is broken.`,
  options: CWD_OPTION,
  examples: [""],

  async run(args, { out }) {
    args.operandsUpTo(0);
    const locations = locationsOf(args);
    const hosts = await Promise.all([
      statusOf("pi", "Pi", async () => diagnosePi(locations)),
      ...HOST_NAMES.map(async (host) => ({
        ...(await statusOf(host, HOSTS[host].title, () => diagnoseHost(host, locations))),
        mode: hookMode(host, locations),
      })),
    ]);
    const { broken, ...config } = diagnoseConfig(locations);
    if (args.has("json")) out.json({ hosts, ...config });
    else show(out, hosts, config);
    return broken || !hosts.some(({ found }) => found) || hosts.some(({ problems }) => problems.length) ? 1 : 0;
  },
};

async function statusOf(host: string, title: string, check: () => Promise<string[] | undefined>): Promise<HostStatus> {
  const problems = await check().catch((error) => [messageOf(error)]);
  return { host, title, found: problems !== undefined, inForce: problems?.length === 0, problems: problems ?? [] };
}

function diagnoseConfig(locations: Locations): ConfigStatus & { broken: boolean } {
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  try {
    const workspace = openForAnyHost(locations);
    const context = new EvaluationContext(workspace, workspace.approvals(warn), { agent: undefined });
    const { settings, broken } = context.config;
    if (settings.yoloMode) warn("Yolo mode is on, so what would ask is allowed.");
    const probed = new Sandbox(locations.sandbox, warn);
    const cause = probed.whyNotReady(context);
    const isOn = Boolean(settings.sandbox);
    if (isOn && cause !== undefined) warn(`The sandbox cannot start: ${cause}.`);
    const noNetwork = isOn && probed.whyNoNetwork(context);
    if (noNetwork) warn(noNetworkNotice(noNetwork));
    const files = workspace.unreviewed();
    if (files.length) warn(`${plural(files.length, "file")} to review. Run: pi-permit sandbox`);
    const isWorthSaying = isOn ? cause === undefined : cause !== undefined && process.platform === "linux";
    const sandbox = isWorthSaying ? summariseState(isOn, cause) : undefined;
    const admin = adminStatus(locations.adminConfig, context.config);
    const all = [...context.config.warnings, ...admin.problems, ...warnings];
    return { broken, warnings: all, sandbox, admin, locks: locksOf(context.config) };
  } catch (error) {
    return { broken: true, warnings: [messageOf(error)] };
  }
}

const locksOf = ({ locks, lockedSettings }: EffectiveConfig): LockStatus[] =>
  [...new Set(locks.map(({ file }) => file))].map((file) => ({
    file,
    settings: [...lockedSettings].flatMap(([name, { lock, value }]) =>
      lock.file === file && value !== undefined ? name : [],
    ),
  }));

function show(out: Output, hosts: readonly HostStatus[], { warnings, sandbox, admin, locks = [] }: ConfigStatus): void {
  for (const { title, found, inForce, problems, mode } of hosts) {
    const state: Piece = inForce ? ["allow", "in force"] : ["deny", "NOT in force"];
    out.line(title.padEnd(13), found ? state : ["faint", "not found"]);
    if (mode && inForce) out.line(["faint", `  ${MODES[mode]}`]);
    for (const problem of problems) out.line(`  ${problem}`);
  }
  for (const lock of locks) out.line(...describeLock(lock, admin));
  if (sandbox) out.line(["faint", sandbox]);
  for (const warning of warnings) out.line(["ask", "warning: "], warning);
}

function describeLock({ file, settings }: LockStatus, admin: AdminStatus | undefined): Piece[] {
  const isAdmins = file === admin?.file;
  const state: Piece = isAdmins && admin.broken ? ["deny", "is broken"] : ["allow", "is locked"];
  const held = settings.length ? `, and holds ${settings.join(", ")}` : "";
  return [isAdmins ? `The administrator's file ${file} ` : `${file} `, state, `${held}.`];
}
