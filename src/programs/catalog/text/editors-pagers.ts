import { gzipNames } from "../../helpers/files.ts";
import { readsIfExists } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const FROM_INPUT = "the editor takes commands from its standard input";

/** Whether an ex command only moves, substitutes plain text, saves or quits. */
const staysInFile = (command: string): boolean =>
  /^(?:[wqxa]{0,3}!?|write|quit!?|update|d|p|s\/.*|\/[^/]*(?:\/d?)?)$/.test(command) &&
  !/\\=|[\uFDD0-\uFDD2]/.test(command);

function readExCommand(command: string, actions: ProgramActions): void {
  const [, verb, path = ""] =
    /^(r|read|w|write|wq|x|sav|saveas|e|edit)!? +(?:>> *)?([^\s`%#$*~+!]+)$/.exec(command) ?? [];
  if (verb?.startsWith("r")) actions.file("read", path);
  else if (verb) actions.file(verb.startsWith("e") ? "edit" : "write", path);
  else if (!staysInFile(command)) actions.unknown("an editor command can run anything");
}

/** A line of ex commands. `!` takes the rest of the line, bars included. */
function readExLine(line: string, actions: ProgramActions): void {
  const parts = line.split("|");
  for (const [index, part] of parts.entries()) {
    const command = part.replace(/^[\s:%\d,.$]*(?:sil(?:ent)?!? +)?/, "");
    const [, code] = /^(?:(?:r|read) ?|(?:w|write) )?!(.*)$/s.exec(command) ?? [];
    if (code !== undefined) {
      actions.shell([code, ...parts.slice(index + 1)].join("|"));
      return;
    }
    readExCommand(command.trim(), actions);
  }
}

function readExCommands(commands: string, actions: ProgramActions): void {
  for (const line of commands.split("\n")) readExLine(line, actions);
}

function fileOrExCommand(word: string, actions: ProgramActions): void {
  if (word.startsWith("+")) readExCommands(word.slice(1), actions);
  else actions.file("edit", word);
}

/** Unless the editor is told to quit, it takes its standard input as typed keys. */
function recordTypedInput(args: Arguments, actions: ProgramActions): void {
  const commands = [...args.values("-c"), ...args.operands.filter((word) => word.startsWith("+"))];
  const quits = commands.some((command) => /(?:^|[+:| ])(?:w?qa?|xa?|quit)!?$/.test(command));
  if (!quits && !args.has("-h --version")) actions.unknown(FROM_INPUT);
}

function editorScript(path: string, actions: ProgramActions): void {
  if (/^(?:NONE|NORC|DEFAULTS)$/.test(path)) return;
  actions.file("read", path);
  actions.unknown("an editor script can run anything");
}

/** `+cmd` is typed into the pager, where `!` and `|` start a shell. */
function fileOrPagerCommand(word: string, actions: ProgramActions): void {
  if (!word.startsWith("+")) actions.file("read", word);
  else if (!/^\+{1,2}(?:\d*[FGgp]?|[/?][^\n\r\uFDD0-\uFDD2]*)$/.test(word))
    actions.unknown("a pager command can run anything");
}

/** Pagers and editors. */
export const editorsPagers: Program[] = [
  {
    names: "less",
    flags: `-a -A -B -c -C -d -e|--quit-at-eof -E -f|--force -F|--quit-if-one-screen -g -G -i|--ignore-case -I -J -K -L -m -M
      -n|--line-numbers -N|--LINE-NUMBERS -q|--quiet -Q -r|--raw-control-chars -R|--RAW-CONTROL-CHARS -s
      -S|--chop-long-lines -u -U -w -W -X|--no-init -~ -NUM --follow-name --mouse --use-color -?|--help -V|--version`,
    values: "-b|--buffers -D|--color -h -j -p|--pattern -P|--prompt -x|--tabs -y -z|--window -#|--shift",
    options: {
      "-o|--log-file -O|--LOG-FILE": "write",
      "-T|--tag-file": "read",
      "-k|--lesskey-file --lesskey-src": editorScript,
    },
    rest: fileOrPagerCommand,
    readOnly: true,
    examples: {
      "less a.txt -j b.txt": "read-only, read a.txt, read b.txt",
      "less -RN +/usr -p /x a.txt": "read-only, read a.txt",
      "less -o out": "edits, write out",
      "less '+!make' a.txt": "read a.txt, unknown",
    },
  },
  {
    // These scripts read their files through gzip.
    names: "zless zmore",
    flags: "-N -R -S -X -F -i --help --version",
    rest: (word, actions) => {
      fileOrPagerCommand(word, actions);
      for (const name of gzipNames(word)) readsIfExists(name, actions);
    },
    readOnly: true,
    examples: { "zless -N a.gz": "read-only, read a.gz" },
  },
  {
    names: "more",
    flags: `-NUM -d|--silent -f|--logical -l|--no-pause -c|--print-over -p|--clean-print -e|--exit-on-eof -s|--squeeze
      -u|--plain -h|--help -V|--version`,
    values: "-n? --lines",
    rest: fileOrPagerCommand,
    readOnly: true,
    examples: { "more +10 a.txt": "read-only, read a.txt" },
  },
  {
    names: "bat batcat",
    flags: `-A|--show-all -p|--plain -d|--diff -n|--number -f|--force-colorization -P|--no-paging -S|--chop-long-lines
      -s|--squeeze-blank -u|--unbuffered -L|--list-languages --list-themes --no-config -h|--help -V|--version`,
    values: `-l|--language -H|--highlight-line --file-name --diff-context --tabs --wrap --terminal-width --color --italic-text
      --decorations --paging -m|--map-syntax --ignored-suffix --theme --style -r|--line-range`,
    options: { "--pager": "shell" },
    rest: "read",
    readOnly: true,
    variants: [{ when: ({ words }) => words[0] === "cache", readOnly: false }],
    examples: {
      "bat -pp -r 1:20 --file-name /x a.txt": "read-only, read a.txt",
      "bat --pager make a.txt": "read a.txt, run make",
    },
  },
  {
    names: "vim vi nvim ex view vimdiff",
    flags: `-v -e -E -es -Es -d -y -R -Z -m -M -b -C -N -n -r -L -A -H -x --clean --noplugin --not-a-term --headless -h|--help
      --version`,
    // In ex mode -s takes no value. Otherwise it names a script, which then counts as an operand.
    values: "-T -t -s? -V? -p? -o? -O?",
    options: {
      "-c --cmd": readExCommands,
      "-S -u -U": editorScript,
      "-q": "read",
      "-w -W --startuptime --log": "write",
      "-i": (path, actions) => actions.file("edit", path === "NONE" ? "" : path),
    },
    rest: fileOrExCommand,
    also: recordTypedInput,
    task: "exact",
    systemDanger: "system-edit",
    examples: {
      "vim -u NONE -es -c '%s/a/b/g' -c wq a.txt": "edit a.txt",
      "vim '+r b.txt | w! ../other/c' +q a.txt": "read b.txt, write ../other/c, edit a.txt",
      "nvim --headless -c ':silent !make all' -c qa": "run make all",
      "vim -c 'call system(x)' -c q": "unknown",
      "vim '+/x/!make' +q a.txt": "edit a.txt, unknown",
      "ex -s a.txt": "edit a.txt, unknown",
    },
  },
  {
    names: "ed red",
    flags: `-E|--extended-regexp -G|--traditional -l|--loose-exit-status -q|--quiet|--silent -r|--restricted -s|--script
      -v|--verbose --strip-trailing-cr -h|--help -V|--version`,
    values: "-p|--prompt",
    rest: (word, actions) => (word.startsWith("!") ? actions.shell(word.slice(1)) : actions.file("edit", word)),
    also: (_, actions) => actions.unknown(FROM_INPUT),
    task: "exact",
    systemDanger: "system-edit",
    examples: { "ed -s a.txt": "edit a.txt, unknown", "ed '!make'": "run make, unknown" },
  },
  {
    names: "code codium cursor subl zed",
    flags: "-n|--new-window -r|--reuse-window -w|--wait -d|--diff -a|--add -g|--goto",
    rest: (word, actions) => actions.file("read", word.replace(/(?::\d+){1,2}$/, "")),
    // Its other options install extensions or open tunnels.
    variants: [
      {
        when: (args) => !args.hasOnly("-n -r -w -d -a -g") || /^(?:tunnel|serve-web)$/.test(args.operands[0] ?? ""),
        task: "exact",
      },
    ],
    examples: { "code -g a.txt:3": "read a.txt" },
  },
  {
    names: "nano pico",
    values: "-J|--guidestripe -Q|--quotestr -T|--tabsize -X|--wordchars -Y|--syntax -r|--fill",
    options: {
      "-C|--backupdir": "write",
      "-f|--rcfile": "read",
      "-o|--operatingdir": "folder",
      "-s|--speller": "shell",
    },
    rest: (word, actions) => actions.file("edit", word.startsWith("+") ? "" : word),
    systemDanger: "system-edit",
    examples: { "nano -T 4 +10 a.txt": "edit a.txt" },
  },
];
