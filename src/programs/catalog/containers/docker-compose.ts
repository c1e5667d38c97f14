import { onlyVersionOrHelp, textSubcommands } from "../../helpers/entries.ts";
import type { Program } from "../../spec.ts";
import { COPY, inContainer, inputFile, inputFileOrUrl, outputFile, query, volume } from "./docker-arguments.ts";

export const COMPOSE: Omit<Program, "names"> = {
  flags: "--all-resources --compatibility --dry-run --verbose --no-ansi --version --help",
  values: "--ansi --parallel --profile --progress -p|--project-name",
  options: { "-f|--file": inputFileOrUrl, "--env-file --project-directory": inputFile },
  harmless: "-f -p --profile --env-file --project-directory --ansi --no-ansi --progress --parallel",
  variants: [onlyVersionOrHelp],
  subcommands: [
    {
      names: "up",
      flags: "-d|--detach --build --wait --force-recreate --remove-orphans -V|--renew-anon-volumes -w|--watch -y|--yes",
      values: "--attach --exit-code-from --no-attach --pull --scale -t|--timeout --wait-timeout",
      rest: "text",
    },
    {
      names: "down",
      flags: "--remove-orphans -v|--volumes",
      values: "--rmi -t|--timeout",
      rest: "text",
      variants: [{ when: "-v", task: () => ["--volumes"] }],
    },
    {
      names: "run",
      flags: `--build -d|--detach --dry-run -i|--interactive --no-deps -T|--no-tty|--no-TTY -t|--tty -q|--quiet --quiet-build
        --quiet-pull --remove-orphans --rm -P|--service-ports --use-aliases`,
      values: "--cap-add --cap-drop --entrypoint -e|--env -l|--label --name -p|--publish --pull -u|--user -w|--workdir",
      options: { "-v|--volume": volume, "--env-from-file": inputFile },
      ...inContainer,
    },
    {
      names: "exec",
      flags: "-d|--detach --dry-run -T|--no-tty|--no-TTY -i|--interactive -t|--tty --privileged",
      values: "-e|--env --index -u|--user -w|--workdir",
      ...inContainer,
    },
    { names: "build", values: "--build-arg --builder -m|--memory --provenance --sbom --ssh", rest: "text" },
    // It prints the values of the environment files.
    { names: "config convert", values: "--format --hash", options: { "-o|--output": outputFile }, rest: "text" },
    { names: "cp", ...COPY },
    query("ps", "-a|--all --no-trunc --orphans -q|--quiet --services", "--filter --format --status"),
    query("logs", "-f|--follow --no-color --no-log-prefix -t|--timestamps", "--index --since -n|--tail --until"),
    query("ls", "-a|--all -q|--quiet", "--filter --format"),
    query("images", "-q|--quiet", "--format"),
    query("top"),
    query("port", "", "--index --protocol"),
    query("version", "--short", "-f|--format"),
    ...textSubcommands(
      "attach create events kill pause pull push restart rm scale start stats stop unpause wait watch",
    ),
  ],
};
