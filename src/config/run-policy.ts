import os from "node:os";
import { configNamed } from "./extends.ts";
import { contentsOf, digestOfFiles, readOnce, type TrustedFiles } from "./trust.ts";

/** The policy that `--permit` names for one run. */
export interface RunPolicy {
  readonly file: string;
  /** It and the files that it extends, as they were when the run began. A later change can only tighten the rules. */
  readonly trusted: TrustedFiles;
  readonly digest: string;
}

/** It throws if the policy is missing or broken. A subagent passes the digest of the files that its parent began with. */
export function runPolicyNamed(name: string, digest?: string): RunPolicy {
  const file = configNamed(name);
  const config = readOnce(file, os.homedir());
  if (config.broken && !digest) throw new Error(config.failures.join(" ").replace(/ Until [^.]*\./g, ""));
  const files = contentsOf(config);
  const now = digestOfFiles(files);
  return { file, trusted: (digest ?? now) === now ? files : new Map(), digest: digest ?? now };
}
