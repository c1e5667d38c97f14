import { isKnown } from "../../../effects/placeholders.ts";
import { readOnlyFiles, withArgumentFile } from "../../helpers/entries.ts";
import { fileOrArgumentFile } from "../../helpers/files.ts";
import { readsIfExists } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const readsObjectFiles = { rest: fileOrArgumentFile, readOnly: true, variants: [withArgumentFile] } as const;

/** `-n` takes its files in pairs. */
function recordFilePairs({ operands }: Arguments, actions: ProgramActions): void {
  for (const [index, path] of operands.entries()) actions.file(index % 2 ? "write" : "read", path);
}

function recordDefaultOutput({ operands }: Arguments, actions: ProgramActions): void {
  const [source, target] = operands;
  if (source && source !== "-" && target === undefined) actions.file("write", `${source.replace(/\.pdf$/i, "")}.txt`);
}

/** An encoding with a slash may be the file of a character map. */
function encodingOrFile(name: string, actions: ProgramActions): void {
  if (name.includes("/")) readsIfExists(name, actions);
}

const XXD_VALUE_FOLLOWS =
  /^--?(?:c(?:ols.*)?|g(?:roup.*)?|l(?:en.*)?|n(?:ame.*)?|o(?:ffset.*)?|s(?:(?:kip|eek).*)?|R)$/s;

/** xxd knows an option by its first letter and has no clusters, so `-ac` is `-a`, and `-cols2` still takes a value. */
function plainXxdOptions(words: readonly string[]): string[] {
  const plain = [...words];
  for (let index = 0; /^--?[a-z]/i.test(plain[index] ?? "") && isKnown(plain[index] ?? ""); index++) {
    const word = plain[index] ?? "";
    const option = word.replace(/^--/, "-");
    const valueFollows = XXD_VALUE_FOLLOWS.test(word);
    plain[index] = valueFollows || !/^-[cglnosR]/.test(option) ? option.slice(0, 2) : option;
    if (valueFollows) index++;
  }
  return plain;
}

/** Dumps, encodings, checksums and readers of binary formats. */
export const binary: Program[] = [
  {
    names: "od god",
    flags:
      "-a -b -B -c -d -D -e -f -F -h -H -i -I -l -L -o -O -s -x -X -v|--output-duplicates --traditional --help --version",
    values: "-A|--address-radix --endian -j|--skip-bytes -N|--read-bytes -S --strings? -t|--format -w|--width?",
    ...readOnlyFiles,
    examples: { "od -An -t x1 -w a.txt": "read-only, read a.txt" },
  },
  {
    names: "xxd",
    flags: `-a|-autoskip -b|-bits -C|-capitalize -d -E|-EBCDIC -e -i|-include -p|-ps|-plain|-postscript -r|-revert -u
      -h|-help -v|-version`,
    values: "-c|-cols -g|-groupsize -l|-len -n|-name -o|-offset -s|-seek|-skip -R",
    rewrite: plainXxdOptions,
    optionsFirst: true,
    first: ["read"],
    rest: "write",
    readOnly: true,
    examples: {
      "xxd -g1 -len 16 -s -4 a.txt": "read-only, read a.txt",
      "xxd -r -ps a.txt b.txt": "edits, read a.txt, write b.txt",
      "xxd -cols2 4 -ac a.txt": "read-only, read a.txt",
      "xxd -r - b.txt": "edits, write b.txt",
    },
  },
  {
    names: "hexdump hd",
    flags: `-b|--one-byte-octal -c|--one-byte-char -C|--canonical -d|--two-bytes-decimal -o|--two-bytes-octal
      -x|--two-bytes-hex -X|--one-byte-hex -v|--no-squeezing -h|--help -V|--version`,
    values: "-L|--color? -e|--format -n|--length -s|--skip",
    options: { "-f|--format-file": "read" },
    ...readOnlyFiles,
    examples: { "hexdump -e '/1 \"%x\"' -n 8 a.txt": "read-only, read a.txt" },
  },
  {
    names: "strings",
    flags: "-NUM -a|--all -d|--data -f|--print-file-name -w|--include-all-whitespace -o -h|--help -v|-V|--version",
    values: "-n|--bytes -t|--radix -T|--target -e|--encoding -U|--unicode -s|--output-separator",
    ...readsObjectFiles,
    examples: { "strings -n 8 a.txt": "read-only, read a.txt", "strings @a.txt": "read a.txt, read …" },
  },
  {
    names: "base64 gbase64 base32 basenc",
    // On macOS, -i takes a file. It is listed as a flag, so that file is read as an operand.
    flags: `-d|-D|--decode -i|--ignore-garbage --base64 --base64url --base32 --base32hex --base16 --base2msbf --base2lsbf
      --z85 -h|--help --version`,
    values: "-w|--wrap -b|--break",
    options: { "--input": "read", "-o|--output": "write" },
    ...readOnlyFiles,
    examples: {
      "base64 -w 0 a.txt": "read-only, read a.txt",
      "base64 -i a.txt -o b.txt": "edits, write b.txt, read a.txt",
    },
  },
  {
    names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum",
    // With -c, the listed files are only reported as matching or not, so just the list counts as read.
    flags: `-b|--binary -c|--check --tag --untagged -t|--text -z|--zero --ignore-missing -q|--quiet --status --strict
      -w|--warn -U|--UNIVERSAL -0|--01 -r -s|--sysv --base64 --raw --debug -h|--help -v|--version`,
    values: "-a|--algorithm -l|--length -o",
    ...readOnlyFiles,
    examples: { "shasum -a 256 a.txt": "read-only, read a.txt", "sha256sum -c a.txt": "read-only, read a.txt" },
  },
  {
    names: "md5",
    flags: "-p -q -r -t -x",
    values: "-s -c",
    ...readOnlyFiles,
    examples: { "md5 -q -s /etc a.txt": "read-only, read a.txt" },
  },
  {
    names: "iconv",
    flags: "-l|--list -c -s|--silent --verbose -?|--help --usage -V|--version",
    options: { "-o|--output": "write", "-f|--from-code -t|--to-code": encodingOrFile },
    ...readOnlyFiles,
    examples: { "iconv -f latin1 -t ascii//TRANSLIT -o b.txt a.txt": "edits, write b.txt, read a.txt" },
  },
  {
    names: "dos2unix unix2dos mac2unix unix2mac",
    flags: `-NUM -ascii -iso -b|--keep-bom -e|--add-eol -f|--force -k|--keepdate -l|--newline -m|--add-bom -n|--newfile
      -o|--oldfile -O|--to-stdout -q|--quiet -r|--remove-bom -s|--safe -u|--keep-utf16 -ul|--assume-utf16le
      -ub|--assume-utf16be -v|--verbose -F|--follow-symlink -R|--replace-symlink -S|--skip-symlink --allow-chown
      --no-allow-chown -h|--help -V|--version`,
    values: "-c|--convmode -i|--info?",
    rest: "edit",
    readOnly: true,
    systemDanger: "system-edit",
    variants: [
      { when: (args) => args.hasOnly("-i -O") && args.has("-i -O") && args.options[0]?.from === 0, rest: "read" },
      { when: (args) => args.options[0]?.from === 0 && args.hasOnly("-n"), rest: "text", also: recordFilePairs },
    ],
    examples: {
      "dos2unix -c mac a.txt": "edits, edit a.txt",
      "dos2unix -n a.txt b.txt": "edits, read a.txt, write b.txt",
      "dos2unix -ih a.txt": "read-only, read a.txt",
      dos2unix: "read-only",
    },
  },
  {
    names: "readelf",
    flags: `-a|--all -h|--file-header -l|--program-headers|--segments -S|--section-headers|--sections -g|--section-groups
      -t|--section-details -e|--headers -s|--syms|--symbols --dyn-syms --lto-syms -C --no-demangle -n|--notes -r|--relocs
      -u|--unwind -d|--dynamic -V|--version-info -A|--arch-specific -c|--archive-index -D|--use-dynamic -L|--lint
      -z|--decompress -I|--histogram -W|--wide -T|--silent-truncation -H|--help -v|--version`,
    values: `--sym-base? --demangle? -U|--unicode -x|--hex-dump -p|--string-dump -R|--relocated-dump -w|--debug-dump?
      --dwarf-depth --dwarf-start --ctf --ctf-parent --ctf-symbols --ctf-strings --sframe?`,
    ...readsObjectFiles,
    examples: {
      "readelf -s --sym-base a.txt": "read-only, read a.txt",
      "readelf -W -p .comment a.txt": "read-only, read a.txt",
    },
  },
  {
    names: "objdump",
    flags: `-a|--archive-headers -f|--file-headers -p|--private-headers -h|--section-headers|--headers -x|--all-headers -d
      -D|--disassemble-all -S|--source -s|--full-contents -g|--debugging -e|--debugging-tags -G|--stabs -t|--syms
      -T|--dynamic-syms -r|--reloc -R|--dynamic-reloc -i|--info -EB -EL -l|--line-numbers -F|--file-offsets -C -w|--wide
      -z|--disassemble-zeroes --no-addresses --prefix-addresses --show-raw-insn --no-show-raw-insn --show-all-symbols
      --special-syms --inlines --file-start-context -H|--help -v|-V|--version`,
    values: `-P|--private --disassemble? --source-comment? -W|--dwarf? --ctf? --sframe? -b|--target -m|--architecture
      -j|--section -M|--disassembler-options --endian -I|--include --demangle? -U|--unicode --start-address --stop-address
      --insn-width --adjust-vma --prefix --prefix-strip --dwarf-depth --dwarf-start --ctf-parent --visualize-jumps?
      --disassembler-color`,
    ...readsObjectFiles,
    examples: { "objdump -d -j .text -M intel a.txt": "read-only, read a.txt" },
  },
  {
    names: "nm",
    flags: `-a|--debug-syms -A|-o|--print-file-name -B -C --no-demangle -D|--dynamic -g|--extern-only -j|--just-symbols
      -l|--line-numbers -m -n|-v|--numeric-sort -p|--no-sort -P|--portability -r|--reverse-sort -S|--print-size
      -s|--print-armap --quiet --size-sort --special-syms --synthetic -u|--undefined-only -U|--defined-only -W|--no-weak
      --with-symbol-versions -h|--help -V|--version`,
    values: "--demangle? -f|--format --ifunc-chars -t|--radix --target --unicode -X",
    options: { "--plugin": "program" },
    ...readsObjectFiles,
    implied: "a.out",
    examples: { "nm -gC -t d a.txt": "read-only, read a.txt" },
  },
  {
    // It is not read-only, because it may run the loader that the file names.
    names: "ldd",
    flags: "-d|--data-relocs -r|--function-relocs -u|--unused -v|--verbose --help --version",
    rest: "read",
    examples: { "ldd -v a.txt": "read a.txt" },
  },
  {
    names: "pdftotext",
    singleDashOptions: true,
    flags: "-layout -raw -nodiag -htmlmeta -tsv -listenc -nopgbrk -bbox -bbox-layout -cropbox -q -v -h|-help",
    values: "-f -l -r -x -y -W -H -fixed -enc -eol -colspacing -opw -upw",
    first: ["read"],
    rest: "write",
    readOnly: true,
    also: recordDefaultOutput,
    examples: {
      "pdftotext -layout -f 2 a.pdf -": "read-only, read a.pdf",
      "pdftotext a.pdf": "edits, read a.pdf, write a.txt",
    },
  },
];
