import type { Deeds } from "../deeds.ts";
import type { Program } from "../form.ts";
import { runner } from "../runners.ts";
import { alike, describesItself } from "../tool-usage.ts";

/** An import path is text, and `./dir/...` stands for the packages beneath a folder. */
function goPackage(word: string, deeds: Deeds): void {
  if (word.endsWith(".go")) deeds.file("read", word);
  else if (/^\.{0,2}\/|^\.\.?$/.test(word)) deeds.file("list", word.replace(/\/\.\.\.$/, "/"));
}

function linkerFlags(flags: string, deeds: Deeds): void {
  const linker = /-extld[= ]["']?([^\s"']+)/.exec(flags)?.[1];
  if (linker) deeds.mention(linker);
}

const BUILD_OPTIONS = {
  "-o -pkgdir": "write",
  "-modfile -overlay": "read",
  "-exec -toolexec": "shell",
  "-vettool": "program",
  "-ldflags": linkerFlags,
} as const;

const builds = {
  writes: "no-script",
  wholeOptions: true,
  flags: "-a -n -v -x -race -msan -asan -cover -work -trimpath -json -modcacherw -linkshared",
  values:
    "-p -tags -mod -covermode -coverpkg -gcflags -asmflags -gccgoflags -buildmode -compiler -installsuffix -pgo -buildvcs?",
  options: BUILD_OPTIONS,
  rest: goPackage,
} satisfies Omit<Program, "names">;

export const goTools: Program[] = [
  {
    names: "go",
    options: { "-C": "folder" },
    wholeOptions: true,
    sharesOptions: true,
    harmless: "-C",
    subcommands: [
      ...alike("build install vet get fmt fix clean", builds),
      {
        names: "test",
        ...builds,
        flags: `${builds.flags} -c -short -failfast -fullpath -benchmem -args`,
        values: `${builds.values} -run -skip -bench -benchtime -fuzz -fuzztime -fuzzminimizetime -list -count -cpu -parallel
          -shuffle -timeout -vet -blockprofilerate -memprofilerate -mutexprofilefraction`,
        options: {
          ...BUILD_OPTIONS,
          "-coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir": "write",
        },
      },
      { names: "run", ...builds, inOrder: true, first: [goPackage], rest: "guess", task: 1 },
      { names: "generate", ...builds, values: `${builds.values} -run -skip` },
      { names: "list", ...builds, values: `${builds.values} -f` },
      { names: "doc", wholeOptions: true, rest: goPackage },
      ...alike("mod work", {
        wholeOptions: true,
        options: { "-o": "write" },
        first: ["text"],
        rest: goPackage,
        task: 1,
      }),
      { names: "tool", wholeOptions: true, flags: "-n", options: { "-modfile -overlay": "read" }, ...runner() },
      {
        names: "env",
        wholeOptions: true,
        flags: "-json -changed -u -w",
        rest: "text",
        readOnly: true,
        variants: [{ when: "-w -u", readOnly: false, task: "exact" }],
      },
      { names: "version", wholeOptions: true, flags: "-m -v", rest: "read", readOnly: true },
      { names: "help", rest: "text", readOnly: true },
    ],
    examples: {
      "go test ./... -run /usr/ -count=1 -coverprofile c.out": "write c.out, list .",
      "go -C ../other build -o /dev/null src/tool": "in ../other",
      "go vet ../other/...": "list ../other",
      "go test --exec 'make all'": "run make all",
      "go run ./src -o a.txt": "list src, guess a.txt",
      "go tool gofmt -w a.txt": "via gofmt -w a.txt, edit a.txt",
      "go mod why src/tool": "",
      "go env GOPATH": "read-only",
      "go env -w GOFLAGS=-v": "",
    },
  },
  {
    names: "gofmt goimports gofumpt",
    flags: "-l -d -e -s -w -v -extra -format-only",
    values: "-r -local -srcdir -lang",
    options: { "-cpuprofile -memprofile -trace": "write" },
    wholeOptions: true,
    inOrder: true,
    rest: "read",
    readOnly: true,
    variants: [{ when: "-w", rest: "edit", readOnly: false }],
    examples: { "gofmt -s -l src": "read-only, read src", "gofmt -l -w a.go": "edit a.go" },
  },
  {
    names: "golangci-lint",
    flags: "-v|--verbose --version -h|--help",
    values: "--color",
    options: { "-c|--config": "read" },
    sharesOptions: true,
    harmless: "-v --color",
    variants: [describesItself()],
    subcommands: [
      {
        names: "run",
        flags: "--fix -n|--new",
        values: `-E|--enable -D|--disable --enable-only --default -j|--concurrency --timeout --build-tags --new-from-rev
          --new-from-merge-base --max-issues-per-linter --max-same-issues --out-format --path-prefix --issues-exit-code`,
        rest: goPackage,
        variants: [{ when: "--fix", also: (_, deeds) => deeds.file("edit", ".", { implied: true }) }],
      },
      { names: "fmt", flags: "-d|--diff", values: "-E|--enable", rest: goPackage },
      { names: "version", rest: "text", readOnly: true },
    ],
    examples: { "golangci-lint run --timeout 5m -E src ./src/...": "list src", "golangci-lint run --fix": "edit ." },
  },
  {
    names: "staticcheck govulncheck",
    flags: "-version -json -test",
    values: "-checks -f -fail -go -tags -explain -db -format -mode -scan -show",
    options: { "-C": "folder" },
    wholeOptions: true,
    rest: goPackage,
    variants: [{ when: (args) => args.value("-mode") === "binary", rest: "read" }],
    examples: { "govulncheck -show verbose ./...": "list .", "govulncheck -mode binary a.txt": "read a.txt" },
  },
];
