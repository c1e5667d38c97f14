import { textSubcommands } from "../../helpers/entries.ts";
import { mayRead } from "../../helpers/roles.ts";
import type { Program } from "../../spec.ts";
import { codespacePath, commandGroup, recordAlias, recordSetting } from "./shared.ts";

export const account: Program[] = [
  commandGroup({
    names: "alias",
    flags: "--all --clobber -s|--shell",
    subcommands: [
      { names: "import", rest: "read", task: "exact" },
      { names: "set", rest: "text", also: recordAlias, task: "exact" },
      ...textSubcommands("delete list|ls"),
    ],
    examples: { "gh alias set ship '!make deploy'": "network, names make deploy" },
  }),
  commandGroup({
    names: "auth",
    flags: `-a|--active -c|--clipboard -f|--force --insecure-storage --reset-scopes -t|--show-token --skip-ssh-key
      -w|--web --with-token`,
    values: "-p|--git-protocol -h|--hostname --jq --json -r|--remove-scopes -s|--scopes --template -u|--user",
    subcommands: textSubcommands("login logout refresh setup-git status switch token"),
  }),
  commandGroup({
    names: "codespace cs",
    flags: `--all --all-interfaces --config --default-permissions -e|--expand -f|--force --full --insiders
      -r|--recursive -s|--status -w|--web`,
    values: `-b|--branch -c|--codespace --days --devcontainer-path -d|--display-name --idle-timeout -q|--jq --json
      -L|--limit -l|--location -m|--machine -o|--org -p|--profile --repo-owner --retention-period
      --server-port -t|--template -u|--user`,
    options: { "--debug-file": "write" },
    subcommands: [
      { names: "cp", rest: codespacePath },
      { names: "logs", flags: "-f|--follow", rest: "text" },
      commandGroup({ names: "ports", subcommands: textSubcommands("forward visibility") }),
      { names: "ssh", flags: "-d|--debug", values: "--profile", rest: "text", task: "exact" },
      ...textSubcommands("code create delete edit jupyter list|ls rebuild stop view"),
    ],
  }),
  { names: "completion", values: "-s|--shell", rest: "text" },
  commandGroup({
    names: "config",
    values: "-h|--host",
    subcommands: [
      { names: "set", rest: "text", also: recordSetting, task: "exact" },
      ...textSubcommands("clear-cache get list|ls"),
    ],
  }),
  { names: "copilot", flags: "--remove", task: "exact" },
  commandGroup({
    names: "extension extensions ext",
    flags: "--all --debug --dry-run --force -s|--single-column -w|--web",
    values: "-q|--jq --json --license -L|--limit --order --owner --pin --precompiled --sort -t|--template",
    subcommands: [
      { names: "create", rest: "output-folder" },
      { names: "exec", optionsFirst: true, first: ["text"], task: 1 },
      { names: "install", rest: "text", task: 1 },
      ...textSubcommands("browse list|ls remove|uninstall search upgrade"),
    ],
  }),
  commandGroup({
    names: "gpg-key",
    flags: "-y|--yes",
    values: "-t|--title",
    subcommands: [{ names: "add", rest: "read" }, ...textSubcommands("delete list|ls")],
  }),
  { names: "licenses", rest: "text" },
  commandGroup({ names: "org", values: "-L|--limit", subcommands: textSubcommands("list|ls") }),
  commandGroup({ names: "preview", subcommands: textSubcommands("prompter") }),
  commandGroup({
    names: "skill skills",
    flags: "--all --allow-hidden-dirs --dry-run --fix -f|--force --from-local --unpin --upstream",
    values: "--agent -q|--jq --json -L|--limit --owner --page --pin --scope --tag -t|--template",
    options: { "--dir": "output-folder" },
    subcommands: [
      { names: "install add", first: [mayRead], rest: "text", task: 1 },
      { names: "list ls", options: { "--dir": "list" }, rest: "text" },
      { names: "publish", rest: "read", recursive: true },
      { names: "update", flags: "--force", rest: "text" },
      ...textSubcommands("preview|show search"),
    ],
  }),
  commandGroup({
    names: "ssh-key",
    flags: "-y|--yes",
    values: "-t|--title --type",
    subcommands: [{ names: "add", rest: "read" }, ...textSubcommands("delete list|ls")],
  }),
];
