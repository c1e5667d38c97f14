export type Level = "none" | "read" | "write";

/** A real path, whose access holds for all beneath it that no deeper zone names. */
export interface Zone {
  readonly path: string;
  readonly access: Level;
  readonly folder: boolean;
}

/** What a confined command may reach. It has no network, no socket of the host's and no outside process. */
export interface Confinement {
  /** Outer zones come first. Whatever none of them holds is read-only. */
  readonly zones: readonly Zone[];
  /** Writable folders that must keep their names, or what is restricted in them would be free under another. */
  readonly pinned: readonly string[];
  readonly cwd: string;
  readonly environment: NodeJS.ProcessEnv;
}

export interface Command {
  readonly words: readonly string[];
  /** Ends it, and all that it has started. */
  readonly signal: AbortSignal;
  output(data: Buffer): void;
}

export interface Ending {
  readonly exitCode: number;
  /** Set if the sandbox was not set up, so that nothing ran. */
  readonly obstacle?: string;
  /** Processes were still running in the background, and ended with the command. */
  readonly stragglers: boolean;
}

/** One system's way to confine a command. */
export interface Backend {
  /** Why it cannot work on this machine, if it cannot. It completes "The sandbox cannot start: …". */
  obstacle(): string | undefined;
  /** Runs the command only if `holds`, which is asked while the sandbox is set up. Settles once no process of it is left. */
  run(command: Command, confinement: Confinement, holds: () => boolean): Promise<Ending>;
}
