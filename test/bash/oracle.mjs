import { evaluate } from "../../src/engine/evaluate.ts";
import { GLOBAL_CONFIG, makeHome } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";
import { inSandbox } from "./sandbox.mjs";

const FILES = {
  "README.md": "a\n",
  "secret.txt": "a\n",
  "src/main.txt": "a\n",
  "../other/notes.txt": "a\n",
  link: { symlink: "../other" },
  "alias.txt": { symlink: "secret.txt" },
};

/** For each marker, rules that deny it and nothing else. */
const RULES = {
  program: { bash: { "*": "allow", "forbidden *": "deny" } },
  secret: { bash: "allow", path: { "secret.txt": "deny" } },
  outside: { bash: "allow", external_directory: "deny" },
};

/** Compares what a real shell does, with no network and a read-only root, with what the gate says. */
export class Oracle {
  #folders = makeHome(FILES);
  #gates = Object.entries(RULES).map(([marker, rules]) => {
    const folders = { ...this.#folders, agentDir: `${this.#folders.root}/${marker}` };
    const config = GLOBAL_CONFIG.replace("~/.pi/agent", folders.agentDir);
    return [marker, openGate(undefined, { [config]: { permission: { "*": "allow", ...rules } } }, { folders })];
  });

  #shell;
  #dialect;

  /** `shell` is the program that runs the commands, and `dialect` what the gate is told about it. */
  constructor(shell = "bash", dialect = "bash") {
    this.#shell = shell;
    this.#dialect = dialect;
  }

  /** The gate's verdict under the rules for each marker. */
  verdicts(command, dialect = this.#dialect) {
    const call = { name: "bash", input: { command }, shell: { dialect } };
    return Object.fromEntries(
      this.#gates.map(([marker, { gate }]) => [marker, evaluate({ call }, gate.context({})).verdict]),
    );
  }

  /** For each command: the markers that the shell reached, and the gate's verdict under the rules for each marker. */
  async compare(commands) {
    const reached = await this.#run(commands);
    return commands.map((command, index) => ({
      command,
      reached: reached[index],
      verdicts: this.verdicts(command),
    }));
  }

  #run(commands) {
    const { root, home, cwd, resolve } = this.#folders;
    const mounts = ["--tmpfs", "/run", "--ro-bind", home, "/run/template", "--tmpfs", root];
    const markers = { secret: resolve("secret.txt"), outside: resolve("../other/notes.txt") };
    return inSandbox("inside.mjs", mounts, {
      template: "/run/template",
      home,
      cwd,
      markers,
      commands,
      shell: this.#shell,
    });
  }
}

/** The commands that reached a marker which the gate would have let them reach. */
export const missed = (results) =>
  results.filter(({ reached, verdicts }) => reached.some((marker) => verdicts[marker] === "allow"));
