import type { Program } from "../../spec.ts";
import { commandRunner, recordAssignmentsAndCommand } from "./shared.ts";

/** Programs that run a command as another user or group. */
export const privileges: Program[] = [
  {
    names: "sudo",
    needs: "privileges",
    flags: `-A|--askpass -b|--background -B|--bell -e|--edit -H|--set-home -i|--login -K|--remove-timestamp -k|--reset-timestamp
      -l|--list -n|--non-interactive -P|--preserve-groups -S|--stdin -s|--shell -V|--version -v|--validate -E
      -N|--no-update`,
    values: `-C|--close-from -g|--group -h|--host -p|--prompt -R|--chroot -r|--role -t|--type -T|--command-timeout
      -U|--other-user -u|--user --preserve-env?`,
    options: { "-D|--chdir": "folder" },
    optionsFirst: true,
    wrapperKind: "runner",
    freshEnvironment: true,
    task: "exact",
    rest: "text",
    also: recordAssignmentsAndCommand,
    variants: [
      { when: "-S -A -s -i", danger: "privileged-sudo" },
      {
        when: ({ operands }) =>
          /^(?:su(?: -l?)?(?: root)?|(?:\/bin\/)?(?:ba|z)?sh(?: -[il])?)$/.test(operands.join(" ")),
        danger: "privileged-sudo",
      },
      { when: (args) => args.has("-s -i") && !args.operands.length, also: (_, actions) => actions.shell() },
      { when: "-e", rest: "edit", also: undefined },
      { when: "-l", also: undefined },
    ],
    examples: {
      "sudo -u www CI=1 cat a.txt": "via cat a.txt, read a.txt",
      "sudo -s": "!privileged-sudo",
      "sudo su": "!privileged-sudo, via su",
      "sudo -l make": "",
    },
  },
  {
    names: "doas pkexec run0",
    needs: "privileges",
    flags: "-n -L -s --disable-internal-agent --keep-cwd",
    values: "-u|--user -a -C",
    wrapperKind: "runner",
    freshEnvironment: true,
    task: "exact",
    rest: "command",
    variants: [{ when: "-s", danger: "privileged-sudo", also: (_, actions) => actions.shell() }],
    examples: { "doas -u root make": "via make" },
  },
  {
    names: "su runuser",
    needs: "privileges",
    flags: "-l|--login -m|-p|--preserve-environment -P|--pty -f|--fast",
    values: "-g|--group -G|--supp-group -u|--user -w|--whitelist-environment",
    options: { "-c|--command|--session-command": "shell", "-s|--shell": "program" },
    wrapperKind: "runner",
    freshEnvironment: true,
    task: "exact",
    rest: "text",
    variants: [
      { when: (args) => !args.has("-c -u"), also: (_, actions) => actions.shell() },
      { when: "-u", rest: "command" },
    ],
    examples: { "su - www -c make": "via make", "runuser -u www -- make": "via make" },
  },
  {
    names: "sg",
    needs: "privileges",
    options: { "-c": "shell" },
    rewrite: (words) => (words[0] === "-" ? words.slice(1) : words),
    ...commandRunner,
    freshEnvironment: true,
    first: ["text"],
    rest: "shell",
    variants: [{ when: (args) => !args.has("-c") && args.operands.length < 2, also: (_, actions) => actions.shell() }],
    examples: { "sg docker 'make all'": "via make all", "sg - docker -c make": "via make" },
  },
  {
    names: "setpriv",
    flags: "--nnp|--no-new-privs --clear-groups --keep-groups --init-groups --reset-env",
    values: `--ambient-caps --inh-caps --bounding-set --ruid --euid --rgid --egid --reuid --regid --groups --securebits
      --pdeathsig --selinux-label --apparmor-profile`,
    ...commandRunner,
    examples: { "setpriv --reuid 1000 --init-groups make": "via make" },
  },
];
