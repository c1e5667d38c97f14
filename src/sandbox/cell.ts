import fs from "node:fs";
import path from "node:path";
import { digestOf } from "../text/digest.ts";
import { once } from "../util/memoise.ts";
import type { Confinement, Zone } from "./backend.ts";
import { environmentIn, prepareCache } from "./environment.ts";
import { evictIntruders, type Others } from "./intruders.ts";
import type { Layout } from "./layout.ts";
import { grants } from "./listings.ts";
import type { StandIns } from "./stand-ins.ts";
import { Survey } from "./survey.ts";
import type { Terms } from "./terms.ts";

/** Each costs the start of a command half a millisecond, and more the more there are. */
const MAX_MOUNTS = 500;

/** A pipe that stops the machine. A read-only mount does not close a pipe. */
const INIT_PIPE = "/run/initctl";

export interface Eviction {
  readonly files: readonly string[];
  readonly refuge: string;
}

/** The place of one confined command: laid out from the policy, and searched for intruders after the run. */
export class Cell {
  readonly #terms: Terms;
  readonly #store: string;
  readonly #layout: Layout;

  /** `store` is the sandbox's own folder. Throws, with the cause, if the policy cannot be enforced here. */
  constructor(terms: Terms, store: string, hiddenPaths: readonly string[]) {
    const { paths } = terms;
    if (!grants(fs.statSync(paths.realCwd), 0o7)) throw new Error("Pi runs as root, and the project is another user's");
    const layout = new Survey(terms).take();
    this.#terms = terms;
    this.#store = store;
    this.#layout = layout;
    for (const real of [...hiddenPaths, this.#refuges, INIT_PIPE]) {
      const kind = paths.disk.kind(real);
      if (kind && kind !== "link") layout.limit({ path: real, access: "none", folder: kind === "folder" });
    }
    if (layout.accessAt(paths.realCwd) === "none") throw new Error("the rules do not let commands read the project");
  }

  /** Throws if there are too many. */
  mounts(): Layout["mounts"] {
    const { zones, pinned } = this.#layout.mounts;
    if (zones.length + pinned.length > MAX_MOUNTS)
      throw new Error(`the rules set more than ${MAX_MOUNTS} files and folders apart, such as ${typical(zones)}`);
    return { zones, pinned };
  }

  open(inherited: NodeJS.ProcessEnv, standIns: StandIns): Confinement {
    const { paths } = this.#terms;
    const layout = this.#layout;
    const cache = path.join(this.#store, "caches", digestOf(paths.realCwd).replace(/\W/g, "").slice(0, 16));
    prepareCache(cache, paths.home);
    layout.set({ path: cache, access: "write", folder: true });
    for (const folder of standIns.make((one) => layout.accessAt(one) === "write"))
      layout.add({ path: folder, access: "read", folder: true });
    const mayUseTemp = layout.accessAt(paths.real(paths.absolute(inherited.TMPDIR || "/tmp"))) === "write";
    const environment = environmentIn(cache, inherited, mayUseTemp);
    return { ...this.mounts(), cwd: paths.realCwd, environment };
  }

  /** Returns what the command made and was not allowed to, if anything. */
  evict(others: Others): Eviction | undefined {
    const refuge = once(() => {
      fs.mkdirSync(this.#refuges, { recursive: true, mode: 0o700 });
      return fs.mkdtempSync(path.join(this.#refuges, `${new Date().toISOString().slice(0, 10)}-`));
    });
    const files = evictIntruders(this.#terms, this.#layout, others, refuge);
    return files.length ? { files, refuge: refuge() } : undefined;
  }

  get #refuges(): string {
    return path.join(this.#store, "set-aside");
  }
}

/** The one in the middle is likely to lie in the folder that holds most. */
const typical = (zones: readonly Zone[]): string | undefined =>
  zones.map((zone) => zone.path).sort()[zones.length >> 1];
