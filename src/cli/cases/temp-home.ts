import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { BaseFolders } from "../../config/locations.ts";
import { realDisk } from "../../paths/disk.ts";
import { expandTilde } from "../../paths/native.ts";
import { POSIX, WINDOWS } from "../../paths/notation.ts";
import { PathContext } from "../../paths/path-context.ts";
import type { CaseContent } from "./case-file.ts";

/** The throw-away home folder of one case, with a project at `~/work/app`. */
export class TempHome implements BaseFolders {
  readonly #root = fs.realpathSync(fs.mkdtempSync(path.join(scratchFolder(), "pi-permit-")));
  readonly home = path.join(this.#root, "user");
  readonly cwd = path.join(this.home, "work/app");
  readonly agentDir = path.join(this.home, ".pi/agent");

  constructor() {
    for (const folder of [this.cwd, this.agentDir]) fs.mkdirSync(folder, { recursive: true });
  }

  /** Returns a copy with `{{home}}` and `{{cwd}}` replaced in every string. */
  fillIn<T>(value: T): T {
    const inJson = (name: "home" | "cwd"): string => JSON.stringify(this[name]).slice(1, -1);
    return JSON.parse(JSON.stringify(value).replace(/\{\{(home|cwd)\}\}/g, (_, name) => inJson(name)));
  }

  write(files: Readonly<Record<string, CaseContent | undefined>>): void {
    for (const [name, content] of Object.entries(files)) if (content !== undefined) this.#writeOne(name, content);
  }

  pathOf(name: string): string {
    return path.resolve(this.cwd, expandTilde(name, this.home));
  }

  remove(): void {
    fs.rmSync(this.#root, { recursive: true, force: true });
  }

  #writeOne(name: string, content: CaseContent): void {
    const file = this.pathOf(name);
    const notation = process.platform === "win32" ? WINDOWS : POSIX;
    const paths = new PathContext({ cwd: this.cwd, home: this.home, notation, disk: realDisk });
    if (!paths.contains(paths.home, paths.real(paths.absolute(file))))
      throw new Error(`The file ${name} is outside the case's home folder.`);
    fs.mkdirSync(name.endsWith("/") ? file : path.dirname(file), { recursive: true });
    if (name.endsWith("/")) return;
    if (typeof content === "string") fs.writeFileSync(file, content);
    else if (typeof content.symlink === "string") fs.symlinkSync(expandTilde(content.symlink, this.home), file);
    else fs.writeFileSync(file, JSON.stringify(content, null, 2));
  }
}

/** Avoids `/tmp` if it can, because a rule for `/tmp/*` would match every file of the case. */
function scratchFolder(): string {
  try {
    fs.accessSync("/var/tmp", fs.constants.W_OK);
    return "/var/tmp";
  } catch {
    return os.tmpdir();
  }
}
