import { isKnown } from "../../../effects/placeholders.ts";
import { textSubcommands } from "../../helpers/entries.ts";
import { withoutTilde } from "../../helpers/network.ts";
import { settingsFile } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions, ValueRole } from "../../spec.ts";

/** An invented option that carries a further command. It cannot clash, because tmux has no long options. */
const NEXT_COMMAND = "--then";

/** A word that ends in `;` ends a tmux command. Each further command is packed into an option, and runs on its own. */
function packSequence(words: readonly string[]): readonly string[] {
  const commands: string[][] = [[]];
  for (const word of words) {
    const ends = word.endsWith(";") && !word.endsWith("\\;");
    if (word !== ";") commands.at(-1)?.push(ends ? word.slice(0, -1) : word);
    if (ends) commands.push([]);
  }
  const [first = [], ...others] = commands.filter((command) => command.length);
  return [...others.flatMap((command) => [NEXT_COMMAND, command.join("\0")]), ...first];
}

/** `#(…)` in a format is a shell command. */
const tmuxFormat: ValueRole = (text, actions) => {
  if (text.includes("#(") || !isKnown(text)) actions.possibleCommand(text.replaceAll("#(", "\n("));
};

/** One word is shell code, and several words are run directly as a command. */
function recordCommand({ operands }: Arguments, actions: ProgramActions): void {
  if (operands.length === 1) actions.shell(operands[0]);
  else actions.run(operands);
}

const launchCommand = (names: string, flags: string, values: string): Program => ({
  names,
  flags,
  values: `-t ${values}`,
  options: { "-c": "folder", "-e": (assignment, actions) => actions.assign(assignment), "-F": tmuxFormat },
  optionsFirst: true,
  rest: "text",
  also: recordCommand,
});

const NAMED_KEY = /^(?:Enter|KPEnter|Escape|Tab|BSpace|Up|Down|Left|Right|Home|End|[CM]-.)$/i;

function recordSentKeys(args: Arguments, actions: ProgramActions): void {
  const typed = (key: string): string => (NAMED_KEY.test(key) ? "\n" : key.replace(/^Space$/i, " "));
  const byCode = (key: string): string => String.fromCharCode(Number.parseInt(key, 16) || 10);
  const keys = args.has("-l") ? args.operands : args.operands.map(args.has("-H") ? byCode : typed);
  if (keys.join("").trim()) actions.possibleCommand(keys.join(""));
}

const listCommand = (names: string): Program => ({
  names,
  flags: "-a -s",
  values: "-t",
  options: { "-F -f": tmuxFormat },
  rest: "text",
  readOnly: true,
});

/** `-X` sends a command to a running screen, and `stuff` types its text. */
function recordScreenCommand({ operands: [command, ...words] }: Arguments, actions: ProgramActions): void {
  if (command === "hardcopy") actions.file("write", words.at(-1) ?? "");
  else if (words.length) actions.possibleCommand(words.join(" ").replace(/\\[nr]|\^[MJ]|\r/g, "\n"));
}

export const tmuxScreen: Program[] = [
  {
    names: "tmux",
    needs: "services",
    flags: "-2 -C -D -l -N -u -v -V",
    values: "-L -S -T",
    options: {
      "-c": "shell",
      "-f": settingsFile,
      [NEXT_COMMAND]: (command, actions) => actions.run(["tmux", ...command.split("\0")]),
    },
    harmless: `-2 -u -L -S ${NEXT_COMMAND}`,
    rewrite: packSequence,
    variants: [{ when: ({ words }) => words.join() === "-V", readOnly: true }],
    // Commands can be shortened, and many of them take a command to run later.
    unlisted: (words, actions) => {
      for (const word of words.slice(1)) if (!word.startsWith("-")) actions.possibleCommand(word);
    },
    subcommands: [
      launchCommand("new-session new", "-A -d -D -E -P -X", "-f -n -s -x -y"),
      launchCommand("new-window neww", "-a -b -d -k -P -S", "-n"),
      launchCommand("split-window splitw split", "-b -d -f -h -I -v -P -Z", "-l -p"),
      launchCommand("respawn-pane respawnp", "-k", ""),
      launchCommand("respawn-window respawnw", "-k", ""),
      launchCommand("run-shell run", "-b -C", "-d"),
      launchCommand("pipe-pane pipep", "-I -O -o", ""),
      {
        names: "display-popup popup",
        flags: "-B -C -E",
        values: "-b -c -e -h -s -S -t -T -w -x -y",
        options: { "-d": "folder" },
        optionsFirst: true,
        rest: "text",
        also: recordCommand,
      },
      {
        names: "if-shell if",
        flags: "-b -F",
        values: "-t",
        first: ["shell"],
        rest: (text, actions) => actions.shell(`tmux ${text}`),
      },
      {
        names: "send-keys send send-key",
        flags: "-F -H -K -l -M -R -X",
        values: "-c -N -t",
        optionsFirst: true,
        rest: "text",
        also: recordSentKeys,
      },
      {
        names: "capture-pane capturep",
        flags: "-a -e -p -P -q -C -J -N -T",
        values: "-b -E -S -t",
        rest: "text",
        variants: [{ when: "-p", readOnly: true }],
      },
      {
        names: "display-message display",
        flags: "-a -p -v",
        values: "-c -d -t",
        options: { "-F": tmuxFormat },
        rest: tmuxFormat,
      },
      {
        names: "load-buffer loadb",
        values: "-b -t",
        rest: (path, actions) => actions.file("read", withoutTilde(path)),
      },
      { names: "save-buffer saveb", values: "-b", rest: (path, actions) => actions.file("write", withoutTilde(path)) },
      { names: "source-file source", values: "-t", rest: "read", task: "exact" },
      ...["list-sessions ls", "list-windows lsw", "list-panes lsp", "list-clients lsc", "has-session has"].map(
        listCommand,
      ),
      ...textSubcommands(
        `kill-server kill-session kill-window|killw kill-pane|killp attach-session|attach|a select-pane|selectp
        select-window|selectw resize-pane|resizep resize-window|resizew clear-history|clearhist`,
        { values: "-t -x -y" },
      ),
    ],
    examples: {
      "tmux new-session -d -s src -x 80 'make; make all'": "run make, run make all",
      "tmux new -d -c src cat b.txt": "run cat b.txt, read src/b.txt",
      "tmux new -d \\; splitw -h make": "run tmux splitw -h make, run make",
      "tmux send-keys -t src ma ke Space all Enter": "names make all",
      "tmux send-keys -t src C-c": "",
      "tmux capture-pane -t src -p -S -50": "read-only",
      "tmux ls -F '#(make)'": "names make",
      "tmux new-w make": "names make",
      "tmux kill-session -t src": "",
    },
  },
  {
    names: "screen",
    needs: "services",
    flags: "-A -a -d -D -m -L -q -U -O -r -R -x -X -Q -ls|-list -wipe -v|--version",
    values: "-S -p -t -T -h -e",
    options: { "-c": "read", "-s": "program", "-Logfile": "write" },
    rest: "command",
    variants: [
      { when: (args) => args.has("-r -R -x -ls -wipe") || (args.has("-d -D") && !args.has("-m")), rest: "text" },
      { when: (args) => args.has("-ls -v") && args.hasOnly("-ls -v"), readOnly: true },
      { when: "-X -Q", rest: "text", also: recordScreenCommand },
    ],
    examples: {
      "screen -dmS src make -j4": "run make -j4",
      "screen -S src -X stuff 'make all\\n'": "names make all",
      "screen -r src": "",
      "screen -ls": "read-only",
    },
  },
];
