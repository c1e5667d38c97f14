import type { Program } from "../../spec.ts";
import { setsVariable } from "./shared.ts";

/** Programs that trace or time a command. Both the program and the command need an allow. */
export const tracers: Program[] = [
  {
    names: "strace",
    flags: `-f|--follow-forks -c|--summary-only -C|--summary -t -T -r -v -x -y -Y -q -k -z -Z -i -D -A -w -n -d
      --output-separately --seccomp-bpf`,
    values: `-e --trace --signal --status --abbrev --verbose --raw --read --write --inject --fault -s|--string-limit
      -p|--attach -u|--user -P|--trace-path -a|--columns -I|--interruptible -b|--detach-on -O|--summary-syscall-overhead
      -S|--summary-sort-by -U|--summary-columns -X|--const-print-style`,
    options: {
      "-o|--output": (path, actions) =>
        /^[|!]/.test(path) ? actions.shell(path.slice(1)) : actions.file("write", path),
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
    names: "hyperfine",
    flags: "-N -i --show-output",
    values: `-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u|--time-unit --style --sort
      --reference-name -D|--parameter-step-size --ignore-failure?`,
    options: {
      "-p|--prepare -s|--setup -c|--cleanup -C|--conclude --reference": "shell",
      "-S|--shell": (shell, actions) => /^(?:none|default|(?:ba|da|z)?sh)$/.test(shell) || actions.shell(shell),
      "-P|--parameter-scan": ["text", "text", "text"],
      "-L|--parameter-list": ["text", (_, actions) => actions.unknown("hyperfine builds its commands when it runs")],
      "--export-json --export-csv --export-markdown --export-asciidoc --export-orgmode": "write",
      "--input": (source, actions) => source === "null" || actions.file("read", source),
      "--output": (target, actions) => /^(?:null|pipe|inherit)$/.test(target) || actions.file("write", target),
    },
    rest: "shell",
    examples: {
      "hyperfine -w 1 'make all'": "run make all",
      "hyperfine -P n 1 4 --input a.txt --output ./out make": "read a.txt, write out, run make",
      "hyperfine -S ninja -L n a,b make": "run ninja, unknown, run make",
    },
  },
];
