import { isKnown, WORDS } from "../../effects/holes.ts";
import type { Arguments } from "../arguments.ts";
import type { Deeds } from "../deeds.ts";
import type { Program } from "../form.ts";

const wrapper = { standing: "wrapper", rest: "command" } as const;
const launcher = { standing: "runner", rest: "command", task: "exact" } as const;

/** A name without a value sets nothing. */
export function setsVariable(assignment: string, deeds: Deeds): void {
  if (assignment.includes("=") || !isKnown(assignment)) deeds.assign(assignment);
}

/** `NAME=value… command…` */
function assignsAndRuns({ operands }: Arguments, deeds: Deeds): void {
  const start = operands.findIndex((word) => word !== "-" && !word.includes("="));
  for (const word of start < 0 ? operands : operands.slice(0, start)) if (word !== "-") deeds.assign(word);
  if (start >= 0) deeds.run(operands.slice(start));
}

const SPLIT_OPTION = /^(?:-([iv0]*)S|--s[plitsrng-]*=?)(.*)$/s;

/** `env -S` splits its value into arguments. Its escapes and variables are left to be unknown. */
function splitString(words: readonly string[]): readonly string[] {
  const isValue = (index: number): boolean =>
    /^-[a-z]*[uCPaLU]$|^--(?:unset|chdir|argv0)$/.test(words[index - 1] ?? "");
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

/** These options of parallel change what its commands are or where they run, or hold code themselves. */
const buildsCommands = (_: string, deeds: Deeds): void => deeds.unknown("parallel builds its commands when it runs");

const runsJoined = ({ operands }: Arguments, deeds: Deeds): void => deeds.shell(operands.join(" "));

export const wrappers: Program[] = [
  {
    names: "env",
    flags: "-i|--ignore-environment -0|--null -v|--debug --list-signal-handling --help --version",
    values: "-u|--unset -a|--argv0 -L -U --block-signal? --default-signal? --ignore-signal?",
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
      "env --argv0 x -S 'make all'": "no-allow, run make all",
      "env -L www make": "no-allow, run make",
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
    names: "taskset",
    flags: "-a|--all-tasks -c|--cpu-list -p|--pid",
    first: ["text"],
    ...wrapper,
    variants: [{ when: "-p", rest: "text" }],
    examples: { "taskset -c 0,1 make": "no-allow, run make" },
  },
  {
    names: "chrt",
    flags: `-a|--all-tasks -p|--pid -b|--batch -d|--deadline -e|--ext -f|--fifo -i|--idle -o|--other -r|--rr
      -R|--reset-on-fork -m|--max -v|--verbose`,
    values: "-T|--sched-runtime -P|--sched-period -D|--sched-deadline",
    ...wrapper,
    variants: [
      // The priority may be left out.
      { when: ({ operands }) => /^\d+$/.test(operands[0] ?? ""), first: ["text"] },
      { when: "-p", rest: "text" },
    ],
    examples: { "chrt -d -T 1000 0 make": "no-allow, run make", "chrt -o make all": "no-allow, run make all" },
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
    flags: "--noheadings --raw --verbose",
    values: `-c|--core? -d|--data? -f|--fsize? -n|--nofile? -s|--stack? -t|--cpu? -u|--nproc? -v|--as? -m|--rss?
      -l|--memlock? -e|--nice? -i|--sigpending? -q|--msgqueue? -r|--rtprio? -x|--locks? -y|--rttime? -p|--pid -o|--output`,
    ...wrapper,
    examples: { "prlimit --nofile=64 make": "no-allow, run make", "prlimit -o SOFT make": "no-allow, run make" },
  },
  {
    names: "flock",
    flags:
      "-s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock|--nonblocking -o|--close -F|--no-fork --fcntl --verbose",
    values: "-w|--wait|--timeout -E|--conflict-exit-code --start --length",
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
      "flock --start 0 x.lock make": "no-allow, write x.lock, run make",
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
    flags: "-a|--append -e|--return -f|--flush -q|--quiet --force -F -k",
    values: "-E|--echo -m|--logging-format -o|--output-limit",
    options: { "-c|--command": "shell", "-O|--log-out -I|--log-in -B|--log-io -T|--log-timing -t|--timing?": "write" },
    standing: "wrapper",
    first: ["write"],
    rest: "text",
    also: (args, deeds) => {
      if (!args.operands.length && !args.has("-O -I -B")) deeds.file("write", "typescript");
      if (args.operands.length > 1) deeds.run(args.words.slice(args.words.indexOf(args.operands[1] ?? "")));
      else if (!args.has("-c")) deeds.shell();
    },
    examples: {
      "script -qec make /dev/null": "no-allow, run make",
      "script -o 1M -tt.log -c make": "no-allow, write t.log, write typescript, run make",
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
    values: `-j|--jobs|-P|--max-procs --halt|--halt-on-error --timeout --delay --retries --load --memfree --memsuspend
      --nice --term-seq`,
    options: {
      "-a|--arg-file": (path, deeds) => {
        deeds.file("read", path);
        buildsCommands(path, deeds);
      },
      "-I -E -L -n|--max-args -N|--max-replace-args -s|--max-chars -C|--colsep -d|--delimiter --arg-sep --header":
        buildsCommands,
      "-S|--sshlogin --sshloginfile|--slf --ssh -J|--profile --workdir|--wd --tagstring --rpl --filter --limit":
        buildsCommands,
      "--joblog|--jl --results|--res --tmpdir": "write",
    },
    inOrder: true,
    standing: "wrapper",
    rest: "text",
    also: runsInParallel,
    examples: {
      "parallel --load 80% make ::: all": "no-allow, run make all",
      "parallel -n 2 make ::: all": "no-allow, unknown, run make all",
      "parallel -j2 cat {} ::: a.txt b.txt": "no-allow, run cat a.txt, read a.txt, run cat b.txt, read b.txt",
    },
  },
  {
    names: "sudo",
    flags: `-A|--askpass -b|--background -B|--bell -e|--edit -H|--set-home -i|--login -K|--remove-timestamp -k|--reset-timestamp
      -l|--list -n|--non-interactive -P|--preserve-groups -S|--stdin -s|--shell -V|--version -v|--validate -E
      -N|--no-update`,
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
    names: "su runuser",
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
    names: "sg",
    options: { "-c": "shell" },
    rewrite: (words) => (words[0] === "-" ? words.slice(1) : words),
    ...launcher,
    freshEnvironment: true,
    first: ["text"],
    rest: "shell",
    variants: [{ when: (args) => !args.has("-c") && args.operands.length < 2, also: (_, deeds) => deeds.shell() }],
    examples: { "sg docker 'make all'": "via make all", "sg - docker -c make": "via make" },
  },
  {
    names: "strace",
    flags: `-f|--follow-forks -c|--summary-only -C|--summary -t -T -r -v -x -y -Y -q -k -z -Z -i -D -A -w -n -d
      --output-separately --seccomp-bpf`,
    values: `-e --trace --signal --status --abbrev --verbose --raw --read --write --inject --fault -s|--string-limit
      -p|--attach -u|--user -P|--trace-path -a|--columns -I|--interruptible -b|--detach-on -O|--summary-syscall-overhead
      -S|--summary-sort-by -U|--summary-columns -X|--const-print-style`,
    options: {
      "-o|--output": (path, deeds) => (/^[|!]/.test(path) ? deeds.shell(path.slice(1)) : deeds.file("write", path)),
      "-E|--env": setsVariable,
    },
    rest: "command",
    examples: { "strace -f -o t.log make": "write t.log, run make", "strace -X raw -E CI=1 make": "run make" },
  },
  {
    names: "ltrace",
    flags: "-b|--no-signals -c -C|--demangle -f -i -L -r -S -t -T",
    values: "-a|--align -A -D|--debug -e -l|--library -n|--indent -p -s -u -w|--where -x",
    options: { "-o|--output": "write", "-F": "read" },
    rest: "command",
    examples: { "ltrace -n 2 -S make all": "run make all" },
  },
  {
    names: "firejail valgrind dbus-run-session proxychains torsocks",
    ...launcher,
    examples: { "valgrind make": "via make" },
  },
  {
    names: "unshare",
    flags: "-m -u -i -n -p -U -C -T -f|--fork -r|--map-root-user -c|--map-current-user --map-auto --keep-caps",
    values: `--propagation --setgroups -S|--setuid -G|--setgid --map-user --map-group --map-users --map-groups --owner
      --monotonic --boottime -l|--load-interp -R|--root`,
    options: { "-w|--wd": "folder" },
    ...launcher,
    examples: { "unshare make": "via make", "unshare -rn --propagation slave make": "via make" },
  },
  {
    names: "nsenter",
    flags: "-a|--all -e|--env -F|--no-fork -c|--join-cgroup --preserve-credentials --keep-caps",
    values: `-t|--target -N|--net-socket -W|--wdns -m|--mount? -u|--uts? -i|--ipc? -n|--net? -p|--pid? -C|--cgroup?
      -U|--user? -T|--time? -S|--setuid? -G|--setgid? -r|--root? -w|--wd?`,
    ...launcher,
    examples: { "nsenter -t 1 -m -n make": "via make" },
  },
  {
    names: "setpriv",
    flags: "--nnp|--no-new-privs --clear-groups --keep-groups --init-groups --reset-env",
    values: `--ambient-caps --inh-caps --bounding-set --ruid --euid --rgid --egid --reuid --regid --groups --securebits
      --pdeathsig --selinux-label --apparmor-profile`,
    ...launcher,
    examples: { "setpriv --reuid 1000 --init-groups make": "via make" },
  },
  {
    names: "systemd-run",
    flags: `--user --system --scope --wait --no-block -t|--pty -P|--pipe -q|--quiet -G|--collect -d|--same-dir
      -r|--remain-after-exit`,
    values: `-u|--unit --description --slice --service-type --uid --gid --nice -H|--host -M|--machine --on-active --on-boot
      --on-startup --on-unit-active --on-unit-inactive --on-calendar --timer-property`,
    options: {
      "-E|--setenv": setsVariable,
      "--working-directory": "folder",
      "-p|--property --path-property --socket-property": (property, deeds) => {
        if (property.startsWith("Exec")) deeds.mention(property.slice(property.indexOf("=") + 1));
      },
    },
    ...launcher,
    examples: {
      "systemd-run --user -p MemoryMax=1G make": "via make",
      "systemd-run -p ExecStartPre=ninja make": "names ninja, via make",
    },
  },
  {
    names: "xvfb-run",
    flags: "-a|--auto-servernum -l|--listen-tcp",
    values: "-n|--server-num -p|--xauth-protocol -s|--server-args -w|--wait",
    options: { "-e|--error-file -f|--auth-file": "write" },
    ...launcher,
    examples: { "xvfb-run -a -s '-screen 0 640x480x8' -e x.log make": "write x.log, via make" },
  },
  {
    names: "fakeroot",
    flags: "-u|--unknown-is-real",
    values: "-b|--fd-base",
    options: { "-i -l|--lib": "read", "-s": "write", "--faked": "shell" },
    ...launcher,
    examples: { "fakeroot -s state make": "write state, via make" },
  },
  {
    names: "rlwrap",
    values: `-b|--break-chars -C|--command-name -D|--history-no-dupes -e|--extra-char-after-completion -g|--forget-matching
      -M|--multi-line-ext -O|--only-cook -P|--pre-given -q|--quote-characters -s|--histsize -S|--substitute-prompt
      -t|--set-term-name -w|--wait-before-prompt -a|--always-readline? -m|--multi-line? -p|--prompt-colour?`,
    options: { "-f|--file": "read", "-H|--history-filename -l|--logfile": "write", "-z|--filter": "shell" },
    ...launcher,
    examples: { "rlwrap -s 10 -l x.log make": "write x.log, via make" },
  },
  {
    names: "chroot",
    flags: "--skip-chdir",
    values: "--userspec --groups",
    first: ["text"],
    ...launcher,
    examples: { "chroot /mnt make": "via make", "chroot --userspec www /mnt make": "via make" },
  },
  {
    names: "faketime",
    flags: "-m -f --exclude-monotonic",
    values: "-p",
    options: { "--date-prog": "program" },
    first: ["text"],
    ...launcher,
    examples: { "faketime -p 1 -f +1d make": "via make" },
  },
  {
    names: "hyperfine",
    flags: "-N -i --show-output",
    values: `-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u|--time-unit --style --sort
      --reference-name -D|--parameter-step-size --ignore-failure?`,
    options: {
      "-p|--prepare -s|--setup -c|--cleanup -C|--conclude --reference": "shell",
      "-S|--shell": (shell, deeds) => /^(?:none|default|(?:ba|da|z)?sh)$/.test(shell) || deeds.shell(shell),
      "-P|--parameter-scan": ["text", "text", "text"],
      "-L|--parameter-list": ["text", (_, deeds) => deeds.unknown("hyperfine builds its commands when it runs")],
      "--export-json --export-csv --export-markdown --export-asciidoc --export-orgmode": "write",
      "--input": (source, deeds) => source === "null" || deeds.file("read", source),
      "--output": (target, deeds) => /^(?:null|pipe|inherit)$/.test(target) || deeds.file("write", target),
    },
    rest: "shell",
    examples: {
      "hyperfine -w 1 'make all'": "run make all",
      "hyperfine -P n 1 4 --input a.txt --output ./out make": "read a.txt, write out, run make",
      "hyperfine -S ninja -L n a,b make": "run ninja, unknown, run make",
    },
  },
];
