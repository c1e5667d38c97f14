// Finds out whether this machine can run the sandbox, and if not, what to do about it.
import fs from "node:fs";
import { findProgram } from "../paths/native.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { Bubblewrap } from "./bubblewrap.ts";
import { isolation } from "./processes/launch.ts";
import { syscallFilter } from "./syscall-filter.ts";

const TIMEOUT_MS = 5000;

/**
 * Has Landlock refuse connections to every Unix socket that was not created in the sandbox, and then runs its arguments.
 * Node cannot make these system calls. It fails on a kernel before Landlock's ABI 9, which does not know the right
 * `RESOLVE_UNIX` (bit 16). `REFER` (bit 13) is granted everywhere, or no file could be moved to another folder.
 */
const SOCKET_GUARD = `my ($handled, $root) = pack("Q", 1 << 16 | 1 << 13);
  (my $rules = syscall(444, $handled, 8, 0)) >= 0 and sysopen($root, "/", 010000000) or die "Landlock: $!\\n";
  my $rule = pack("Ql", 1 << 13, fileno $root);
  syscall(445, $rules, 1, $rule, 0) == 0 and syscall(446, $rules, 0) == 0 or die "Landlock: $!\\n";
  exec { $ARGV[0] } @ARGV; die "$!\\n"`;

/** The message of a returned error completes "The sandbox cannot start: …". */
export function findBubblewrap(paths: PathContext): Bubblewrap | Error {
  if (process.platform !== "linux") return new Error("it needs Linux");
  const [program, perl] = [findProgram("bwrap", paths), findProgram("perl", paths)];
  if (!program)
    return new Error("bubblewrap (bwrap) is not installed. Install the package bubblewrap, and start Pi again");
  let failure = "";
  // `-t` makes Perl ignore the variables that would load code before the script.
  for (const socketGuard of perl ? [[perl, "-t", "-X", "-e", SOCKET_GUARD], []] : [[]]) {
    const seccompFilter = syscallFilter(process.arch, socketGuard.length > 0);
    if (!seccompFilter) return new Error(`${process.arch} processors are not supported`);
    const args = [...isolation(), "--seccomp", "0", ...socketGuard, "/bin/sh", "-c", "echo started"];
    const options = { input: seccompFilter, encoding: "utf8", timeout: TIMEOUT_MS } as const;
    const probe = process.getBuiltinModule("node:child_process").spawnSync(program, args, options);
    if (probe.stdout === "started\n") return { program, seccompFilter, socketGuard };
    failure = probe.stderr?.trim().split("\n", 1)[0] || probe.error?.message || "it gave no reason";
  }
  const [cause, remedy] = diagnose(failure, paths.real(program));
  return new Error(`${cause} (${failure}). ${remedy}`);
}

function kernelSetting(name: string): string | undefined {
  const file = `/proc/sys/${name.replace(".", "/")}`;
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : undefined;
}

function diagnose(failure: string, program: string): [cause: string, remedy: string] {
  if (/Unknown option/.test(failure)) return ["bubblewrap is too old", "Install version 0.8 or later"];
  if (/setuid/.test(failure)) return ["bubblewrap is installed setuid", "Install a version that is not"];
  if (kernelSetting("kernel.unprivileged_userns_clone") === "0")
    return ["user namespaces are switched off", "Run: sudo sysctl kernel.unprivileged_userns_clone=1"];
  if (kernelSetting("user.max_user_namespaces") === "0" || /ENOSPC|No space left/.test(failure))
    return ["no user namespace is left", "Run: sudo sysctl user.max_user_namespaces=10000"];
  const restricted = kernelSetting("kernel.apparmor_restrict_unprivileged_userns");
  if (restricted === "1" || (restricted !== "0" && /uid map: Permission denied|RTM_NEWADDR/.test(failure))) {
    const profile = `abi <abi/4.0>, profile bwrap ${program} flags=(unconfined) { userns, }`;
    return [
      "AppArmor restricts user namespaces, as it does on Ubuntu 24.04 and later",
      `To allow them for bubblewrap, save "${profile}" as /etc/apparmor.d/bwrap, and run: sudo apparmor_parser -r /etc/apparmor.d/bwrap`,
    ];
  }
  if (/namespace|Operation not permitted/.test(failure))
    return [
      "this system does not let bubblewrap set up its namespaces",
      "A container must be started with permission to create user namespaces and to mount /proc",
    ];
  return ["bubblewrap fails", "Check that version 0.8 or later works: bwrap --unshare-all --ro-bind / / true"];
}
