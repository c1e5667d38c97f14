import type { Deeds } from "../deeds.ts";
import type { Program } from "../form.ts";
import { alike, describesItself, mayRead } from "../tool-usage.ts";

/** `@file` holds more arguments. */
const source = (word: string, deeds: Deeds): void => deeds.file("read", word.replace(/^@/, ""));

export const compilers: Program[] = [
  {
    names: "gcc g++ cc c++ clang clang++",
    writes: "no-script",
    flags: "-c -S -E -v -w -C -P -H --version --help -dumpversion -dumpmachine",
    // A letter with `?` stands for all the long options that start with it, such as `-pthread`.
    values: `-I -L -D -U -l -x -u -z -e -isystem -iquote -idirafter -isysroot --sysroot -target|--target -arch -framework
      -MT -MQ -Xlinker -Xclang -Xassembler -Xpreprocessor --param -W? -O? -M? -a? -d? -f? -g? -i? -m? -n? -p? -r? -s? -t?`,
    options: {
      "-o|--output -MF": "write",
      "-include -imacros -T -B -specs -fplugin": "read",
      "-wrapper": (words, deeds) => deeds.run(words.split(",")),
    },
    rest: source,
    variants: [describesItself("--version --help -v -dumpversion -dumpmachine")],
    examples: {
      "gcc -std=c11 -Wall -O2 -pthread -fno-common -I /usr/include -lm -o out a.c": "write out, read a.c",
      "clang-18 -MMD -MF a.d -include ../other/a.txt -c a.c": "write a.d, read ../other/a.txt, read a.c",
      "cc -wrapper make,all a.c": "read a.c, run make all",
      "g++ --version": "read-only",
    },
  },
  {
    names: "tsc tsgo vue-tsc",
    flags: "-b|--build -w|--watch --noEmit --strict --skipLibCheck --declaration --incremental -v|--version -h|--help",
    values: "-t|--target -m|--module --moduleResolution --lib --jsx --types --typeRoots --rootDir --baseUrl",
    options: {
      "-p|--project": "read",
      "--outDir --outFile --declarationDir --tsBuildInfoFile --generateTrace": "write",
    },
    wholeOptions: true,
    rest: (word, deeds) => /^(?:true|false)$/.test(word) || source(word, deeds),
    variants: [describesItself()],
    examples: { "tsc --noEmit --pretty false -p a.txt": "read a.txt", "tsc --outDir out a.ts": "write out, read a.ts" },
  },
  {
    names: "javac",
    flags: "-g -version|--version -help|--help",
    values: `-cp|-classpath|--class-path -sourcepath|--source-path -p|--module-path --add-modules --release -source|--source
      -target|--target -encoding -processor -processorpath|--processor-path`,
    options: { "-d -s -h": "write" },
    wholeOptions: true,
    rest: source,
    variants: [describesItself()],
    examples: { "javac -cp /usr/lib -d out A.java @a.txt": "write out, read A.java, read a.txt" },
  },
  {
    names: "dotnet",
    flags: "--info --list-sdks --list-runtimes --no-build --no-restore --version -h|--help",
    values: "-c|--configuration -f|--framework -r|--runtime -v|--verbosity -p|--property",
    options: { "-o|--output --results-directory": "write", "--project": "read" },
    sharesOptions: true,
    variants: [describesItself("--version --help --info --list-sdks --list-runtimes")],
    subcommands: [
      ...alike("build test restore clean pack publish", { values: "--filter -l|--logger --collect", rest: mayRead }),
      { names: "format", rest: "edit", variants: [{ when: "--verify-no-changes", rest: "read" }] },
      ...alike("new add remove tool nuget ef exec", { task: 1 }),
    ],
    unlisted: ([name = ""], deeds) => name.endsWith(".dll") && deeds.file("read", name),
    examples: { "dotnet test src --filter /usr/ -o out": "write out, guess src", "dotnet app.dll": "read app.dll" },
  },
];
