import type { Program } from "../../spec.ts";
import { commandRunner, setsVariable } from "./shared.ts";

/** Programs that run a command in a changed environment, such as another namespace, display or clock. */
export const isolation: Program[] = [
  {
    names: "firejail valgrind dbus-run-session proxychains torsocks",
    ...commandRunner,
    examples: { "valgrind make": "via make" },
  },
  {
    names: "unshare",
    needs: "privileges",
    flags: "-m -u -i -n -p -U -C -T -f|--fork -r|--map-root-user -c|--map-current-user --map-auto --keep-caps",
    values: `--propagation --setgroups -S|--setuid -G|--setgid --map-user --map-group --map-users --map-groups --owner
      --monotonic --boottime -l|--load-interp -R|--root`,
    options: { "-w|--wd": "folder" },
    ...commandRunner,
    examples: { "unshare make": "via make", "unshare -rn --propagation slave make": "via make" },
  },
  {
    names: "nsenter",
    needs: "privileges",
    flags: "-a|--all -e|--env -F|--no-fork -c|--join-cgroup --preserve-credentials --keep-caps",
    values: `-t|--target -N|--net-socket -W|--wdns -m|--mount? -u|--uts? -i|--ipc? -n|--net? -p|--pid? -C|--cgroup?
      -U|--user? -T|--time? -S|--setuid? -G|--setgid? -r|--root? -w|--wd?`,
    ...commandRunner,
    examples: { "nsenter -t 1 -m -n make": "via make" },
  },
  {
    names: "systemd-run",
    needs: "services",
    flags: `--user --system --scope --wait --no-block -t|--pty -P|--pipe -q|--quiet -G|--collect -d|--same-dir
      -r|--remain-after-exit`,
    values: `-u|--unit --description --slice --service-type --uid --gid --nice -H|--host -M|--machine --on-active --on-boot
      --on-startup --on-unit-active --on-unit-inactive --on-calendar --timer-property`,
    options: {
      "-E|--setenv": setsVariable,
      "--working-directory": "folder",
      "-p|--property --path-property --socket-property": (property, actions) => {
        if (property.startsWith("Exec")) actions.possibleCommand(property.slice(property.indexOf("=") + 1));
      },
    },
    ...commandRunner,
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
    ...commandRunner,
    examples: { "xvfb-run -a -s '-screen 0 640x480x8' -e x.log make": "write x.log, via make" },
  },
  {
    names: "fakeroot",
    flags: "-u|--unknown-is-real",
    values: "-b|--fd-base",
    options: { "-i -l|--lib": "read", "-s": "write", "--faked": "shell" },
    ...commandRunner,
    examples: { "fakeroot -s state make": "write state, via make" },
  },
  {
    names: "rlwrap",
    values: `-b|--break-chars -C|--command-name -D|--history-no-dupes -e|--extra-char-after-completion -g|--forget-matching
      -M|--multi-line-ext -O|--only-cook -P|--pre-given -q|--quote-characters -s|--histsize -S|--substitute-prompt
      -t|--set-term-name -w|--wait-before-prompt -a|--always-readline? -m|--multi-line? -p|--prompt-colour?`,
    options: { "-f|--file": "read", "-H|--history-filename -l|--logfile": "write", "-z|--filter": "shell" },
    ...commandRunner,
    examples: { "rlwrap -s 10 -l x.log make": "write x.log, via make" },
  },
  {
    names: "chroot",
    needs: "privileges",
    flags: "--skip-chdir",
    values: "--userspec --groups",
    first: ["text"],
    ...commandRunner,
    examples: { "chroot /mnt make": "via make", "chroot --userspec www /mnt make": "via make" },
  },
  {
    names: "faketime",
    flags: "-m -f --exclude-monotonic",
    values: "-p",
    options: { "--date-prog": "program" },
    first: ["text"],
    ...commandRunner,
    examples: { "faketime -p 1 -f +1d make": "via make" },
  },
];
