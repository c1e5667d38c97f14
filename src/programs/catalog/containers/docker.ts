import { online, plain } from "../../helpers/common.ts";
import { aboutItself, changes } from "../../helpers/network.ts";
import type { Program } from "../../spec.ts";
import { BUILD, COPY, inContainer, mount, RUN, reads, readsUnlessUrl, reporting, writes } from "./docker-arguments.ts";
import { COMPOSE } from "./docker-compose.ts";

const listing = (names: string): Program =>
  reporting(
    names,
    "-a|--all -l|--latest --no-trunc -q|--quiet -s|--size --digests --tree --noheading",
    "-f|--filter --format -n|--last",
  );

const inspect = reporting("inspect", "-s|--size -v|--verbose", "-f|--format --type --platform");
const info = reporting("info", "", "-f|--format");
const prune: Program = { names: "prune", flags: "-a|--all -f|--force --volumes", values: "--filter", rest: "text" };
const removal = (names: string): Program => ({ names, flags: "-f|--force -v|--volumes -a|--all", rest: "text" });

/** These stand both at the top and under `container`. */
const ON_CONTAINERS: Program[] = [
  { names: "run", ...RUN },
  { names: "create", ...RUN },
  {
    names: "exec",
    flags: "-d|--detach -i|--interactive --privileged -t|--tty",
    values: "--detach-keys -e|--env -u|--user -w|--workdir --preserve-fds",
    options: { "--env-file": reads },
    ...inContainer,
  },
  { names: "cp", ...COPY },
  { names: "export", options: { "-o|--output": writes }, rest: "text" },
  reporting("logs", "--details -f|--follow -t|--timestamps", "--since -n|--tail --until"),
  reporting("stats", "-a|--all --no-stream --no-trunc", "--format"),
  reporting("port"),
  reporting("diff"),
  reporting("top"),
  removal("rm remove"),
  ...plain("attach commit kill pause rename restart start stop unpause update wait"),
];

/** These stand both at the top and under `image`. */
const ON_IMAGES: Program[] = [
  { names: "build", ...BUILD },
  { names: "save", values: "--platform --format", options: { "-o|--output": writes }, rest: "text" },
  { names: "load", values: "--platform", options: { "-i|--input": reads }, rest: "text" },
  { names: "import", values: "-c|--change -m|--message --platform", first: [readsUnlessUrl], rest: "text" },
  reporting("history", "-H|--human --no-trunc -q|--quiet", "--format --platform"),
  ...plain("pull push").map(online),
  ...plain("tag"),
];

const MANAGED: Program[] = [listing("ls list"), inspect, prune, removal("rm remove")];

const GROUPS: Program[] = [
  { names: "compose", ...COMPOSE },
  { names: "container", subcommands: [...ON_CONTAINERS, listing("ls list ps"), inspect, prune] },
  { names: "image", subcommands: [...ON_IMAGES, ...MANAGED] },
  { names: "network", subcommands: [...MANAGED, ...plain("create connect disconnect")] },
  {
    names: "volume",
    subcommands: [
      ...MANAGED,
      { names: "create", values: "-d|--driver --label --name", options: { "-o|--opt": mount }, rest: "text" },
    ],
  },
  {
    names: "buildx builder",
    values: "--builder",
    harmless: "--builder",
    subcommands: [
      { names: "build b", ...BUILD },
      { names: "bake", values: "--set --progress", options: { "-f|--file": readsUnlessUrl }, rest: "text" },
      { names: "imagetools", task: 1 },
      reporting("version"),
      prune,
      ...plain("du inspect ls rm stop use"),
    ],
  },
  { names: "system", subcommands: [reporting("df", "-v|--verbose", "--format"), info, prune, ...plain("events")] },
  { names: "context", subcommands: [listing("ls list"), reporting("show"), inspect, ...plain("rm use")] },
  ..."config machine manifest node plugin pod secret service stack swarm"
    .split(" ")
    .map((names) => ({ names, task: 1 })),
];

export const docker: Program[] = [
  {
    names: "docker podman nerdctl",
    synonyms: (words) => [words[0] === "container" ? words.slice(1) : ["container", ...words]],
    flags: "-D|--debug --tls --tlsverify -v|--version --help",
    values:
      "-l|--log-level --namespace --storage-driver --cgroup-manager --storage-opt --events-backend --runtime-flag --ssh",
    options: {
      // The daemon may then be on another machine.
      "-H|--host -c|--context --url --connection": changes,
      "--config --root --runroot --tmpdir --volumepath --network-config-dir": "edit",
      "--tlscacert --tlscert --tlskey --identity --hooks-dir": "read",
      "--runtime --conmon --network-cmd-path": "program",
    },
    variables: { DOCKER_HOST: changes, DOCKER_CONTEXT: changes, DOCKER_CONFIG: changes, CONTAINER_HOST: changes },
    harmless: "-D -l",
    variants: [aboutItself],
    subcommands: [
      ...ON_CONTAINERS,
      ...ON_IMAGES,
      ...GROUPS,
      listing("ps"),
      listing("images"),
      inspect,
      info,
      reporting("version", "", "-f|--format"),
      removal("rmi"),
      {
        names: "login",
        network: true,
        flags: "--password-stdin",
        values: "-u|--username -p|--password",
        rest: "text",
        task: 1,
      },
      ...plain("events logout"),
      ...plain("search").map(online),
    ],
    examples: {
      "docker run --rm -it -w /etc -e A=/etc --entrypoint /bin/sh alpine cat -v /etc:/x /etc/passwd": "",
      "docker run -v ./src:/a:ro,z -v=../other:/b -v data:/etc -v /etc alpine": "read src, edit ../other",
      'docker container run -v "$PWD":/app --env-file a.txt --cidfile id alpine': "edit ., read a.txt, write id",
      "docker run --mount type=bind,src=/etc,dst=/x,readonly --mount src=data,dst=/usr alpine": "read /etc",
      "docker run --newer value -v /etc:/x alpine": "edit /etc",
      "docker volume create -o o=bind -o device=/etc data": "edit /etc",
      "docker exec -u root web rm -rf /etc": "",
      "docker build -t a/b -f a.txt --secret id=x,src=b.txt --build-arg A=/etc src": "read a.txt, read b.txt, read src",
      "docker buildx build -o type=local,dest=out https://example.com/x.git": "write out",
      "docker cp src web:/etc": "read* src",
      "docker cp web:/etc/hosts src": "write src/hosts",
      "docker save -o x.tar src": "write x.tar",
      "docker image load -i a.txt": "read a.txt",
      "docker import a.txt src": "read a.txt",
      "docker ps -aq --filter name=src": "read-only",
      "docker logs -f --tail 5 src": "read-only",
      "docker -H ssh://example.com ps": "",
      "docker compose -f a.txt --env-file b.txt up -d src": "read a.txt, read b.txt",
      "docker compose run --rm -v ./src:/x web cat /etc/passwd": "edit src",
      "podman --events-backend none --hooks-dir src load -i a.txt": "read src, read a.txt",
      "docker --version": "read-only",
    },
  },
  {
    names: "docker-compose podman-compose",
    ...COMPOSE,
    examples: {
      "docker-compose -f a.txt logs -f src": "read-only, read a.txt",
      "docker-compose exec -T db ls /etc": "",
    },
  },
];
