import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expandTilde, foldersAround } from "../paths/native.ts";
import { messageOf } from "../text/display.ts";
import { asObject, type JsonObject } from "../util/json.ts";
import { WatchedFile } from "../util/watched-file.ts";

/** With one of these in `.pi`, Pi asks whether to trust the project. */
const NEEDING_TRUST = "settings.json mcp.json extensions skills prompts themes SYSTEM.md APPEND_SYSTEM.md".split(" ");

export const agentFolder = (): string => path.resolve(expandTilde(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent"));

export function sessionsFolder(agentDir: string, cwd: string): string {
  const settings = [path.join(cwd, ".pi"), agentDir].map((folder) => readPiFile(path.join(folder, "settings.json")));
  const chosen = [process.env.PI_CODING_AGENT_SESSION_DIR, ...settings.map(({ sessionDir }) => sessionDir)].find(
    (folder) => folder && typeof folder === "string",
  );
  return chosen ? path.resolve(cwd, expandTilde(String(chosen))) : path.join(agentDir, "sessions");
}

/** Whether Pi trusts a project without asking: by the nearest saved decision, else by its default. */
export const isTrustedByPi = (agentDir: string, cwd: string): boolean =>
  savedTrust(agentDir, cwd) ?? (!needsTrust(cwd) || trustsAll(agentDir));

/** Whether the user has chosen to trust it. Pi also calls a project trusted that has nothing to trust. */
export const wasTrustedInPi = (agentDir: string, cwd: string): boolean =>
  savedTrust(agentDir, cwd) ?? trustsAll(agentDir);

/**
 * Whether the user trusts a folder above the working folder. In Pi a decision holds for the folders beneath, and never
 * for those above. Whoever distrusts the working folder wants no project to loosen the rules there.
 */
export function isTrustedAbove(agentDir: string, folder: string, cwd: string): boolean {
  try {
    return wasTrustedInPi(agentDir, folder) && savedTrust(agentDir, cwd) !== false;
  } catch {
    // Pi carries on with settings that it cannot read, and says so itself.
    return false;
  }
}

function savedTrust(agentDir: string, cwd: string): boolean | undefined {
  const decisions = readPiFile(path.join(agentDir, "trust.json"));
  return foldersAround(fs.existsSync(cwd) ? fs.realpathSync(cwd) : cwd)
    .map((folder) => decisions[folder])
    .find((decision) => typeof decision === "boolean");
}

const trustsAll = (agentDir: string): boolean =>
  readPiFile(path.join(agentDir, "settings.json")).defaultProjectTrust === "always";

const needsTrust = (cwd: string): boolean =>
  [
    ...NEEDING_TRUST.map((name) => path.join(cwd, ".pi", name)),
    ...foldersAround(cwd)
      .filter((folder) => folder !== os.homedir())
      .map((folder) => path.join(folder, ".agents/skills")),
  ].some((file) => fs.existsSync(file));

export function readPiFile(file: string): JsonObject {
  const content = new WatchedFile(file).read();
  try {
    if (content instanceof Error) throw content;
    return asObject(JSON.parse(content?.trim() || "{}"));
  } catch (error) {
    throw new Error(`Cannot read Pi's ${file}: ${messageOf(error)}`);
  }
}
