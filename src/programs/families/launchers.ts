import type { Program } from "../form.ts";
import { afterDashes, runner } from "../runners.ts";

/** Tools that watch, measure, debug or supply secrets to a command. Each needs an allow, and so is a runner. */
export const launchers: Program[] = [
  {
    names: "c8 nyc ccache sccache xcrun arch ssh-agent numactl mpirun mpiexec entr sshpass env-cmd",
    values: "--reporter --sdk -np",
    ...runner(),
    examples: { "ccache make all": "via make all", "sshpass -p secret make": "via make, via secret make" },
  },
  {
    names: "op doppler aws-vault infisical lerna fnm lldb",
    ...runner(afterDashes),
    inOrder: false,
    task: 1,
    variants: [{ when: ({ beforeDashes }) => beforeDashes !== undefined, task: "exact" }],
    examples: { "op run --env-file=x -- make": "via make", "doppler secrets": "" },
  },
  {
    names: "perf volta pixi nvm",
    task: 1,
    subcommands: [{ names: "run exec stat record", values: "-e -o --node", ...runner(), task: "exact" }],
    examples: { "perf stat -e cycles make": "via make" },
  },
  {
    names: "setarch",
    flags: "-R|--addr-no-randomize -B -F -I -L -S -T -X -Z -3 -v",
    rewrite: (words) => (words[0]?.startsWith("-") ? words : words.slice(1)),
    ...runner(),
    examples: { "setarch -R make": "via make", "setarch i386 -R make": "via make" },
  },
  {
    names: "gdb",
    wholeOptions: true,
    flags: "-batch -q -nx -args",
    options: { "-ex -iex": (text, deeds) => deeds.mention(text.replace(/^(?:shell|!)/, "")), "-x": "read" },
    ...runner(),
    task: "exact",
    examples: { "gdb -batch -ex run --args make all": "names run, via make all" },
  },
  {
    names: "watchexec",
    values: "-e|--exts -w|--watch -i|--ignore -f|--filter -d|--debounce",
    flags: "-r|--restart -c|--clear",
    ...runner(),
    examples: { "watchexec -e ts -r make": "via make" },
  },
  {
    names: "concurrently",
    values: "-n|--names -c|--prefix-colors -p|--prefix -s|--success",
    standing: "runner",
    rest: "shell",
    task: "exact",
    examples: { "concurrently -k 'make a' 'make b'": "via make a, via make b" },
  },
  {
    names: "nodemon",
    values: "-w|--watch -e|--ext -i|--ignore",
    options: { "-x|--exec": "shell" },
    standing: "runner",
    task: 1,
    variants: [{ when: "-x", task: "exact" }],
    examples: { "nodemon --exec 'make all'": "via make all" },
  },
];
