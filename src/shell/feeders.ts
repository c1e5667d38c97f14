import type { Run } from "../effects/effect.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

/**
 * The runs that do nothing but produce a command's input. They share its dangerous class, so that an approval of
 * `curl … | sh` is one of the class and not of a host.
 */
export function feedersOf({ line }: Walk, { stdin }: Shell): Run[] {
  const earlier = stdin.feeders ? line.runs.slice(...stdin.feeders) : [];
  line.spend(earlier.length >> 4);
  return earlier.filter((run) => run.readOnly || line.downloads.has(run));
}
