import { UNKNOWN_NAME, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import {
  endOfOptions,
  folderOf,
  gzipNames,
  optionsInVariable,
  readsFileList,
  resolveFrom,
} from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

interface Format {
  /** The first suffix is the one that compression adds. */
  readonly suffixes: readonly [string, ...string[]];
  /** The original file is kept by default. */
  readonly keepsOriginal?: boolean;
  /** If the input is missing, the program looks for it with each suffix added. */
  readonly triesSuffixes?: boolean;
  /** What expanding adds to a name that has none of the suffixes. */
  readonly fallback?: string;
}

type Grammar = Pick<Program, "flags" | "values" | "options" | "variants" | "variables" | "rewrite">;
type Mode = "compress" | "expand" | "print";

const FLAGS = `-NUM -c|--stdout|--to-stdout -d|--decompress|--uncompress -f|--force -k|--keep -q|--quiet -t|--test
  -v|--verbose --best -h|--help -V|--version`;

/** The suffixes that `--format` makes compression add. */
const FORMAT_SUFFIXES: Record<string, string> = { gzip: ".gz", xz: ".xz", lzma: ".lzma", alone: ".lzma", lz4: ".lz4" };

/** `.tgz` and the like expand to `.tar`. */
function expandedName(path: string, { suffixes, fallback = "" }: Format, given: readonly string[]): string {
  // gzip ignores the case of a suffix.
  const suffix = [...given, ...suffixes].find((one) => one && path.toLowerCase().endsWith(one.toLowerCase()));
  if (!suffix) return path + fallback;
  return path.slice(0, -suffix.length) + (/^\.t(?:[gaxl]z|bz2?|zst|lz4)$/.test(suffix) ? ".tar" : "");
}

function outputName(path: string, expands: boolean, format: Format, args: Arguments): string {
  const given = args.values("--suffix");
  if (expands && args.has("--name")) return resolveFrom(folderOf(path), UNKNOWN_NAME);
  const suffix = given.at(-1) ?? FORMAT_SUFFIXES[args.value("--format") ?? ""] ?? format.suffixes[0];
  const name = expands ? expandedName(path, format, given) : path + suffix;
  const mirror = args.value("--output-dir-mirror");
  if (mirror) return `${mirror}/${name.replace(/^(?:\.?\/)+/, "")}`;
  const folder = args.value("--output-dir-flat");
  return folder ? resolveFrom(folder, name.slice(name.lastIndexOf("/") + 1)) : name;
}

/** Of the options that choose what to do, the last one counts. */
const choosesLast = (args: Arguments, names: string): boolean =>
  args.has(names) && args.last(names) === args.last("-d -t --list --compress");

const onlyPrints = (mode: Mode, args: Arguments): boolean =>
  !args.has("-o") && (mode === "print" || args.has("-c") || choosesLast(args, "-t --list"));

const expandsInput = (mode: Mode, args: Arguments): boolean =>
  !choosesLast(args, "--compress") && (mode !== "compress" || args.has("-d -t --list"));

function recordConversion(path: string, format: Format, mode: Mode, actions: ProgramActions, args: Arguments): void {
  const prints = path === "-" || onlyPrints(mode, args);
  const expands = expandsInput(mode, args);
  const tree = args.has("-r") ? { followsLinks: prints || args.has("-f") } : undefined;
  const derives = prints || args.has("-o") ? undefined : (name: string) => [outputName(name, expands, format, args)];
  const deletes = !prints && (format.keepsOriginal ? args.has("--rm") : !args.has("-k"));
  const tried = format.triesSuffixes && expands ? gzipNames(path, args.values("--suffix")) : [];
  if (derives) actions.writesFiles = true;
  for (const name of [path, ...tried]) {
    const ifExists = name !== path;
    actions.file("read", name, { tree, derives, ifExists });
    if (deletes) actions.file("delete", name, { tree, ifExists });
  }
}

/** Makes the three entries of a compressor, such as `gzip`, `gunzip` and `zcat`. */
function compressorEntries(
  format: Format,
  grammar: Grammar,
  modes: Record<Mode, Pick<Program, "names" | "examples">>,
): Program[] {
  return (["compress", "expand", "print"] as const).map((mode) => ({
    ...grammar,
    ...modes[mode],
    rest: (path, actions, args) => recordConversion(path, format, mode, actions, args),
    readOnly: true,
  }));
}

function convertsFileList(list: string, actions: ProgramActions): void {
  readsFileList(list, actions);
  actions.file("edit", UNKNOWN_TEXT);
}

const XZ: Grammar = {
  flags: `${FLAGS} --fast -z|--compress -l|--list -e|--extreme -Q|--no-warn --robot --single-stream --no-sparse
        --ignore-check --no-adjust`,
  values: `-S|--suffix -F|--format -C|--check -T|--threads -M|--memlimit|--memory --memlimit-compress
        --memlimit-decompress --block-size --block-list --flush-timeout --lzma1? --lzma2? --x86? --delta? --files?
        --files0?`,
  variables: { XZ_OPT: optionsInVariable, XZ_DEFAULTS: optionsInVariable },
  variants: [
    {
      when: "--files --files0",
      also: (args, actions) => convertsFileList(args.value("--files --files0") ?? "-", actions),
    },
  ],
};

/** The value of `-T`, `-B` or `-M` ends with its number, and more options may follow in the same word. */
function splitAfterNumbers(words: readonly string[]): string[] {
  const end = endOfOptions(words);
  const split = (word: string): string[] =>
    /^-\w+$/.test(word)
      ? (word.slice(1).match(/[^TBM]*[TBM]\d*(?:[KM]i?B?)?|[^TBM]+/g) ?? []).map((part) => `-${part}`)
      : [word];
  return [...words.slice(0, end).flatMap(split), ...words.slice(end)];
}

/** bzip2 reads all of its short options before the long ones, so a long one wins wherever it stands. */
function withLongOptionsLast(words: readonly string[]): string[] {
  const end = endOfOptions(words);
  const rank = (word: string): number => (word.startsWith("--") ? 1 : word.startsWith("-") ? 0 : 2);
  return [...words.slice(0, end).sort((one, other) => rank(one) - rank(other)), ...words.slice(end)];
}

export const compressors: Program[] = [
  ...compressorEntries(
    { suffixes: [".gz", ".tgz", ".taz", ".z", ".Z", "-gz", "-z", "_z"], triesSuffixes: true },
    {
      flags: `${FLAGS} --fast -l|--list -L|--license -n|--no-name -N|--name -r|--recursive --rsyncable --synchronous`,
      values: "-S|--suffix -p|--processes -b|--blocksize",
      variables: { GZIP: optionsInVariable },
    },
    {
      compress: {
        names: "gzip pigz",
        examples: {
          "gzip -9 a.txt": "edits, read a.txt, write a.txt.gz, delete a.txt",
          "gzip -k -S .z a.txt": "edits, read a.txt, write a.txt.z",
          "gzip -dc a.gz": "read-only, read a.gz",
          "gzip -rk src": "edits, read* src, write src/b.txt.gz",
          gzip: "read-only",
        },
      },
      expand: {
        names: "gunzip unpigz",
        examples: {
          "gunzip .env.gz": "edits, read .env.gz, write .env, delete .env.gz",
          "gunzip -k a.tgz": "edits, read a.tgz, write a.tar",
          "gunzip -l a.gz": "read-only, read a.gz",
        },
      },
      print: { names: "zcat gzcat", examples: { "zcat -f a.txt": "read-only, read a.txt" } },
    },
  ),
  ...compressorEntries(
    { suffixes: [".bz2", ".bz", ".tbz2", ".tbz"], fallback: ".out" },
    {
      flags: `${FLAGS} --fast -z|--compress -s|--small -L|--license`,
      variables: { BZIP: optionsInVariable, BZIP2: optionsInVariable },
      rewrite: withLongOptionsLast,
    },
    {
      compress: {
        names: "bzip2",
        examples: {
          "bzip2 -k a.txt": "edits, read a.txt, write a.txt.bz2",
          "bzip2 --compress -dk a.txt": "edits, read a.txt, write a.txt.bz2",
        },
      },
      expand: { names: "bunzip2", examples: { "bunzip2 a.bz2": "edits, read a.bz2, write a, delete a.bz2" } },
      print: { names: "bzcat", examples: { "bzcat a.bz2": "read-only, read a.bz2" } },
    },
  ),
  ...compressorEntries({ suffixes: [".xz", ".txz", ".lzma", ".tlz", ".lz"] }, XZ, {
    compress: {
      names: "xz",
      examples: {
        "xz -T 0 -9e a.txt": "edits, read a.txt, write a.txt.xz, delete a.txt",
        "xz -t -z a.txt": "edits, read a.txt, write a.txt.xz, delete a.txt",
        "xz --files": "edits, read …, edit …",
      },
    },
    expand: { names: "unxz", examples: { "unxz -k a.txz": "edits, read a.txz, write a.tar" } },
    print: { names: "xzcat", examples: { "xzcat a.xz": "read-only, read a.xz" } },
  }),
  ...compressorEntries({ suffixes: [".lzma", ".tlz", ".xz", ".txz", ".lz"] }, XZ, {
    compress: { names: "lzma", examples: { "lzma -k a.txt": "edits, read a.txt, write a.txt.lzma" } },
    expand: { names: "unlzma", examples: { "unlzma -kz a.txt": "edits, read a.txt, write a.txt.lzma" } },
    print: { names: "lzcat", examples: { "lzcat a.lzma": "read-only, read a.lzma" } },
  }),
  ...compressorEntries(
    {
      suffixes: [".zst", ".tzst", ".zstd", ".gz", ".xz", ".lz4", ".tgz", ".txz", ".lzma", ".tlz4"],
      keepsOriginal: true,
    },
    {
      flags: `${FLAGS} -z|--compress -l|--list -r --rm --ultra --single-thread --rsyncable --progress --no-progress --check
        --no-check --sparse --no-sparse --exclude-compressed`,
      values: `-T|--threads? -B? -M|--memory? --fast? --long? --adapt? --format --stream-size --size-hint --output-dir-flat
        --output-dir-mirror`,
      options: { "-o --trace": "write", "-D --patch-from": "read", "--filelist": convertsFileList },
      rewrite: splitAfterNumbers,
    },
    {
      compress: {
        names: "zstd zstdmt",
        examples: {
          "zstd -19 -T0 a.txt": "edits, read a.txt, write a.txt.zst",
          "zstd -T0rc src": "read-only, read* src",
          "zstd --rm a.txt -o out": "edits, write out, read a.txt, delete a.txt",
          "zstd --output-dir-flat ../other src/b.txt": "edits, read src/b.txt, write ../other/b.txt.zst",
        },
      },
      expand: { names: "unzstd", examples: { "unzstd a.zst": "edits, read a.zst, write a" } },
      print: { names: "zstdcat", examples: { "zstdcat a.zst": "read-only, read a.zst" } },
    },
  ),
];
