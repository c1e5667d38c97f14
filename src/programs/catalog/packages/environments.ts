import { isCheckName } from "../../helpers/check-names.ts";
import { describesItself, endOptionsAt, readOnlyText, subcommands, textSubcommands } from "../../helpers/entries.ts";
import { mayRead } from "../../helpers/roles.ts";
import { afterDashes, afterFirst, runner } from "../../helpers/runners.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

/** cross-env takes any word with `name=` in it for a setting, and drops bare single quotes from the command. */
function commandAfterAssignments({ operands }: Arguments): readonly string[] {
  const start = operands.findIndex((word) => word !== "" && !/\w=/.test(word));
  return start < 0 ? [] : operands.slice(start).map((word) => word.replace(/\\([\\'])|'|\\(?=[$"])/g, "$1"));
}

function recordAssignments(args: Arguments, actions: ProgramActions): void {
  for (const word of args.operands.slice(0, args.operands.length - commandAfterAssignments(args).length)) {
    const [setting] = /\b\w+=.*/s.exec(word) ?? [];
    if (setting) actions.assign(setting);
  }
}

const crossEnv = runner(commandAfterAssignments);

/** The Python program of this name has subcommands, and the Node program has none. */
const dotenv = runner((args) => {
  const [first = ""] = args.operands;
  if (/^(?:list|get|set|unset)$/.test(first)) return [];
  return first === "run" ? afterFirst(args) : args.operands;
});

/** `nix run nixpkgs#hello` runs `hello`. */
function nixApp({ operands: [app, ...rest] }: Arguments): readonly string[] {
  const name = /[#.](\w[\w+-]{0,99})$/.exec(app?.includes("#") ? app : "")?.[1];
  return name ? [name, ...rest] : [];
}

/** `mise run a ::: b` runs two tasks. */
const miseTasks = ({ operands }: Arguments): string[] =>
  operands.filter((word, index) => index === 0 || word === ":::" || operands[index - 1] === ":::");

const nixOptions = {
  "--option --argstr --override-input --override-flake": ["text", "text"],
  "--arg": ["text", "code"],
} as const;

/** Programs that set up tools or variables for a command. */
export const environments: Program[] = [
  {
    names: "mise",
    flags: "-q|--quiet -v|--verbose -y|--yes --silent --raw --locked -V|--version -h|--help",
    values: "-E|--env -j|--jobs --allow-env --allow-net --allow-read --allow-write",
    options: { "-C|--cd": "folder" },
    sharesOptions: true,
    harmless: "-C -q -v --silent -j",
    variants: [describesItself("--help")],
    subcommands: [
      {
        names: "exec x",
        options: { "-c|--command": "shell" },
        ...runner(afterDashes),
        optionsFirst: false,
        inheritsClass: "checks",
      },
      {
        names: "run r",
        flags: "-f|--force -n|--dry-run -c|--continue-on-error -S",
        values: "-t|--tool -o|--output --timeout",
        options: { "-s|--shell": "possible-command" },
        optionsFirst: true,
        first: ["text"],
        task: miseTasks,
        checks: (args) =>
          args.operands.length > 0 && miseTasks(args).every((task) => task === ":::" || isCheckName(task)),
      },
      ...textSubcommands("install|i use|u upgrade|up ls-remote outdated", { network: true }),
      ...textSubcommands("ls|list which where current", { inspects: true }),
      { names: "uninstall", rest: "text" },
      ...subcommands("tasks|t plugins|p settings config|cfg", { rest: "text", task: 1 }),
    ],
    examples: {
      "mise x node@22 -- make -j 2": "checks, via make -j 2",
      "mise exec -c 'make all'": "checks, via make all",
      "mise run src a.txt": "guess a.txt",
    },
  },
  {
    names: "asdf pyenv rbenv nodenv",
    flags: "--version --help",
    variants: [describesItself()],
    subcommands: [
      { names: "exec", ...runner(), inheritsClass: "reading" },
      { names: "env", ...runner(afterFirst) },
      { names: "install", rest: "text", network: true },
      { names: "uninstall", rest: "text" },
      ...subcommands("current version versions which", readOnlyText),
      { names: "list", rest: "text" },
    ],
    examples: { "asdf exec make all": "checks, via make all" },
  },
  {
    names: "direnv",
    subcommands: [
      { names: "exec", ...runner(afterFirst), first: ["read"] },
      ...subcommands("allow|permit|grant deny|block|disallow|revoke", { rest: "read" }),
      { names: "edit", rest: "edit" },
    ],
    examples: { "direnv exec src make all": "read src, via make all", "direnv edit a.txt": "edit a.txt" },
  },
  {
    names: "dotenv",
    inheritsClass: "checks",
    flags: "-o|--override --no-override --no-expand --debug",
    values: "-p -c -q|--quote",
    options: { "-e -f|--file": "read", "-v": (setting, actions) => actions.assign(setting) },
    ...dotenv,
    also: (args, actions) => {
      if (/^(?:set|unset)$/.test(args.operands[0] ?? "")) actions.file("edit", args.value("-f") ?? ".env");
      else if (!args.has("-e -f")) actions.file("read", ".env");
      dotenv.also?.(args, actions);
    },
    examples: {
      "dotenv -e a.txt -- make all": "checks, read a.txt, via make all",
      "dotenv run -- make": "checks, read .env, via make",
      "dotenv set KEY value": "edit .env",
    },
  },
  {
    names: "cross-env",
    inheritsClass: "checks",
    ...crossEnv,
    also: (args, actions) => {
      recordAssignments(args, actions);
      crossEnv.also?.(args, actions);
    },
    examples: {
      "cross-env CI=1 make all": "checks, via make all",
      "cross-env a.b=1 '' make all": "checks, via make all",
    },
  },
  {
    names: "cross-env-shell",
    ...crossEnv,
    also: (args, actions) => {
      recordAssignments(args, actions);
      actions.shell(commandAfterAssignments(args).join(" "));
    },
    task: "exact",
    examples: {
      "cross-env-shell CI=1 make '&&' make all": "via make, via make all",
      "cross-env-shell \"make 'a; make all'\"": "via make a, via make all",
    },
  },
  {
    names: "nix",
    flags: "-L|--print-build-logs -v|--verbose --quiet --impure --offline --version --help",
    values:
      "--extra-experimental-features --experimental-features -I|--include --inputs-from -j|--max-jobs --eval-store --update-input",
    options: { ...nixOptions, "-f|--file": "read", "--expr": "code", "-o|--out-link --profile": "write" },
    sharesOptions: true,
    harmless: "-L -v --quiet --offline --extra-experimental-features --experimental-features",
    variants: [describesItself()],
    subcommands: [
      ...subcommands("develop shell", {
        flags: "-c|--command -i|--ignore-environment",
        values: "-k|--keep -u|--unset --phase",
        options: { "--redirect": ["text", "read"] },
        rewrite: endOptionsAt(/^(?:-c|--command)$/),
        ...runner(afterDashes, { when: (args) => !args.has("-c"), also: (_, actions) => actions.shell() }),
        optionsFirst: false,
      }),
      { names: "run", ...runner(nixApp, { when: (args) => !nixApp(args).length, rest: "guess" }), optionsFirst: false },
      ...subcommands("build eval search", { rest: mayRead }),
      ...subcommands("flake profile store", { task: 1 }),
    ],
    examples: {
      "nix develop .#ci -c make -f a.txt": "via make -f a.txt, read a.txt",
      "nix run nixpkgs#ninja -- all": "via ninja all",
      "nix run --override-flake a b nixpkgs#ninja": "via ninja",
    },
  },
  {
    names: "nix-shell",
    flags: "-p|--packages -E|--expr --pure",
    values: "-A|--attr -I -i --keep --exclude",
    options: { ...nixOptions, "--run --command": "shell" },
    wrapperKind: "runner",
    task: "exact",
    rest: "read",
    variants: [
      { when: "-p", rest: "text" },
      { when: "-E", rest: "code" },
      { when: (args) => !args.has("--run --command"), also: (_, actions) => actions.shell() },
    ],
    examples: { "nix-shell -p src --run 'make all'": "via make all" },
  },
];
