import type { Program } from "../form.ts";
import { afterFirst, runner } from "../runners.ts";
import { alike, describesItself, packageSpec } from "../tool-usage.ts";
import { environments } from "./environments.ts";
import { javascriptPackages } from "./javascript-packages.ts";
import { pythonPackages } from "./python-packages.ts";

export const packages: Program[] = [
  ...javascriptPackages,
  ...pythonPackages,
  ...environments,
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
      { names: "exec e ex exe", flags: "--keep-file-descriptors", ...runner() },
      {
        names: "install i",
        values: "-j|--jobs --with --without --shebang --trust-policy",
        options: { "--path --binstubs?": "write" },
        rest: "text",
      },
      {
        names: "add",
        values: "-v|--version -g|--group -s|--source -r|--require --git --github --branch --ref",
        options: { "--path": "read" },
        rest: "text",
      },
      { names: "lock", options: { "--lockfile": "write" }, rest: "text" },
      ...alike("remove update outdated info show list|ls check|c", { rest: "text" }),
    ],
    examples: {
      "bundle exec rspec -e /usr/ a.txt": "via rspec -e /usr/ a.txt, read a.txt",
      "bundle exec 'make; make all'": "via make, via make all",
      "bundle add src": "",
      "bundle add x --path ../other": "read ../other",
      "bundle install --binstubs=out": "write out",
      "bundle lock --lockfile out": "write out",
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
      ...alike("install|i uninstall update fetch", {
        values: "-v|--version -s|--source --platform",
        options: { "-i|--install-dir -n|--bindir": "write" },
        rest: packageSpec,
      }),
      ...alike("list search info yank owner", { rest: "text" }),
      ...alike("build push", { values: "--host -k|--key --otp", options: { "-o|--output": "write" }, rest: "read" }),
      { names: "exec", values: "-v|--version -g|--gem", ...runner() },
    ],
    examples: { "gem i src -v 1.0": "", "gem exec -g rake rake test": "via rake test" },
  },
  {
    names: "composer",
    flags: "-q|--quiet -n|--no-interaction -v|--verbose --no-ansi --no-plugins --no-scripts -V|--version -h|--help",
    options: { "-d|--working-dir": "folder" },
    sharesOptions: true,
    harmless: "-d -q -n -v --no-ansi --no-plugins --no-scripts",
    subcommands: [
      ...alike(
        "install|i update|u|upgrade require|r remove|rm|uninstall show|info outdated dump-autoload|dumpautoload",
        {
          rest: "text",
        },
      ),
      { names: "run-script run", values: "--timeout", first: ["text"], task: 1 },
      { names: "exec", flags: "-l|--list", ...runner(), inOrder: false },
      { names: "global", ...runner(({ operands }) => ["composer", ...operands]) },
    ],
    examples: {
      "composer require src/log": "",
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
      { names: "run", flags: "--install", ...runner(afterFirst) },
      ...alike("toolchain target component override self", { task: 1 }),
      ...alike("update|upgrade|up install uninstall default show which", { rest: "text" }),
    ],
    examples: { "rustup run nightly cargo test": "via cargo test" },
  },
];
