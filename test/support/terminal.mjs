import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { play } from "./scripted-model.mjs";

export const noTmux = spawnSync("tmux", ["-V"]).error && "tmux is not installed";

export async function until(holds, describe = () => String(holds)) {
  for (let attempt = 0; attempt < 1200; attempt++) {
    if (holds()) return;
    await sleep(50);
  }
  assert.fail(`this never came about: ${describe()}`);
}

/** A process that has ended may linger until it is reaped. */
export const ended = (pid) =>
  until(() =>
    /^Z?$/.test(spawnSync("ps", ["-o", "state=", "-p", pid], { encoding: "utf8" }).stdout.trim().slice(0, 1)),
  );

/** An installed Pi in a real terminal of 80 by 24. */
export class Terminal {
  #pi;

  constructor(pi, ...args) {
    this.#pi = pi;
    const command = [process.execPath, pi.cli, "--model", "scripted/m", ...args];
    this.tmux("-u", "new-session", "-d", "-x", "80", "-y", "24", "-c", pi.cwd, ...command);
    this.pid = Number(this.tmux("display-message", "-p", "#{pane_pid}"));
  }

  tmux(...args) {
    return execFileSync("tmux", ["-S", `${this.#pi.root}/tmux`, ...args], { env: this.#pi.env, encoding: "utf8" });
  }

  get screen() {
    return this.tmux("capture-pane", "-p");
  }

  async shows(text) {
    await until(
      () => this.screen.includes(text),
      () => `${text} in\n${this.screen}`,
    );
    return this.screen;
  }

  hides(text) {
    return until(
      () => !this.screen.includes(text),
      () => `no ${text} in\n${this.screen}`,
    );
  }

  press(...keys) {
    this.tmux("send-keys", ...keys);
  }

  type(text) {
    this.tmux("send-keys", "-l", text);
  }

  /** Sends a line once Pi takes input. */
  async send(line) {
    await this.shows("(auto)");
    this.tmux("set-buffer", line);
    this.tmux("paste-buffer", "-p");
    await sleep(200);
    this.press("Enter");
  }

  /** Plays calls, and waits until a dialog that shows the text takes keys. */
  async prompted(text, ...calls) {
    if (calls.length) await this.send(play(...calls));
    await this.shows("stop the agent");
    await this.shows(text);
    await sleep(700);
    return this.screen;
  }

  /** Pi writes as it shuts down, so its folder can only be removed afterwards. */
  async close() {
    spawnSync("tmux", ["-S", `${this.#pi.root}/tmux`, "kill-server"]);
    await ended(this.pid);
  }
}
