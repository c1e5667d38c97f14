import * as v from "valibot";
import { parseJsonc } from "../config/formats/jsonc.ts";
import { plainValue } from "../config/formats/node.ts";
import { messageOf } from "../text/display.ts";
import { updateFile } from "../util/update-file.ts";
import { type Content, WatchedFile } from "../util/watched-file.ts";
import { type Approval, identityOf, RULE_GRANT } from "./grant.ts";
import { GrantSet } from "./grant-set.ts";
import type { Project } from "./project.ts";

const VERSION = 1;
const SAVED_GRANT = v.looseObject({ project: v.string(), ...RULE_GRANT.entries });
const FILE = v.looseObject({ version: v.literal(VERSION), approvals: v.array(SAVED_GRANT) });

export type SavedGrant = v.InferOutput<typeof SAVED_GRANT>;
type Stored = v.InferOutput<typeof FILE>;

/** The approvals that a person gave for always. One file serves every project and every process. */
export class SavedApprovals {
  readonly #file: WatchedFile;
  readonly #project: Project;
  readonly #warn: (message: string) => void;
  #content: Content;
  #grantSet = new GrantSet();

  constructor(file: string, project: Project, warn: (message: string) => void) {
    this.#file = new WatchedFile(file);
    this.#project = project;
    this.#warn = warn;
  }

  /** This project's grants, as the file has them now. A damaged file is reported once, and grants nothing. */
  get grantSet(): GrantSet {
    const content = this.#file.read();
    if (content === this.#content) return this.#grantSet;
    this.#content = content;
    this.#grantSet = new GrantSet();
    try {
      const own = this.#parse(content).approvals.filter((saved) => this.isOfThisProject(saved));
      this.#grantSet.add(own.map((saved) => this.#project.toAbsolute(saved)));
    } catch (error) {
      this.#warn(`${messageOf(error)} Until it is mended or removed, no saved approval counts and none is added.`);
    }
    return this.#grantSet;
  }

  /** Those of every project, as they are stored. Throws if the file is damaged. */
  ofAllProjects(): SavedGrant[] {
    return this.#parse(this.#file.read()).approvals;
  }

  isOfThisProject({ project }: SavedGrant): boolean {
    return project === this.#project.id;
  }

  remove(chosen: readonly SavedGrant[]): Promise<void> {
    const keyOf = (saved: SavedGrant): string => `${saved.project}\0${identityOf(saved)}`;
    const gone = new Set(chosen.map(keyOf));
    return this.#update((saved) => !gone.has(keyOf(saved)), []);
  }

  save(approval: Approval): Promise<void> {
    const [project, saved] = [this.#project.id, new Date().toISOString()];
    const fresh = approval.map((ruleGrant) => ({ project, ...this.#project.toRelative(ruleGrant), saved }));
    return this.#replace(approval, fresh);
  }

  revoke(approval: Approval): Promise<void> {
    return this.#replace(approval, []);
  }

  #replace(approval: Approval, fresh: readonly SavedGrant[]): Promise<void> {
    const gone = new Set(approval.map(identityOf));
    return this.#update(
      (saved) => !this.isOfThisProject(saved) || !gone.has(identityOf(this.#project.toAbsolute(saved))),
      fresh,
    );
  }

  /** Throws if the file is damaged, and leaves it as it is. */
  #update(stays: (saved: SavedGrant) => boolean, fresh: readonly SavedGrant[]): Promise<void> {
    return updateFile(this.#file.path, () => {
      const stored = this.#parse(new WatchedFile(this.#file.path).read());
      return `${JSON.stringify({ ...stored, approvals: [...stored.approvals.filter(stays), ...fresh] }, null, 2)}\n`;
    });
  }

  #parse(content: Content): Stored {
    if (content === undefined) return { version: VERSION, approvals: [] };
    const damaged = (cause: string): Error =>
      new Error(`Cannot read the saved approvals in ${this.#file.path}: ${cause}.`);
    if (content instanceof Error) throw damaged(content.message);
    const { node, error } = parseJsonc(content);
    if (error || !node) throw damaged(`line ${error?.line}: ${error?.message}`);
    const { output, issues: [issue] = [] } = v.safeParse(FILE, plainValue(node));
    if (!issue) return output as Stored;
    const where = v.getDotPath(issue);
    const newer = where === "version" && Number(issue.input) > VERSION;
    throw damaged(
      newer ? `its version ${issue.input} is of a newer release` : `at '${where ?? "the top"}': ${issue.message}`,
    );
  }
}
