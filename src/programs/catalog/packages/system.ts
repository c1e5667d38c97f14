import { onlyVersionOrHelp } from "../../helpers/entries.ts";
import { otherEffect, readsIfExists, settingsFile, splitAt } from "../../helpers/roles.ts";
import type { Arguments, Program, ValueRole, Variant } from "../../spec.ts";

/** A package is a name, unless it is written as a path or has the ending of a package file. */
const packageOrFile: ValueRole = (word, actions) => {
  if (/^\.{0,2}\/|^[^:]*\.(?:deb|rpm|apk|rb|pkg\.tar\.\w+)$/.test(word)) actions.file("read", word);
};

const aptSetting: ValueRole = (setting, actions) => {
  const [name, value = ""] = splitAt(setting, "=");
  if (/invoke|pre-install-pkgs|dir::bin|proxy-?auto-?detect/i.test(name)) actions.shell(value);
  else if (/^dir\b/i.test(name)) actions.guess(value);
  actions.markOtherEffects();
};

const takesTextAfter = (verbs: string, usage: Partial<Variant> = {}): Variant => ({
  when: ({ operands }) => verbs.split(" ").includes(operands[0] ?? ""),
  rest: "text",
  ...usage,
});

/** `dpkg` and `pacman` choose their operation with options, so an approval remembers those. */
const operationOptions = ({ options }: Arguments): string[] => [
  options.map(({ spec, name }) => spec?.names[0] ?? name).join(" "),
];

const downloadsPackages: Variant = {
  when: ({ operands: [verb = ""] }) =>
    /^(?:(?:re)?install|in|add|update|up|(?:dist-|full-)?upgrade|download|source|fetch|tap|refresh|makecache)$/.test(
      verb,
    ),
  network: true,
};

const verbThenPackages = { first: ["text"], rest: packageOrFile, task: 1 } as const;

const DPKG_QUERIES =
  "-l -L -s -S -p -W --get-selections --print-architecture --print-foreign-architectures --compare-versions";

export const systemPackages: Program[] = [
  {
    names: "apt apt-get apt-cache apt-mark aptitude",
    flags: `-y|--yes|--assume-yes -q|--quiet -f|--fix-broken -s|--simulate|--dry-run -d|--download-only -a|--all-versions
      -n|--names-only --installed --upgradable --full --purge --reinstall --no-install-recommends -v|--version -h|--help
      -b|--compile|--build`,
    values: "-t|--target-release|--default-release -P|--build-profiles --host-architecture",
    options: { "--with-source": "read", "-o|--option": aptSetting, "-c|--config-file": settingsFile },
    ...verbThenPackages,
    variants: [
      downloadsPackages,
      takesTextAfter("list show search policy depends rdepends madison showmanual", { readOnly: true }),
      onlyVersionOrHelp,
    ],
    examples: {
      "apt-get install -y -t stable src ./x.deb": "network, read x.deb",
      "apt-get -o APT::Update::Pre-Invoke::=make update": "network, run make",
      "apt-get --with-source a.txt install src": "network, read a.txt",
      "apt list --installed": "read-only",
    },
  },
  {
    names: "dpkg dpkg-query",
    flags: `-l|--list -L|--listfiles -s|--status -S|--search -p|--print-avail -W|--show --get-selections --print-architecture
      --print-foreign-architectures --compare-versions -i|--install --unpack --configure -a|--pending -r|--remove -P|--purge
      -c|--contents -I|--info -x|--extract -X|--vextract -e|--control -b|--build --no-pager --version --help`,
    options: {
      // To dpkg itself, `-f` is followed by an archive.
      "-f|--showformat": readsIfExists,
      "--pre-invoke --post-invoke --status-logger": "shell",
      "--root --admindir --instdir --log": "edit",
    },
    rest: packageOrFile,
    task: operationOptions,
    variants: [
      {
        when: (args) => args.has(DPKG_QUERIES) && args.hasOnly(`${DPKG_QUERIES} -f --no-pager`),
        rest: "text",
        readOnly: true,
      },
      { when: "-i --unpack -c -I", rest: "read" },
      { when: "-x -X -e -b", first: ["read"], rest: "write" },
      onlyVersionOrHelp,
    ],
    examples: {
      "dpkg -S /etc/passwd": "read-only",
      "dpkg -i a.txt": "read a.txt",
      "dpkg -f a.txt -l": "read-only, read a.txt",
      "dpkg -x a.txt out": "read a.txt, write out",
    },
  },
  {
    names: "dnf yum microdnf zypper",
    flags: "-y|--assumeyes -q|--quiet --version --help",
    values: "--enablerepo --disablerepo --repo -x|--exclude --releasever --setopt",
    options: { "-c|--config": "read", "--installroot --downloaddir|--destdir": "write" },
    ...verbThenPackages,
    variants: [downloadsPackages, takesTextAfter("provides whatprovides search"), onlyVersionOrHelp],
    examples: { "dnf --repo x install -y src x.rpm": "network, read x.rpm", "yum provides /usr/bin/make": "" },
  },
  {
    names: "apk",
    flags: "-U|--update-cache -q|--quiet --no-cache --version --help",
    values: "-t|--virtual -X|--repository --arch",
    options: { "-p|--root --cache-dir": "write", "--repositories-file --keys-dir": "read" },
    ...verbThenPackages,
    variants: [downloadsPackages, takesTextAfter("info search"), onlyVersionOrHelp],
    examples: { "apk add --no-cache -t .deps src": "network" },
  },
  {
    names: "pacman",
    flags: `-S|--sync -Q|--query -R|--remove -U|--upgrade -F|--files -D|--database -y|--refresh -u -s -i -l -o -e -q -c -n
      --noconfirm --needed -V|--version -h|--help`,
    values: "--ignore --overwrite --color",
    options: {
      "--config --hookdir": "read",
      "-r|--root -b|--dbpath --cachedir --logfile": "write",
      "--sysroot": otherEffect,
    },
    rest: "text",
    task: operationOptions,
    variants: [
      { when: "-S", network: true },
      { when: "-U", rest: packageOrFile },
      { when: (args) => args.has("-Q") && args.hasOnly("-Q -s -i -l -o -e -q -u"), readOnly: true },
      onlyVersionOrHelp,
    ],
    examples: {
      "pacman -Syu src": "network",
      "pacman -Qo /etc/passwd": "read-only",
      "pacman -U ./a.txt": "read a.txt",
    },
  },
  {
    names: "brew",
    flags: "--cask --formula --versions --prefix --cellar -1 -q|--quiet -v|--verbose -f|--force --version --help",
    options: { "--file": "edit" },
    ...verbThenPackages,
    variants: [
      downloadsPackages,
      takesTextAfter("services bundle", { task: 2 }),
      {
        when: (args) => /^services (?:stop|restart|kill)$/.test(args.operands.slice(0, 2).join(" ")),
        danger: "service-control",
      },
      { when: ({ words }) => words.join() === "--prefix", readOnly: true },
      onlyVersionOrHelp,
    ],
    examples: {
      "brew install example/tap/src": "network",
      "brew services stop redis": "!service-control",
      "brew --prefix": "read-only",
    },
  },
];
