import { startsUnknown, UNKNOWN_WORDS } from "../../../effects/placeholders.ts";
import { namedFile, recordCopy, stripEquals, withoutTilde } from "../../helpers/network.ts";
import { isUrl, splitAt } from "../../helpers/roles.ts";
import { afterFirst } from "../../helpers/runners.ts";
import type { RemoteCommand } from "../../matching/hints.ts";
import type { Arguments, Program, ProgramActions, ValueRole } from "../../spec.ts";

export const inputFile: ValueRole = (path, actions) => actions.file("read", stripEquals(path));
export const outputFile: ValueRole = (path, actions) => actions.file("write", stripEquals(path));

export const inputFileOrUrl: ValueRole = (word, actions) => {
  if (!isUrl(stripEquals(word)) && !word.startsWith("git@")) inputFile(word, actions);
};

/** `source:target:options`. A source that is a bare name is a volume, and a lone path is in the container. */
export const volume: ValueRole = (value, actions) => {
  const [source = "", target, options = ""] = stripEquals(value).split(/(?<!^[a-zA-Z]):|:(?![\\/])/);
  const isHostPath = target !== undefined && /^[.~]|[/\\]/.test(source);
  if (isHostPath || startsUnknown(source))
    actions.file(options.split(",").includes("ro") ? "read" : "edit", withoutTilde(source));
};

/** `key=value,key…` */
function fieldsOf(value: string): Map<string, string> {
  const fields = stripEquals(value).replaceAll('"', "").replaceAll("volume-opt=", "").split(",");
  return new Map(fields.map((field) => splitAt(field, "=")).map(([key, text = "true"]) => [key.toLowerCase(), text]));
}

export const mount: ValueRole = (value, actions) => {
  const fields = fieldsOf(value);
  const access = /^(?:true|1)$/.test(fields.get("readonly") ?? fields.get("ro") ?? "") ? "read" : "edit";
  const binds = !/^(?:volume|tmpfs|image|devpts)$/i.test(fields.get("type") ?? "volume");
  const source = binds ? (fields.get("source") ?? fields.get("src")) : fields.get("device");
  if (startsUnknown(value)) actions.file("edit", value);
  else if (source && (binds || source.startsWith("/"))) actions.file(access, source);
};

/** Without a source, a secret's id is the name of its file. */
const secret: ValueRole = (value, actions) => {
  const fields = fieldsOf(value);
  if (fields.has("env") || fields.get("type") === "env") return;
  actions.file("read", withoutTilde(fields.get("src") ?? fields.get("source") ?? fields.get("id") ?? ""));
};

const exportTarget: ValueRole = (value, actions) => outputFile(fieldsOf(value).get("dest") ?? "", actions);

/** What looks like the image may be the value of an unlisted option, and then more options can follow it. */
function recordHiddenMounts({ options, operands }: Arguments, actions: ProgramActions): void {
  if (operands[0]?.includes(UNKNOWN_WORDS)) actions.guess(UNKNOWN_WORDS);
  if (options.every(({ spec }) => spec)) return;
  for (const [index, word] of operands.entries()) {
    const [name, value = operands[index + 1] ?? ""] = splitAt(word, "=");
    if (name === "-v" || name === "--volume") volume(value, actions);
    else if (name === "--mount") mount(value, actions);
    else if (name === "--env-file") inputFile(value, actions);
  }
}

function commandInContainer(args: Arguments): RemoteCommand[] {
  const entrypoint = stripEquals(args.value("--entrypoint") ?? "").match(/[^\s"',[\]]+/g) ?? [];
  const words = [...entrypoint, ...afterFirst(args)];
  return [{ words }, ...args.values("--health-cmd").map((text) => ({ text }))];
}

/** The first operand is the image, container or service, and the others are a command for the container. */
export const inContainer = {
  optionsFirst: true,
  rest: "text",
  task: 1,
  also: recordHiddenMounts,
  remote: commandInContainer,
} as const;

export const RUN: Omit<Program, "names"> = {
  flags: `-d|--detach --help --init -i|--interactive --no-healthcheck --oom-kill-disable --privileged -P|--publish-all
    -q|--quiet --read-only --rm --sig-proxy -t|--tty --use-api-socket --disable-content-trust --replace --rmi --env-host
    --http-proxy --no-hosts --read-only-tmpfs --rootfs --tls-verify --passwd --unsetenv-all`,
  values: `--add-host --annotation -a|--attach --blkio-weight --blkio-weight-device --cap-add --cap-drop --cgroup-parent
    --cgroupns --cpu-count --cpu-percent --cpu-period --cpu-quota --cpu-rt-period --cpu-rt-runtime -c|--cpu-shares --cpus
    --cpuset-cpus --cpuset-mems --detach-keys --device --device-cgroup-rule --device-read-bps --device-read-iops
    --device-write-bps --device-write-iops --dns --dns-option|--dns-opt --dns-search --domainname --entrypoint -e|--env
    --expose --gpus --group-add --health-cmd --health-interval --health-retries --health-start-interval
    --health-start-period --health-timeout -h|--hostname --io-maxbandwidth --io-maxiops --ip --ip6 --ipc --isolation
    --kernel-memory -l|--label --link --link-local-ip --log-driver --log-opt --mac-address -m|--memory --memory-reservation
    --memory-swap --memory-swappiness --name --network|--net --network-alias|--net-alias --oom-score-adj --pid --pids-limit
    --platform -p|--publish --pull --restart --runtime --security-opt --shm-size --stop-signal --stop-timeout --storage-opt
    --sysctl --tmpfs --ulimit -u|--user --userns --uts --volume-driver --volumes-from -w|--workdir
    --arch --cgroup-conf --cgroups --chrootdirs --env-merge --gidmap --health-on-failure --hostuser --image-volume --os
    --passwd-entry --personality --pod --preserve-fds --requires --sdnotify --seccomp-policy --secret --subgidname
    --subuidname --systemd --timeout --tz --uidmap --umask --unsetenv --variant`,
  options: {
    "-v|--volume": volume,
    "--mount": mount,
    "--env-file --label-file --authfile --pod-id-file --init-path": inputFile,
    "--cidfile --pidfile --conmon-pidfile": outputFile,
  },
  ...inContainer,
  variants: [
    { when: "--privileged --use-api-socket --cap-add --device --pid", task: "exact" },
    { when: "--rootfs", first: ["edit"] },
  ],
};

export const BUILD: Omit<Program, "names"> = {
  flags: "--compress --force-rm --no-cache --pull -q|--quiet --rm --squash --load --push --check --layers -D|--debug",
  values: `--add-host --allow --annotation --attest --build-arg --builder --call --cgroup-parent --cpu-period --cpu-quota
    -c|--cpu-shares --cpuset-cpus --cpuset-mems --format --isolation --jobs --label -m|--memory --memory-swap --network
    --no-cache-filter --platform --progress --provenance --sbom --security-opt --shm-size -t|--tag --target --ulimit`,
  options: {
    "-f|--file --build-arg-file --ignorefile --authfile": inputFileOrUrl,
    "--iidfile --metadata-file --logfile": outputFile,
    "--secret": secret,
    "--ssh": (value, actions) => (value.includes("=") ? namedFile(value, actions) : undefined),
    "--build-context": (value, actions) => inputFileOrUrl(splitAt(value, "=")[1] ?? "", actions),
    "--cache-from": (value, actions) => inputFile(fieldsOf(value).get("src") ?? "", actions),
    "--cache-to": exportTarget,
    "-o|--output": (value, actions) => (stripEquals(value).includes("=") ? exportTarget : outputFile)(value, actions),
    "-v|--volume": volume,
  },
  rest: inputFileOrUrl,
};

/** A read-only subcommand whose arguments are all names, and never paths of the host. */
export const query = (names: string, flags = "", values = ""): Program => ({
  names,
  flags: `${flags} --help`,
  values,
  rest: "text",
  readOnly: true,
});

export const COPY: Omit<Program, "names"> = {
  flags: "-a|--archive -L|--follow-link -q|--quiet --all",
  values: "--index",
  rest: "text",
  also: ({ operands }, actions) => recordCopy(operands, actions, true),
};
