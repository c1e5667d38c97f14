import { isKnown } from "../../../effects/placeholders.ts";
import type { ProgramActions } from "../../actions.ts";
import type { Arguments } from "../../arguments.ts";
import type { Reader } from "../../helpers/network.ts";
import type { Program, Variant } from "../../spec.ts";

const namesDevice = ({ operands }: Arguments): boolean => operands.some((word) => word.startsWith("/dev/"));

/** The formatters share no options. The target is the last operand, unless a size follows it. */
const targetOf = ({ operands }: Arguments): string => operands.findLast((word) => !/^\d+[kmgt]?$/i.test(word)) ?? "";

const writesTarget = (args: Arguments, actions: ProgramActions): void => actions.file("write", targetOf(args));

const erasesWhen = (when: (args: Arguments) => boolean): Variant => ({ when, floorViolation: "disk" });

const hasVerb =
  (verbs: RegExp) =>
  ({ operands }: Arguments): boolean =>
    operands.some((word) => verbs.test(word));

/** Mounting a device does not overwrite it, and a source may be a mere name such as `tmpfs`. */
const mounts: Reader = (word, actions) => {
  if (!word.startsWith("/dev/")) actions.guess(word);
};

const exactly = { rest: "text", task: "exact" } as const;

/** Programs that can mount or erase a disk, or stop the machine. */
export const disksPower: Program[] = [
  {
    names: "mkfs newfs mke2fs mkdosfs mkntfs mkexfatfs mkswap pvcreate blkdiscard",
    values: "-t|--type -L|--label -U|--uuid",
    ...exactly,
    also: writesTarget,
    variants: [erasesWhen((args) => namesDevice(args) || !isKnown(targetOf(args)))],
    examples: { "mkfs.ext4 -L src /dev/sda1": "floor:disk, write /dev/sda1", "mkfs.xfs disk.img": "write disk.img" },
  },
  {
    names: "wipefs",
    flags: "-a|--all -n|--no-act -f|--force",
    values: "-o|--offset -t|--types -O|--output",
    ...exactly,
    variants: [{ when: (args) => args.has("-a -o") && !args.has("-n"), rest: "write" }],
    examples: { "wipefs -a /dev/sda": "write /dev/sda", "wipefs /dev/sda": "" },
  },
  {
    names: "sgdisk",
    flags: "-z|--zap -Z|--zap-all -o|--clear",
    task: "exact",
    variants: [erasesWhen((args) => args.has("-z -Z -o") && namesDevice(args))],
    examples: { "sgdisk --zap-all /dev/sda": "floor:disk, guess /dev/sda" },
  },
  {
    names: "sfdisk badblocks",
    flags: "--delete -w",
    task: "exact",
    variants: [erasesWhen((args) => args.has("--delete -w") && namesDevice(args))],
    examples: { "badblocks -w /dev/sda": "floor:disk, guess /dev/sda", "sfdisk -l /dev/sda": "guess /dev/sda" },
  },
  {
    names: "parted cryptsetup nvme",
    task: "exact",
    variants: [
      erasesWhen(
        (args) =>
          namesDevice(args) && hasVerb(/^(?:mklabel|mktable|luksFormat|luksErase|erase|format|sanitize|rm)$/)(args),
      ),
    ],
    examples: { "parted -s /dev/sda mklabel gpt": "floor:disk, guess /dev/sda" },
  },
  {
    names: "diskutil",
    rest: "text",
    task: 1,
    variants: [erasesWhen(hasVerb(/^(?:erase(?:disk|volume)|(?:zero|random|partition)disk|secureerase|reformat)$/i))],
    examples: { "diskutil eraseDisk APFS x disk2": "floor:disk", "diskutil list": "" },
  },
  {
    names: "shutdown reboot halt poweroff",
    flags: "-c -k --show -w|--wtmp-only --help",
    ...exactly,
    floorViolation: "shutdown",
    // These cancel, warn or tell.
    variants: [{ when: (args) => args.has("-c -k --show -w --help"), floorViolation: undefined }],
    examples: { "shutdown -h now src": "floor:shutdown", "shutdown -c": "" },
  },
  {
    names: "init telinit",
    ...exactly,
    variants: [{ when: hasVerb(/^[06]$/), floorViolation: "shutdown" }],
    examples: { "init 6": "floor:shutdown", "telinit q": "" },
  },
  {
    names: "loginctl kexec",
    flags: "-e|--exec",
    rest: "text",
    task: 1,
    variants: [
      { when: (args) => args.has("-e") || hasVerb(/^(?:poweroff|reboot)$/)(args), floorViolation: "shutdown" },
    ],
    examples: { "loginctl poweroff": "floor:shutdown" },
  },
  { names: "killall5", ...exactly, floorViolation: "kill-all", examples: { "killall5 -9": "floor:kill-all" } },
  {
    names: "mount umount",
    flags:
      "-a|--all -l -f -n -r|--read-only -v|--verbose -w|--rw -B|--bind -M|--move -R|--rbind -h|--help -V|--version",
    values:
      "-o|--options -O|--test-opts -t|--types -N|--namespace -L|--label -U|--uuid --options-mode --options-source",
    options: { "-T|--fstab": "read", "--source --target --target-prefix": mounts },
    rest: mounts,
    task: "exact",
    variants: [{ when: (args) => !args.operands.length && args.hasOnly("-l -t -v -h -V"), readOnly: true }],
    examples: { "mount -t ext4": "read-only", "mount -a": "", "mount -o ro /dev/sda1 src": "guess src" },
  },
];
