import { describesItself, subcommands } from "../../helpers/entries.ts";
import { mayRead } from "../../helpers/roles.ts";
import type { Program, ProgramActions } from "../../spec.ts";

/** `@file` holds more arguments. */
const sourceFile = (word: string, actions: ProgramActions): void => actions.file("read", word.replace(/^@/, ""));

export const compilers: Program[] = [
  {
    names: "gcc g++ cc c++ clang clang++",
    checks: true,
    writes: "no-script",
    flags: "-c -S -E -v -w -C -P -H --version --help -dumpversion -dumpmachine",
    // A letter with `?` stands for all the long options that start with it, such as `-pthread`.
    values: `-I -L -D -U -l -x -u -z -e -isystem -iquote -idirafter -isysroot --sysroot -target|--target -arch -framework
      -A -F -iprefix -iwithprefix -iwithprefixbefore -imultilib -imultiarch -dumpbase -dumpbase-ext --define-macro
      --undefine-macro --include-directory --include-directory-after
      -MT -MQ -Xlinker -Xclang -Xassembler -Xpreprocessor --param -W? -O? -M? -a? -d? -f? -g? -i? -m? -n? -p? -r? -s? -t?`,
    options: {
      "-o|--output -MF -aux-info -dumpdir": "write",
      "-include|--include -imacros|--imacros -T -B -specs -fplugin": "read",
      "-wrapper": (words, actions) => actions.run(words.split(",")),
    },
    rest: sourceFile,
    variants: [describesItself("--version --help -v -dumpversion -dumpmachine")],
    examples: {
      "gcc -std=c11 -Wall -O2 -pthread -fno-common -I /usr/include -lm -o out a.c": "checks, write out, read a.c",
      "clang-18 -MMD -MF a.d -include ../other/a.txt -c a.c": "checks, write a.d, read ../other/a.txt, read a.c",
      "cc -wrapper make,all a.c": "read a.c, run make all",
      "gcc -F /Library -aux-info out --include=a.txt a.c": "checks, write out, read a.txt, read a.c",
      "g++ --version": "read-only",
    },
  },
  {
    names: "tsc tsgo vue-tsc",
    checks: true,
    flags: "-b|--build -w|--watch --noEmit --strict --skipLibCheck --declaration --incremental -v|--version -h|--help",
    values: `-t|--target -m|--module --moduleResolution --lib --jsx --types --typeRoots --rootDir --baseUrl --rootDirs --locale
      --newLine --jsxFactory --jsxFragmentFactory --jsxImportSource --reactNamespace --moduleDetection --moduleSuffixes
      --customConditions --maxNodeModuleJsDepth --mapRoot --sourceRoot --checkers --builders`,
    options: {
      "-p|--project": "read",
      "--outDir --outFile --declarationDir --tsBuildInfoFile --generateTrace --generateCpuProfile --pprofDir": "write",
    },
    singleDashOptions: true,
    rest: (word, actions) => /^(?:true|false)$/.test(word) || sourceFile(word, actions),
    variants: [describesItself()],
    examples: {
      "tsc --noEmit --pretty false -p a.txt": "checks, read a.txt",
      "tsc --outDir out a.ts": "checks, write out, read a.ts",
      "tsc --sourceRoot /src --generateCpuProfile out": "checks, write out",
    },
  },
  {
    names: "javac",
    checks: true,
    flags: "-g -version|--version -help|--help",
    values: `-cp|-classpath|--class-path -sourcepath|--source-path -p|--module-path --add-modules --release -source|--source
      -target|--target -encoding -processor -processorpath|--processor-path --processor-module-path -m|--module
      -bootclasspath|--boot-class-path -endorseddirs -extdirs --limit-modules --module-source-path --module-version -profile
      --system --upgrade-module-path --add-exports --add-reads --patch-module -Xmaxerrs -Xmaxwarns`,
    options: { "-d -s -h -Xstdout": "write" },
    singleDashOptions: true,
    rest: sourceFile,
    variants: [describesItself()],
    examples: {
      "javac -cp /usr/lib -d out A.java @a.txt": "checks, write out, read A.java, read a.txt",
      "javac --system /usr/lib -Xstdout out A.java": "checks, write out, read A.java",
    },
  },
  {
    names: "javap",
    flags: "-p|-private -public -protected -package -c -s -l -v|-verbose -constants -sysinfo -version -help|--help",
    values: "-cp|-classpath|--class-path -m|--module --module-path",
    singleDashOptions: true,
    rest: mayRead,
    readOnly: true,
    examples: { "javap -p -c java.lang.Void": "read-only" },
  },
  {
    names: "dotnet",
    flags: "--info --list-sdks --list-runtimes --no-build --no-restore --version -h|--help",
    values: "-c|--configuration -f|--framework -r|--runtime -v|--verbosity -p|--property",
    options: { "-o|--output --results-directory": "write", "--project": "read" },
    sharesOptions: true,
    variants: [describesItself("--version --help --info --list-sdks --list-runtimes")],
    subcommands: [
      ...subcommands("build test", { values: "--filter -l|--logger --collect", rest: mayRead, checks: true }),
      ...subcommands("clean pack publish", { rest: mayRead }),
      { names: "restore", rest: mayRead, network: true },
      { names: "format", checks: true, rest: "edit", variants: [{ when: "--verify-no-changes", rest: "read" }] },
      ...subcommands("new add remove tool nuget ef exec", { task: 1 }),
    ],
    unlisted: ([name = ""], actions) => name.endsWith(".dll") && actions.file("read", name),
    examples: {
      "dotnet test src --filter /usr/ -o out": "checks, write out, guess src",
      "dotnet app.dll": "read app.dll",
    },
  },
];
