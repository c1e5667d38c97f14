import { execFile, execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { GLOBAL_CONFIG, makeHome } from "./folders.mjs";
import { play, startModel, toolResults } from "./scripted-model.mjs";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
/** `TEST_PI` names the `cli.js` of another release of Pi to run the tests with. */
export const PI =
  process.env.TEST_PI ?? path.join(PACKAGE, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
const TIMEOUT_MS = 90_000;

/** Real Pi with the gate installed, in a throw-away home folder, with a clean environment and a scripted model. */
export async function installPi(config, files = {}, source = PACKAGE, variables = {}, cli = PI) {
  const model = await startModel();
  const folders = makeHome({
    [GLOBAL_CONFIG]: config,
    "~/.pi/agent/models.json": { providers: model.providers },
    ...files,
  });
  const env = {
    HOME: folders.home,
    PATH: `${path.dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    PI_OFFLINE: "1",
    LANG: "C.UTF-8",
    ...variables,
  };
  const options = { cwd: folders.cwd, env, timeout: TIMEOUT_MS };
  const run = (...args) => {
    const running = promisify(execFile)(process.execPath, [cli, ...args], options);
    running.child.stdin.end();
    return running;
  };
  await run("install", source);
  const results = () => toolResults(model.requests.at(-1).messages);

  return {
    ...folders,
    env,
    cli,
    requests: model.requests,
    /** Has Pi run as another user from now on. */
    handTo(uid) {
      execFileSync("chown", ["-R", `${uid}:${uid}`, folders.root]);
      Object.assign(options, { uid, gid: uid });
    },
    /** Runs a command of Pi's, such as `remove`. */
    run,
    startIn: (cwd) => Object.assign(options, { cwd }),
    /** Plays the calls in print mode, and returns what the model was told about each. */
    async print(calls, ...args) {
      const { stderr } = await run("--model", "scripted/m", ...args, "-p", play(...calls));
      return { results: results(), stderr };
    },
    /** The same, but it also returns an exit code other than 0. */
    async printUnchecked(calls, ...args) {
      const ended = await run("--model", "scripted/m", ...args, "-p", play(...calls)).catch((error) => error);
      return { status: ended.code ?? 0, stdout: ended.stdout, stderr: ended.stderr };
    },
    rpc: (...args) =>
      new Rpc(spawn(process.execPath, [cli, "--model", "scripted/m", "--mode", "rpc", ...args], options), results),
  };
}

/** A client of Pi's RPC mode. `answer` is given each dialog and returns its value, or nothing to leave it open. */
class Rpc extends EventEmitter {
  dialogs = [];
  notices = [];
  status;
  answer = () => "No";
  #child;
  #results;

  constructor(child, results) {
    super();
    this.#child = child;
    this.#results = results;
    this.ended = new Promise((resolve) => child.on("exit", resolve));
    child.stdin.on("error", () => {});
    child.on("exit", () => this.listenerCount("error") && this.emit("error", new Error("Pi ended")));
    createInterface({ input: child.stdout }).on("line", (line) => this.#receive(JSON.parse(line)));
  }

  #receive(message) {
    if (message.method === "notify") this.notices.push(message.message);
    if (message.method === "setStatus") this.status = message.statusText;
    if (message.method === "select" || message.method === "input") {
      this.dialogs.push(message);
      const value = this.answer(message);
      if (value !== undefined) this.reply(message, value);
    }
    this.emit(message.type, message);
  }

  get pid() {
    return this.#child.pid;
  }

  /** Answers a dialog that was left open. */
  reply({ id }, value) {
    this.#write({ type: "extension_ui_response", id, value });
  }

  /** Runs `/permission-system`, and returns what it showed. */
  async command(line) {
    const before = this.notices.length;
    await this.send("prompt", { message: `/permission-system ${line}`.trim() });
    return this.notices.slice(before).join("\n");
  }

  #write(message) {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async send(type, fields = {}) {
    const response = once(this, "response");
    this.#write({ type, ...fields });
    return (await response)[0];
  }

  async play(...calls) {
    await Promise.all([once(this, "agent_settled"), this.send("prompt", { message: play(...calls) })]);
    return this.#results();
  }

  async close() {
    this.#child.stdin.end();
    if (this.#child.exitCode === null && !this.#child.signalCode) await once(this.#child, "exit");
  }
}

export const bash = (command) => ["bash", { command }];
