import { textSubcommands } from "../../helpers/entries.ts";
import type { Program } from "../../spec.ts";
import { commandGroup, uploadedFile } from "./shared.ts";

export const collaboration: Program[] = [
  commandGroup({
    names: "pr",
    flags: `--admin --allow-escape-sequences --auto --create-if-none --delete-last --detach --disable-auto
      -d|--draft --dry-run --edit-last -e|--editor --fail-fast --fill-first --fill-verbose -f|--force --help
      --name-only --no-maintainer-edit --patch --rebase --recurse-submodules --remove-milestone --required
      --undo --watch -w|--web --yes`,
    values: `--add-assignee --add-label --add-project --add-reviewer --app -a|--assignee -A|--author -B|--base
      -b|--body --color -c|--comment -H|--head -i|--interval -q|--jq --json -l|--label -L|--limit
      --match-head-commit -m|--milestone -p|--project --remove-assignee --remove-label --remove-project
      --remove-reviewer -r|--reviewer -S|--search -s|--state -t|--template`,
    options: { "--attach": uploadedFile, "-F|--body-file --recover": "read", "--worktree": "output-folder" },
    subcommands: [
      { names: "checkout co", values: "-b|--branch", rest: "text" },
      { names: "close", flags: "-d|--delete-branch", rest: "text" },
      {
        names: "create new",
        flags: "-f|--fill",
        values: "-t|--title",
        options: { "-T|--template": "read" },
        rest: "text",
      },
      { names: "diff", values: "-e|--exclude", rest: "text" },
      { names: "edit", values: "-t|--title", rest: "text" },
      { names: "lock", values: "-r|--reason", rest: "text" },
      {
        names: "merge",
        flags: "-d|--delete-branch -m|--merge -r|--rebase -s|--squash",
        values: "-A|--author-email -t|--subject",
        rest: "text",
      },
      { names: "revert", values: "-t|--title", rest: "text" },
      { names: "review", flags: "-a|--approve -c|--comment -r|--request-changes", rest: "text" },
      { names: "status", flags: "-c|--conflict-status", rest: "text" },
      { names: "view", flags: "-c|--comments", rest: "text" },
      ...textSubcommands("checks comment list|ls ready reopen unlock update-branch"),
    ],
    examples: {
      "gh pr view 12 -R src/app --json title -q .title": "network",
      "gh pr create -t a.txt -b '- see ../other/a.txt' -B src": "network",
      "gh pr -R team/app comment 12 -F a.txt": "network, read a.txt",
      "gh pr create -T a.txt": "network, read a.txt",
    },
  }),
  commandGroup({
    names: "issue",
    flags: `--create-if-none --delete-last --edit-last -e|--editor --remove-milestone --remove-parent --remove-type
      -w|--web --yes`,
    values: `--add-assignee --add-blocked-by --add-blocking --add-label --add-project --add-sub-issue --app
      -a|--assignee -A|--author --blocked-by --blocking -b|--body --branch-repo -c|--comment --duplicate-of
      -q|--jq --json -l|--label -L|--limit --mention -m|--milestone -n|--name --parent -p|--project
      -r|--reason --remove-assignee --remove-blocked-by --remove-blocking --remove-label --remove-project
      --remove-sub-issue -S|--search -s|--state -t|--template --type`,
    options: { "--attach": uploadedFile, "-F|--body-file --recover": "read", "--worktree": "output-folder" },
    subcommands: [
      { names: "create new", values: "-T|--template -t|--title", rest: "text" },
      { names: "develop", flags: "-c|--checkout -l|--list", values: "-b|--base", rest: "text" },
      { names: "edit", values: "-t|--title", rest: "text" },
      { names: "view", flags: "-c|--comments", rest: "text" },
      ...textSubcommands("close comment delete list|ls lock pin reopen status transfer unlock unpin"),
    ],
    examples: { "gh issue create -T a.txt --body-file=b.txt": "network, read b.txt" },
  }),
  commandGroup({
    names: "discussion",
    flags: "--answered --delete --edit -w|--web --yes",
    values: `--add-label --after -A|--author -b|--body -c|--category -q|--jq --json -l|--label -L|--limit --order
      --remove-label -S|--search --sort -s|--state -t|--title`,
    options: { "-F|--body-file": "read" },
    subcommands: [
      { names: "list ls", values: "-t|--template", rest: "text" },
      { names: "view", flags: "-c|--comments", values: "-t|--template", rest: "text" },
      ...textSubcommands("comment create edit"),
    ],
  }),
  commandGroup({
    names: "label",
    flags: "-f|--force -w|--web --yes",
    values: `-c|--color -d|--description -q|--jq --json -L|--limit -n|--name --order -S|--search --sort -t|--template`,
    subcommands: textSubcommands("clone create delete edit list|ls"),
  }),
  commandGroup({
    names: "project",
    flags: "--clear --closed --drafts --undo --value -w|--web",
    values: `--body --data-type --date -d|--description --field --field-id --format --id --iteration-id -q|--jq
      -L|--limit --name --number --owner --project-id --query --readme --single-select-option-id
      --single-select-options --source-owner --target-owner -T|--team -t|--template --text --title --url
      --visibility`,
    subcommands:
      textSubcommands(`close copy create delete edit field-create field-delete field-list item-add item-archive
            item-create item-delete item-edit item-list link list|ls mark-template unlink view`),
  }),
  commandGroup({
    names: "search",
    flags: `--archived --draft --include-prs --locked --merge --merged --no-assignee --no-label --no-milestone
      --no-project -w|--web`,
    values: `--app --assignee --author --author-date --author-email --author-name -B|--base --checks --closed
      --commenter --comments --committer --committer-date --committer-email --committer-name --created
      --extension --filename --followers --forks --good-first-issues --hash -H|--head --help-wanted-issues
      --include-forks --interactions --involves -q|--jq --json --label --language --license -L|--limit --match
      --mentions --merged-at --milestone --number-topics --order --owner --parent --project --reactions
      --review --review-requested --reviewed-by --search-type --size --sort --stars --state --team-mentions
      -t|--template --topic --tree --updated --visibility`,
    subcommands: textSubcommands("code commits issues prs repos"),
  }),
  { names: "status", values: "-e|--exclude -o|--org", rest: "text" },
  {
    names: "browse",
    flags: "-a|--actions --blame -n|--no-browser -p|--projects -r|--releases -s|--settings -w|--wiki",
    values: "-b|--branch -c|--commit?",
    rest: "text",
  },
  commandGroup({
    names: "agent-task agent-tasks agent agents",
    flags: "--follow --log -w|--web",
    values: "-b|--base -a|--custom-agent -q|--jq --json -L|--limit -t|--template",
    options: { "-F|--from-file": "read" },
    subcommands: textSubcommands("create list view"),
  }),
];
