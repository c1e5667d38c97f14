// Asks a package manager which registry it uses by default. That takes a moment, so the answers are stored.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ignoreErrors } from "../paths/disk.ts";
import { findProgram, isOutsideProject } from "../paths/native.ts";
import type { PathContext } from "../paths/path-context.ts";
import { fileNameFor } from "../text/digest.ts";
import { writeAtomically } from "../util/update-file.ts";

const TIMEOUT_MS = 5000;
/** A program behind a version manager's shim can change without a trace. */
const MAX_AGE_MS = 24 * 60 * 60 * 1000;

/** The variables that lead to a program. The others could hold settings, which are read apart. */
const KEPT = /^(?:HOME|XDG_\w+|(?:ASDF|MISE|NVM|PYENV|RUSTUP|VOLTA)_\w+|GOROOT)$/;
const OFFLINE = { COREPACK_ENABLE_NETWORK: "0", GOTOOLCHAIN: "local", RUSTUP_AUTO_INSTALL: "0", GOENV: "off" };

const VERBOSE = { CARGO_LOG: "network=debug" };

const inMemory = new Map<string, string>();

/** What a command prints, or nothing if its program is not installed. */
export function outputOf([name = "", ...args]: readonly string[], paths: PathContext, storeFolder: string): string {
  const program = findProgram(name, paths);
  if (!program) return "";
  const version = ignoreErrors(() => fs.statSync(program).mtimeMs);
  const file = path.join(storeFolder, `${fileNameFor(JSON.stringify([program, version, args]))}.txt`);
  const output = inMemory.get(file) ?? readIfFresh(file) ?? runAndStore(program, args, paths, file);
  inMemory.set(file, output);
  return output;
}

const readIfFresh = (file: string): string | undefined =>
  ignoreErrors(() => (Date.now() - fs.statSync(file).mtimeMs < MAX_AGE_MS ? fs.readFileSync(file, "utf8") : undefined));

/** It runs in the root folder, where no project's settings apply, and nothing of the project is on its `PATH`. */
function runAndStore(program: string, args: readonly string[], paths: PathContext, file: string): string {
  const kept = Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT.test(name)));
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => isOutsideProject(folder, paths));
  const scratch = ignoreErrors(() => fs.mkdtempSync(path.join(os.tmpdir(), "pi-permit-")));
  const env = {
    ...kept,
    ...OFFLINE,
    ...VERBOSE,
    PATH: folders.join(path.delimiter),
    CARGO_HOME: scratch,
    npm_config_cache: scratch,
  };
  const options = { cwd: "/", env, encoding: "utf8", timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
  const { stdout, stderr, error } = process.getBuiltinModule("node:child_process").spawnSync(program, args, options);
  if (scratch) fs.rmSync(scratch, { recursive: true, force: true });
  const output = stdout?.trim() || stderr || "";
  if (!error) ignoreErrors(() => writeAtomically(file, output));
  return output;
}
