import { firstIsCheck } from "../../helpers/check-names.ts";
import { alike, describesItself, packageSpec } from "../../helpers/common.ts";
import { afterFirst, runner, toolRunner } from "../../helpers/runners.ts";
import type { Program } from "../../spec.ts";

const gems = {
  values: "-v|--version -s|--source --platform",
  options: { "-i|--install-dir -n|--bindir": "write" },
  rest: packageSpec,
} as const;

export const rubyPhpRustup: Program[] = [
  {
    names: "bundle bundler",
    flags: "-V|--verbose --no-color -v|--version -h|--help",
    values: "-r|--retry",
    options: { "--gemfile": "read" },
    rewrite: (words) => (words.length ? words : ["install"]),
    sharesOptions: true,
    harmless: "--verbose --no-color --retry",
    variants: [describesItself("--version")],
    subcommands: [
      { names: "exec e ex exe", flags: "--keep-file-descriptors", ...toolRunner() },
      {
        names: "install i",
        network: true,
        values: "-j|--jobs --with --without --shebang --trust-policy",
        options: { "--path --binstubs?": "write" },
        rest: "text",
      },
      {
        names: "add",
        network: true,
        values: "-v|--version -g|--group -s|--source -r|--require --git --github --branch --ref",
        options: { "--path": "read" },
        rest: "text",
      },
      { names: "lock", network: true, options: { "--lockfile": "write" }, rest: "text" },
      ...alike("update outdated", { rest: "text", network: true }),
      ...alike("info show list|ls", { flags: "--path --paths --name-only", rest: "text", inspects: true }),
      ...alike("remove check|c", { rest: "text" }),
    ],
    examples: {
      "bundle exec rspec -e /usr/ a.txt": "checks, via rspec -e /usr/ a.txt, read a.txt",
      "bundle exec 'make; make all'": "checks, via make, via make all",
      "bundle add src": "network",
      "bundle add x --path ../other": "network, read ../other",
      "bundle install --binstubs=out": "network, write out",
      "bundle lock --lockfile out": "network, write out",
    },
  },
  {
    names: "gem",
    flags: "-v|--version -h|--help -V|--verbose -q|--quiet",
    options: { "-C": "folder", "--config-file": "read" },
    sharesOptions: true,
    harmless: "-C -q",
    variants: [describesItself()],
    subcommands: [
      ...alike("install|i update fetch", { ...gems, network: true }),
      { names: "uninstall", ...gems },
      ...alike("list info which contents", {
        flags: "-l|--local -a|--all -d|--details -e|--exact -i|--installed -r|--remote -b|--both",
        rest: "text",
        readOnly: true,
        variants: [{ when: "-r -b", readOnly: false, network: true }],
      }),
      ...alike("search yank owner", { rest: "text", network: true }),
      { names: "build", options: { "-o|--output": "write" }, rest: "read", checks: true },
      { names: "push", values: "--host -k|--key --otp", rest: "read", network: true },
      { names: "exec", values: "-v|--version -g|--gem", ...runner() },
    ],
    examples: { "gem i src -v 1.0": "network", "gem exec -g rake rake test": "via rake test" },
  },
  {
    names: "composer",
    flags: "-q|--quiet -n|--no-interaction -v|--verbose --no-ansi --no-plugins --no-scripts -V|--version -h|--help",
    options: { "-d|--working-dir": "folder" },
    sharesOptions: true,
    harmless: "-d -q -n -v --no-ansi --no-plugins --no-scripts",
    subcommands: [
      ...alike("install|i update|u|upgrade require|r outdated", { rest: "text", network: true }),
      ...alike("remove|rm|uninstall show|info dump-autoload|dumpautoload", { rest: "text" }),
      { names: "run-script run", values: "--timeout", first: ["text"], task: 1, checks: firstIsCheck },
      { names: "exec", flags: "-l|--list", ...runner(), inOrder: false },
      { names: "global", ...runner(({ operands }) => ["composer", ...operands]) },
    ],
    examples: {
      "composer require src/log": "network",
      "composer exec -- make all": "via make all",
      "composer global require a/b": "via composer require a/b",
    },
  },
  {
    names: "rustup",
    flags: "-v|--verbose -q|--quiet -V|--version -h|--help",
    harmless: "-v -q",
    variants: [describesItself()],
    subcommands: [
      { names: "run", flags: "--install", ...runner(afterFirst), inheritsClass: "checks" },
      ...alike("toolchain target component override self", {
        task: 1,
        variants: [
          { when: ({ operands }) => operands.join() === "list", rest: "text", readOnly: true },
          { when: ({ operands: [verb = ""] }) => /^(?:add|install|update)$/.test(verb), network: true },
        ],
      }),
      ...alike("update|upgrade|up install", { rest: "text", network: true }),
      ...alike("uninstall default show which", { rest: "text" }),
    ],
    examples: { "rustup run nightly cargo test": "checks, via cargo test" },
  },
];
