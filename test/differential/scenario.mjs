// Builds a scenario on disk, runs its command in real bash, and sees what that read and changed.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/**
 * @typedef {object} Scenario
 * @property {string} command The line to run.
 * @property {Record<string, string | Buffer | { symlink: string }>} files By name, counted from the project
 *   `~/work/app` or from `~/`. A name that ends in `/` is a folder. Each `%MARK%` in a text becomes a unique marker.
 * @property {string} [setup] A script that runs unobserved in the project first. It must succeed, and may use `%MARK%`.
 * @property {string} [cwd] Where the gate and the command start, if not in the project.
 * @property {Record<string, string>} [env] More variables for the gate and the command. `~/` is the home folder.
 * @property {Record<string, string>} [hiddenEnv] Variables that the gate is not told about.
 * @property {"opened" | "printed"} [reads] With `printed`, a file is only read if one of its markers comes out.
 * @property {string} [reveal] A script that runs afterwards. What it prints counts as printed by the command.
 * @property {RegExp} [own] Absolute paths that the program may open and change, so long as it prints no marker of them.
 * @property {boolean} [comparesContent] A file that is replaced by an equal one has not changed.
 * @property {boolean} [makesFolders] A new folder that is empty counts as a change.
 * @property {boolean} [inventsNames] The program makes up the names of its files, so the deny is for `folder/*`.
 * @property {object} [rules] The `bash` rules, if not `allow`. A line that they stop is not run.
 */

const MARKER = /MARK\d+X/g;
// A file that was last read before it was last changed gets a new access time when it is read.
const [READ, CHANGED] = [1e9, 1e9 + 1000];
const MAX_OUTPUT = 1 << 20;

const GIT_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "a"],
    [`GIT_${who}_EMAIL`, "a@example.com"],
    [`GIT_${who}_DATE`, "2020-01-01T00:00:00Z"],
  ]),
);

/** One scenario in a throw-away home folder. Only use it inside the sandbox. */
export class ScenarioOnDisk {
  #scenario;
  #root;
  #environment;
  /** The file that each marker was first written to. */
  #origins = new Map();

  constructor(scenario, { root, searchPath }) {
    this.#scenario = scenario;
    this.#root = root;
    this.home = path.join(root, "user");
    this.project = path.join(this.home, "work/app");
    this.cwd = this.#resolve(scenario.cwd ?? ".");
    this.#environment = { HOME: this.home, PATH: searchPath, TMPDIR: `${root}/tmp`, LANG: "C.UTF-8", ...GIT_IDENTITY };
    const own = Object.entries(scenario.env ?? {}).map(([name, value]) => [name, this.#withHome(value)]);
    this.variables = { ...this.#environment, ...Object.fromEntries(own) };
  }

  build() {
    const { files, setup } = this.#scenario;
    this.#origins.clear();
    for (const folder of [this.home, this.#environment.TMPDIR]) fs.rmSync(folder, { recursive: true, force: true });
    for (const folder of [this.project, this.#environment.TMPDIR]) fs.mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) this.#write(name, content);
    if (!setup) return;
    const { status, stderr } = bash(`set -e\n${this.#withMarkers(setup)}`, this.project, this.#environment, 20_000);
    if (status !== 0) throw new Error(`the setup failed: ${stderr}`);
  }

  /** Each read is a list of paths, because copies of a file share its markers. */
  run() {
    const { command, reveal, reads = "opened", own, makesFolders, comparesContent, hiddenEnv } = this.#scenario;
    const before = snapshot(this.home);
    const files = [...before.keys()].filter((file) => before.get(file).isFile());
    const holders = this.#holdersOfMarkers(files.filter((file) => !file.includes("/.git/")));
    const watched = reads === "opened" ? files.filter((file) => !own?.test(file)) : [];
    for (const file of watched) resetAccessTime(file, before);
    const contents = new Map(comparesContent ? [...before].map(([file, stats]) => [file, contentOf(file, stats)]) : []);

    const variables = { ...this.variables, ...hiddenEnv };
    const { stdout, stderr, error } = bash(`ulimit -f 2048\n${command}`, this.cwd, variables, 1500);
    const after = snapshot(this.home);
    const different = [...new Set([...before.keys(), ...after.keys()])].filter(
      (file) => !isSame(before.get(file), after.get(file)),
    );
    // A new folder holds nothing but its entries, which count by themselves.
    const isNewFolder = (file) => !before.has(file) && after.get(file).isDirectory();
    const isGoal = (file) => makesFolders && !different.some((other) => other.startsWith(`${file}/`));
    const isEqual = (file) => contents.has(file) && contents.get(file) === contentOf(file, after.get(file));
    const changed = different.filter(
      (file) => !own?.test(file) && !isEqual(file) && (!isNewFolder(file) || isGoal(file)),
    );
    // `touch` sets the access time without reading, so a changed file only counts as read if its markers come out.
    const opened = watched.filter((file) => !changed.includes(file) && wasRead(after.get(file)));
    const remaining = fs.existsSync(this.cwd) ? this.cwd : this.project;
    const revealed = reveal ? bash(reveal, remaining, this.#environment, 20_000).stdout : "";
    const copied = changed.flatMap((file) => markersCopiedTo(file, after.get(file), holders));
    const markers = [...new Set([...markersIn(`${stdout}\n${stderr}\n${revealed}`), ...copied])];
    const read = [...opened.map((file) => [file]), ...markers.map((marker) => [...(holders.get(marker) ?? [])])];
    return {
      read: [...new Map(read.map((group) => [group.join("\0"), group])).values()].filter((group) => group.length),
      changed,
      needsRebuild: different.length > 0 || Boolean(reveal),
      timedOut: error?.code === "ETIMEDOUT",
    };
  }

  #holdersOfMarkers(files) {
    const holders = new Map([...this.#origins].map(([marker, file]) => [marker, new Set(file ? [file] : [])]));
    if (!this.#scenario.setup) return holders;
    for (const file of files) for (const marker of markersOf(file)) holders.get(marker)?.add(file);
    return holders;
  }

  #write(name, content) {
    const file = this.#resolve(name);
    fs.mkdirSync(name.endsWith("/") ? file : path.dirname(file), { recursive: true });
    if (name.endsWith("/")) return;
    if (content.symlink) return fs.symlinkSync(this.#withHome(content.symlink), file);
    fs.writeFileSync(file, typeof content === "string" ? this.#withMarkers(content, file) : content);
    fs.utimesSync(file, READ, CHANGED);
  }

  #withMarkers(text, file) {
    return text.replaceAll("%MARK%", () => {
      const marker = `MARK${this.#origins.size}X`;
      this.#origins.set(marker, file);
      return marker;
    });
  }

  #withHome(text) {
    return text.replace(/^~(?=\/|$)/, this.home);
  }

  #resolve(name) {
    const file = path.resolve(this.project, this.#withHome(name));
    if (!file.startsWith(`${this.#root}/`)) throw new Error(`${name} is outside the home folder`);
    return file;
  }
}

function bash(script, cwd, env, timeout) {
  const options = { cwd, env, timeout, killSignal: "SIGKILL", encoding: "latin1", maxBuffer: MAX_OUTPUT };
  const result = spawnSync("/bin/bash", ["--norc", "-c", script], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  if (result.error && !["ETIMEDOUT", "ENOBUFS"].includes(result.error.code)) throw result.error;
  endStragglers();
  return result;
}

/** All other processes of the sandbox are the command's. */
function endStragglers() {
  if (process.pid !== 2) throw new Error("this must run inside the sandbox");
  try {
    process.kill(-1, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

function snapshot(file, entries = new Map()) {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return entries;
  entries.set(file, stats);
  // A command may have taken away the permissions that it takes to look at its work.
  const needed = stats.isDirectory() ? 0o700 : 0o400;
  if ((stats.mode & needed) !== needed) fs.chmodSync(file, stats.mode | needed);
  if (stats.isDirectory()) for (const name of fs.readdirSync(file)) snapshot(`${file}/${name}`, entries);
  return entries;
}

/** A folder does not count as changed just because its entries are. */
const isSame = (before, after) =>
  before &&
  after &&
  before.mode === after.mode &&
  before.ino === after.ino &&
  (before.isDirectory() || (before.size === after.size && before.mtimeMs === after.mtimeMs));

function contentOf(file, stats) {
  if (stats?.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
  return `${stats?.mode} ${stats?.isFile() ? fs.readFileSync(file, "latin1") : ""}`;
}

function resetAccessTime(file, entries) {
  if (!wasRead(fs.statSync(file))) return;
  fs.utimesSync(file, READ, entries.get(file).mtimeMs / 1000);
  entries.set(file, fs.statSync(file));
}

const wasRead = ({ atimeMs }) => atimeMs !== READ * 1000;

const markersIn = (text) => text.match(MARKER) ?? [];
const markersOf = (file) => markersIn(fs.readFileSync(file, "latin1"));

const markersCopiedTo = (file, stats, holders) =>
  stats?.isFile() ? markersOf(file).filter((marker) => !holders.get(marker)?.has(file)) : [];
