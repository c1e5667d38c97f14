import fs from "node:fs";

const HEADLESS = /^(?:-[a-z]*p|--prompt(?:=|$)|--(?:experimental-)?acp)/;
const MAX_WRAPPERS = 4;

/**
 * Whether the Gemini CLI that started this hook has a person at a terminal. Its payload does not say, and without one an
 * ask hangs. It is read from `/proc`, so outside Linux the answer is no.
 */
export function isAtTerminal(): boolean {
  if (process.env.CI === "true" || process.env.GITHUB_ACTIONS === "true") return false;
  try {
    let pid = process.ppid;
    for (let count = 0; count < MAX_WRAPPERS; count++) {
      const [program = "", ...args] = fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
      if (!/(?:^|\/)(?:ba|da|z)?sh$/.test(program)) return isInteractive(pid, [program, ...args]);
      pid = Number(/^PPid:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
    }
  } catch {
    // A process that cannot be looked at may be headless.
  }
  return false;
}

const isInteractive = (pid: number, words: readonly string[]): boolean =>
  words.some((word) => word.includes("gemini")) &&
  !words.some((word) => HEADLESS.test(word)) &&
  [0, 1].every((descriptor) => /^\/dev\/(?:pts\/|tty)/.test(fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`)));
