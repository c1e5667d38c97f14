import { isKnown, WORDS } from "../../effects/holes.ts";
import type { Arguments } from "../arguments.ts";
import type { Deeds } from "../deeds.ts";
import type { Program } from "../form.ts";

const wrapper = { standing: "wrapper", rest: "command" } as const;

/** `NAME=value… command…` */
function assignsAndRuns({ operands }: Arguments, deeds: Deeds): void {
  const start = operands.findIndex((word) => word !== "-" && !word.includes("="));
  for (const word of start < 0 ? operands : operands.slice(0, start)) if (word !== "-") deeds.assign(word);
  if (start >= 0) deeds.run(operands.slice(start));
}

const SPLIT_OPTION = /^(?:-([iv0]*)S|--s[plitsrng-]*=?)(.*)$/s;

/** `env -S` splits its value into arguments. Its escapes and variables are left to be unknown. */
function splitString(words: readonly string[]): readonly string[] {
  const isValue = (index: number): boolean => /^-[a-z]*[uCPa]$|^--(?:unset|chdir)$/.test(words[index - 1] ?? "");
  const index = words.findIndex((word, at) => !isValue(at) && (SPLIT_OPTION.test(word) || !word.startsWith("-")));
  const [, flags, attached] = SPLIT_OPTION.exec(words[index] ?? "") ?? [];
  if (attached === undefined) return words;
  const parts = (attached || (words[index + 1] ?? "")).match(/(?:"[^"]*"|'[^']*'|[^\s"']+|\S)+/g) ?? [];
  const split = parts.map((part) =>
    /[\\$]/.test(part) || !isKnown(part) ? WORDS : part.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  return [
    ...words.slice(0, index),
    ...(flags ? [`-${flags}`] : []),
    ...split,
    ...words.slice(index + (attached ? 1 : 2)),
  ];
}

function runsOnItems(args: Arguments, deeds: Deeds): void {
  const placeholder = args.value("-I -J -i") ?? (args.has("-i") ? "{}" : undefined);
  const byLine = args.has("-0 -I -i") || /^(?:\n|\\n)$/.test(args.value("-d") ?? "");
  const known = !args.has("-a") && (byLine || !args.has("-d"));
  const items = known ? (byLine ? "stdin-lines" : "stdin-words") : "unknown";
  const batch = Number(args.value("-n") ?? (args.has("-L -l") ? 1 : Number.NaN)) || undefined;
  deeds.run(args.operands.length ? args.operands : ["echo"], {
    items,
    placeholder,
    batch,
    deleteDanger: "xargs-delete",
  });
}

/** GNU parallel joins its command into shell code, and has a language of its own for the arguments. */
function runsInParallel({ operands }: Arguments, deeds: Deeds): void {
  const end = operands.findIndex((word) => /^:::+\+?$/.test(word));
  const command = (end < 0 ? operands : operands.slice(0, end)).join(" ");
  const listed = end >= 0 && operands[end] === ":::" && !operands.slice(end + 1).some((word) => word.startsWith(":::"));
  const code = command.includes("{}") ? command.replaceAll("{}", '"$1"') : `${command} "$1"`;
  if (!command && listed) for (const job of operands.slice(end + 1)) deeds.shell(job);
  else if (!command || /\{[^}]+\}/.test(command) || (end >= 0 && !listed)) {
    deeds.shell(command);
    deeds.unknown("parallel builds its commands when it runs");
  } else if (listed) for (const item of operands.slice(end + 1)) deeds.shell(code, ["sh", item]);
  else deeds.run(["sh", "-c", code, "sh"], { items: "stdin-lines", batch: 1 });
}

const runsJoined = ({ operands }: Arguments, deeds: Deeds): void => deeds.shell(operands.join(" "));

export const wrappers: Program[] = [
  {
    names: "env",
    flags: "-i|--ignore-environment -0|--null -v|--debug --list-signal-handling --help --version",
    values: "-u|--unset -a|--argv0 --block-signal? --default-signal? --ignore-signal?",
    options: { "-C|--chdir": "folder", "-P": (folders, deeds) => deeds.assign(`PATH=${folders}`) },
    rewrite: splitString,
    inOrder: true,
    standing: "wrapper",
    rest: "text",
    also: assignsAndRuns,
    variants: [{ when: (args) => args.has("-i -u") || args.operands[0] === "-", freshEnvironment: true }],
    examples: {
      "env CI=1 make all": "no-allow, run make all",
      "env -u DEBUG -S 'make \"a b\"' c": "no-allow, run make a b c",
      "env -C ../other ls": "no-allow, run ls, in ../other, list ../other",
      env: "",
    },
  },
  {
    names: "timeout gtimeout",
    flags: "--foreground|-f --preserve-status|-p -v|--verbose",
    values: "-k|--kill-after -s|--signal",
    first: ["text"],
    ...wrapper,
    examples: { "timeout -k 1 --signal=TERM 5s make -j4": "no-allow, run make -j4" },
  },
  {
    names: "nice",
    flags: "-NUM",
    values: "-n|--adjustment",
    ...wrapper,
    examples: { "nice -10 make": "no-allow, run make" },
  },
  { names: "nohup", ...wrapper, examples: { "nohup make": "no-allow, run make" } },
  {
    names: "setsid",
    flags: "-c|--ctty -f|--fork -w|--wait",
    ...wrapper,
    examples: { "setsid -w make": "no-allow, run make" },
  },
  {
    names: "stdbuf gstdbuf",
    values: "-i|--input -o|--output -e|--error",
    ...wrapper,
    examples: { "stdbuf -oL make": "no-allow, run make" },
  },
  {
    names: "time gtime",
    flags: "-p|--portability -v|--verbose -a|--append -q|--quiet -l -h",
    values: "-f|--format",
    options: { "-o|--output": "write" },
    ...wrapper,
    examples: { "/usr/bin/time -o t.log make": "no-allow, write t.log, run make" },
  },
  {
    names: "ionice",
    flags: "-t|--ignore",
    values: "-c|--class -n|--classdata -p|--pid -P|--pgid -u|--uid",
    ...wrapper,
    variants: [{ when: "-p -P -u", rest: "text" }],
    examples: { "ionice -c 3 make": "no-allow, run make", "ionice -c 3 -p 1 2": "" },
  },
  {
    names: "taskset chrt",
    flags: "-a|--all-tasks -c|--cpu-list -p|--pid -b|--batch -f|--fifo -i|--idle -o|--other -r|--rr -v|--verbose",
    first: ["text"],
    ...wrapper,
    variants: [{ when: "-p", rest: "text" }],
    examples: { "taskset -c 0,1 make": "no-allow, run make" },
  },
  {
    names: "caffeinate chronic unbuffer ifne",
    flags: "-d -i -m -s -u -e -v -p -n",
    values: "-t -w",
    ...wrapper,
    examples: { "caffeinate -i make": "no-allow, run make" },
  },
  {
    names: "prlimit",
    values: `-c|--core? -d|--data? -f|--fsize? -n|--nofile? -s|--stack? -t|--cpu? -u|--nproc? -v|--as? -m|--rss?
      -l|--memlock? -p|--pid`,
    ...wrapper,
    examples: { "prlimit --nofile=64 make": "no-allow, run make" },
  },
  {
    names: "flock",
    flags: "-s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock -o|--close -F|--no-fork --verbose",
    values: "-w|--wait|--timeout -E|--conflict-exit-code",
    options: { "-c|--command": "shell" },
    inOrder: true,
    standing: "wrapper",
    rest: "text",
    also: ({ operands: [lock = "", ...command] }, deeds) => {
      if (!/^\d*$/.test(lock)) deeds.file("write", lock);
      if (/^(?:-c|--command)$/.test(command[0] ?? "")) deeds.shell(command[1] ?? "");
      else deeds.run(command);
    },
    examples: {
      "flock -n x.lock make": "no-allow, write x.lock, run make",
      "flock x.lock -c make": "no-allow, write x.lock, run make",
    },
  },
  {
    names: "watch",
    flags: "-b|--beep -c|--color -e|--errexit -g|--chgexit -p|--precise -t|--no-title -w|--no-wrap -x|--exec",
    values: "-n|--interval -d|--differences? -q|--equexit",
    inOrder: true,
    standing: "wrapper",
    rest: "text",
    also: runsJoined,
    variants: [{ when: "-x", rest: "command", also: undefined }],
    examples: { "watch -n 1 'make; make all'": "no-allow, run make, run make all" },
  },
  {
    names: "script",
    flags: "-a|--append -e|--return -f|--flush -q|--quiet -F -k",
    values: "-E|--echo -m|--logging-format -t?",
    options: { "-c|--command": "shell", "-O|--log-out -I|--log-in -B|--log-io -T|--log-timing": "write" },
    standing: "wrapper",
    first: ["write"],
    rest: "text",
    also: (args, deeds) => {
      if (args.operands.length > 1) deeds.run(args.words.slice(args.words.indexOf(args.operands[1] ?? "")));
      else if (!args.has("-c")) deeds.shell();
    },
    examples: {
      "script -qec make /dev/null": "no-allow, run make",
      "script -q /dev/null make all": "no-allow, run make all",
    },
  },
  {
    names: "xargs gxargs",
    flags: "-0|--null -o|--open-tty -p|--interactive -r|--no-run-if-empty -t|--verbose -x|--exit --show-limits",
    values: `-d|--delimiter -E -e|--eof? -I -i|--replace? -J -L -l|--max-lines? -n|--max-args -P|--max-procs -R -S
      -s|--max-chars --process-slot-var`,
    options: { "-a|--arg-file": "read" },
    inOrder: true,
    standing: "wrapper",
    rest: "text",
    also: runsOnItems,
    examples: {
      "xargs wc -l <<< a.txt": "no-allow, run wc -l a.txt, read a.txt",
      "xargs -I % cat src/% <<< b.txt": "no-allow, run cat src/b.txt, read src/b.txt",
      "xargs -n 1 env <<< 'make ninja'": "no-allow, via env make, run make, via env ninja, run ninja",
      "xargs -a a.txt cat": "no-allow, read a.txt, run cat …, read …",
    },
  },
  {
    names: "parallel rust-parallel rush",
    flags: "-0|--null -k|--keep-order -u|--ungroup --bar --eta --progress --line-buffer|--lb --tag --will-cite -v",
    values: "-j|--jobs|-P --halt --timeout --delay --retries",
    options: {
      "-a|--arg-file": (_, deeds) => deeds.unknown("parallel builds its commands when it runs"),
      "--joblog --results": "write",
    },
    inOrder: true,
    standing: "wrapper",
    rest: "text",
    also: runsInParallel,
    examples: {
      "parallel -j2 cat {} ::: a.txt b.txt": "no-allow, run cat a.txt, read a.txt, run cat b.txt, read b.txt",
    },
  },
  {
    names: "sudo",
    flags: `-A|--askpass -b|--background -B|--bell -e|--edit -H|--set-home -i|--login -K|--remove-timestamp -k|--reset-timestamp
      -l|--list -n|--non-interactive -P|--preserve-groups -S|--stdin -s|--shell -V|--version -v|--validate -E`,
    values: `-C|--close-from -g|--group -h|--host -p|--prompt -R|--chroot -r|--role -t|--type -T|--command-timeout
      -U|--other-user -u|--user --preserve-env?`,
    options: { "-D|--chdir": "folder" },
    inOrder: true,
    standing: "runner",
    freshEnvironment: true,
    task: "exact",
    rest: "text",
    also: assignsAndRuns,
    variants: [
      { when: "-S -A -s -i", danger: "privileged-sudo" },
      { when: (args) => args.has("-s -i") && !args.operands.length, also: (_, deeds) => deeds.shell() },
      { when: "-e", rest: "edit", also: undefined },
      { when: "-l", also: undefined },
    ],
    examples: {
      "sudo -u www CI=1 cat a.txt": "via cat a.txt, read a.txt",
      "sudo -s": "!privileged-sudo",
      "sudo -l make": "",
    },
  },
  {
    names: "doas pkexec run0",
    flags: "-n -L -s --disable-internal-agent --keep-cwd",
    values: "-u|--user -a -C",
    standing: "runner",
    freshEnvironment: true,
    task: "exact",
    rest: "command",
    variants: [{ when: "-s", danger: "privileged-sudo", also: (_, deeds) => deeds.shell() }],
    examples: { "doas -u root make": "via make" },
  },
  {
    names: "su runuser sg",
    flags: "-l|--login -m|-p|--preserve-environment -P|--pty -f|--fast",
    values: "-g|--group -G|--supp-group -u|--user -w|--whitelist-environment",
    options: { "-c|--command|--session-command": "shell", "-s|--shell": "program" },
    standing: "runner",
    freshEnvironment: true,
    task: "exact",
    rest: "text",
    variants: [
      { when: (args) => !args.has("-c -u"), also: (_, deeds) => deeds.shell() },
      { when: "-u", rest: "command" },
    ],
    examples: { "su - www -c make": "via make", "runuser -u www -- make": "via make" },
  },
  {
    names: "strace ltrace",
    flags: `-f|--follow-forks -c|--summary-only -C -t -T -r -v -x -y -q -k -z -Z -i -D -A -w -n -d`,
    values: "-e --trace -s|--string-limit -p|--attach -u|--user -E|--env -P|--trace-path -a -I -b -O -S",
    options: {
      "-o|--output": (path, deeds) => (/^[|!]/.test(path) ? deeds.shell(path.slice(1)) : deeds.file("write", path)),
    },
    rest: "command",
    examples: { "strace -f -o t.log make": "write t.log, run make" },
  },
  {
    names:
      "unshare nsenter setpriv systemd-run firejail valgrind xvfb-run dbus-run-session fakeroot proxychains torsocks rlwrap",
    rest: "command",
    standing: "runner",
    task: "exact",
    examples: { "unshare make": "via make" },
  },
  {
    names: "chroot faketime",
    first: ["text"],
    rest: "command",
    standing: "runner",
    task: "exact",
    examples: { "chroot /mnt make": "via make" },
  },
  {
    names: "hyperfine",
    flags: "-N -i|--ignore-failure --show-output",
    values: "-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u|--time-unit --style -S|--shell",
    options: {
      "-p|--prepare -s|--setup -c|--cleanup": "shell",
      "--export-json --export-csv --export-markdown --export-asciidoc": "write",
    },
    rest: "shell",
    examples: { "hyperfine -w 1 'make all'": "run make all" },
  },
];
