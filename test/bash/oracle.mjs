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

/** Compares what real bash does, with no network and a read-only root, with what the gate says. */
export class Oracle {
  #folders = makeHome(FILES);
  #gates = Object.entries(RULES).map(([marker, rules]) => {
    const folders = { ...this.#folders, agentDir: `${this.#folders.root}/${marker}` };
    const config = GLOBAL_CONFIG.replace("~/.pi/agent", folders.agentDir);
    return [marker, openGate(undefined, { [config]: { permission: { "*": "allow", ...rules } } }, { folders })];
  });

  /** For each command: the markers that bash reached, and the gate's verdict under the rules for each marker. */
  async compare(commands) {
    const reached = await this.#run(commands);
    return commands.map((command, index) => ({
      command,
      reached: reached[index],
      verdicts: Object.fromEntries(this.#gates.map(([marker, gate]) => [marker, gate.verdict(command)])),
    }));
  }

  #run(commands) {
    const { root, home, cwd, resolve } = this.#folders;
    const mounts = ["--tmpfs", "/run", "--ro-bind", home, "/run/template", "--tmpfs", root];
    const markers = { secret: resolve("secret.txt"), outside: resolve("../other/notes.txt") };
    return inSandbox("inside.mjs", mounts, { template: "/run/template", home, cwd, markers, commands });
  }
}

/** The commands that reached a marker which the gate would have let them reach. */
export const missed = (results) =>
  results.filter(({ reached, verdicts }) => reached.some((marker) => verdicts[marker] === "allow"));
