import { isKnown, startsUnknown, UNKNOWN_WORDS } from "../../../effects/placeholders.ts";
import { destinationsOfUrl, parseAuthority, portIn } from "../../../network/hosts.ts";
import { baseName } from "../../../paths/notation.ts";
import type { Derivation } from "../../actions.ts";
import { suffixed } from "../../helpers/backups.ts";
import { onlyVersionOrHelp } from "../../helpers/entries.ts";
import {
  type Endpoint,
  endpointOf,
  recordCopy,
  recordTransfer,
  taskByHost,
  withoutTilde,
} from "../../helpers/network.ts";
import { isUrl } from "../../helpers/roles.ts";
import { sshDestinations } from "../../helpers/ssh-hosts.ts";
import type { RemoteCommand } from "../../matching/hints.ts";
import { optionTable, parseArguments } from "../../option-parser.ts";
import type { Arguments, Program, ProgramActions, ValueRole } from "../../spec.ts";

/** `-o Key=value` or `-o 'Key value'`. */
const sshSetting: ValueRole = (text, actions) => {
  const [head = "", key = ""] = /^[\s"]*(\w*)[\s="]*?(?:[\s=]+|$)/.exec(text.slice(0, 200)) ?? [];
  const value = text.slice(head.length);
  const paths = (value.match(/"[^"]*"|\S+/g) ?? []).map((path) => withoutTilde(path.replaceAll('"', "")));
  if (!head && !isKnown(text)) actions.unknown("an ssh setting may be a command");
  if (value === "none") return;
  if (/^(?:proxy|local|knownhosts)command$/i.test(key)) actions.shell(value);
  else if (/^xauthlocation$/i.test(key)) actions.run(paths);
  else if (/^userknownhostsfile$/i.test(key)) for (const path of paths) actions.file("edit", path);
  else if (/file$|^pkcs11provider$/i.test(key)) for (const path of paths) actions.file("read", path);
};

const CONNECTION = {
  "-o": sshSetting,
  "-i -F": (path, actions) => actions.file("read", path === "none" ? "" : withoutTilde(path)),
} satisfies Program["options"];

const SSH: Program = {
  names: "ssh",
  flags: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y",
  values: "-B -b -c -D -e -J -L -l -m -O -P -p -Q -R -S -W -w",
  options: { ...CONNECTION, "-E": "write", "-I": "read" },
};

/** To autossh, `-M` is the port on which it watches the connection. */
const AUTOSSH: Program = { ...SSH, names: "autossh", flags: SSH.flags?.replace(" -M", ""), values: `${SSH.values} -M` };

/** ssh takes options on both sides of the destination, up to the first word of the command. */
function moveOptionsFirst(program: Program, words: readonly string[]): readonly string[] {
  const grammar = { table: optionTable(program), singleDashOptions: false, optionsFirst: true };
  const { operands, beforeDashes } = parseArguments(words, grammar);
  const [destination, ...rest] = operands;
  if (destination === undefined || beforeDashes !== undefined) return words;
  const command = parseArguments(rest, grammar).operands;
  return [...words.slice(0, -operands.length), ...rest.slice(0, rest.length - command.length), destination, ...command];
}

/** ssh joins the words of the command for a shell on the other side. Without any, that shell reads the input. */
function remoteCommands(args: Arguments): RemoteCommand[] {
  const words = args.operands.slice(1);
  const configured = args.values("-o").flatMap((text) => /^[\s"]*remotecommand[\s="]+(.*)/is.exec(text)?.[1] ?? []);
  const texts = words.length ? [words.join(" "), ...configured] : configured;
  if (texts.length) return texts.map((text) => ({ text }));
  return args.has("-G -N -n -O -Q -V -W") ? [] : [{}];
}

const remoteOperands = ({ operands }: Arguments): string[] =>
  operands
    .filter((word) => endpointOf(word).remote)
    .map((word) => word.slice(0, word.length - endpointOf(word).path.length));

const taskByRemoteHost = (reroutingOptions: string) =>
  taskByHost((args) => remoteOperands(args).map((host) => host.replace(/::?$/, "")), reroutingOptions);

const RSYNC_PORT = "873";

/** `targets` are written as `user@host` or as a URL. `portsOf` returns the ports that the program's options set. */
function overSsh(
  targets: (args: Arguments) => readonly string[],
  portsOf = (args: Arguments) => args.values("-P"),
): Program["connects"] {
  return ({ args }, surroundings) => {
    const settings = [
      ...portsOf(args).map((port) => `Port ${port}`),
      ...args.values("-J").map((jumps) => `ProxyJump ${jumps}`),
      ...args.values("-o"),
    ];
    const destinations = targets(args).flatMap((target) => {
      if (target.startsWith("rsync://")) return destinationsOfUrl(target);
      if (target.endsWith("::")) return parseAuthority(target.slice(0, -2), portIn(args.value("--port") ?? RSYNC_PORT));
      const authority = isUrl(target) ? (target.split("/")[2] ?? "") : target.replace(/:$/, "");
      return sshDestinations(parseAuthority(authority), surroundings, settings, args.value("-F"));
    });
    // Without a target, it is the ssh that git or rsync starts.
    const others = [...args.values("-L -R -W"), ...(destinations.length ? [] : args.values("-J -o"))];
    return { destinations, possibleHosts: others.length ? others : undefined };
  };
}

/** An operand that starts with unknown text may name any host. */
const copyTargets = (args: Arguments): string[] => [...remoteOperands(args), ...args.operands.filter(startsUnknown)];

/** An unquoted unknown word may hold more sources. */
const unknownSources: ValueRole = (word, actions) => actions.file("read", word === UNKNOWN_WORDS ? word : "");

/** Plain ssh is what rsync runs anyway. */
const remoteShell: ValueRole = (command, actions) => {
  if (!/^ssh(?: +(?:-[46ACTqvx]+|-p *\d+|-l +\w+))*$/.test(command)) actions.shell(command);
};

/** The first rule that matches decides, so any rule that can include makes the exclusions uncertain. */
function recordExclusions(args: Arguments, actions: ProgramActions): void {
  const patterns = args.values("--exclude");
  if (args.has("--include --include-from --exclude-from -f -F")) return;
  if (patterns.some((pattern) => /^[!+]/.test(pattern) || startsUnknown(pattern))) return;
  for (const pattern of patterns)
    if (!pattern.slice(0, -1).includes("/")) actions.filter(pattern, false, pattern.endsWith("/") ? "folders" : "both");
}

const RSYNC_DELETES = "--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded";

function recordDeletes(sources: readonly Endpoint[], target: Endpoint, args: Arguments, actions: ProgramActions): void {
  actions.danger("recursive-delete");
  const tree = args.has("--delete-excluded") ? {} : true;
  for (const { path } of sources) actions.file("delete", `${target.path}/${baseName(path)}`, { tree });
}

/** A backup is the old file with a suffix, beside the new one or at the same place beneath `--backup-dir`. */
function backupsIn(target: string, args: Arguments): Derivation | undefined {
  const folder = args.value("--backup-dir");
  if (!folder) return args.has("-b") ? suffixed(args.value("--suffix") ?? "~") : undefined;
  const start = target.replace(/\/\.?$/, "");
  return (path) => {
    // A destination that is a file counts from its folder.
    const cut = path.length > start.length ? start.length + 1 : path.lastIndexOf("/") + 1;
    const base = folder.startsWith("/") ? "" : path.slice(0, cut);
    return [`${base}${folder}/${path.slice(cut)}${args.value("--suffix") ?? ""}`];
  };
}

/** Follows the write of the target, and adds the backups of the same files. */
function recordBackups({ path, remote }: Endpoint, args: Arguments, actions: ProgramActions): void {
  const derives = backupsIn(path, args);
  if (derives && !remote) actions.file("write", path, { receives: actions.files.at(-1)?.receives, derives });
}

function recordRsync(args: Arguments, actions: ProgramActions): void {
  const endpoints = args.operands.map(endpointOf);
  const target = endpoints.length > 1 ? endpoints.pop() : undefined;
  const local = endpoints.filter(({ remote }) => !remote);
  if (!target || args.has("-n --list-only")) {
    for (const { path } of local) actions.file("list", path);
    return;
  }
  const recursive = args.has("-r -a -d --files-from");
  // A final slash stands for the folder's contents.
  const sources = endpoints.map((end) => ({ ...end, path: end.path.replace(/\/$/, "/.") }));
  recordExclusions(args, actions);
  recordTransfer(sources, target, actions, recursive);
  recordBackups(target, args, actions);
  if (args.has(RSYNC_DELETES) && !target.remote) recordDeletes(sources, target, args, actions);
  if (args.has("--remove-source-files"))
    for (const { path } of local) actions.file("delete", path, recursive ? { tree: true } : {});
}

function recordKeyFiles(args: Arguments, actions: ProgramActions): void {
  const reads = args.has("-l -y -e -i -B -F -L -Q -r -Y");
  const edits = args.has("-p -c -R -H -k");
  for (const path of args.values("-f")) {
    if (reads || edits) actions.file(edits ? "edit" : "read", path);
    else for (const made of [path, `${path}.pub`]) actions.file("write", made);
  }
}

const sshClient = (program: Program): Program => ({
  ...program,
  rewrite: (words) => moveOptionsFirst(program, words),
  optionsFirst: true,
  rest: "text",
  downloads: true,
  remote: remoteCommands,
  connects: overSsh(
    ({ operands }) => operands.slice(0, 1),
    (args) => args.values("-p"),
  ),
  task: 1,
  variants: [{ when: (args) => args.operands.length !== 1 || args.has("-o -F -J -L -R -D -W"), task: "exact" }],
});

export const sshRsync: Program[] = [
  {
    ...sshClient(SSH),
    examples: {
      "ssh -p 22 me@example.com cat -E /etc/passwd": "network, names cat -E /etc/passwd",
      "ssh -M example.com du -M 5": "network, names du -M 5",
      "ssh example.com -i a.txt -E t.log ls -i b.txt": "network, read a.txt, write t.log, names ls -i b.txt",
      "ssh -o 'proxycommand make all' -oIdentityFile=a.txt example.com": "network, read a.txt, run make all",
      "ssh -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o ProxyCommand=none example.com": "network",
    },
  },
  { ...sshClient(AUTOSSH), examples: { "autossh -M 0 example.com du -M 5": "network, names du -M 5" } },
  {
    names: "scp",
    network: true,
    flags: "-3 -4 -6 -A -B -C -O -p -q -R -r -s -T -v",
    values: "-c -J -l -P -X",
    options: { ...CONNECTION, "-S -D": "program" },
    rest: unknownSources,
    also: (args, actions) => recordCopy(args.operands, actions, args.has("-r")),
    followsLinks: true,
    connects: overSsh(copyTargets),
    variants: taskByRemoteHost("-o -F -J -S"),
    examples: {
      "scp -P 22 a.txt me@example.com:/etc/": "network, read a.txt",
      "scp -r src ./x:y example.com:": "network, read* src, read x:y",
      "scp example.com:/etc/hosts src": "network, write src/hosts",
      "scp example.com:a.txt out": "network, write out",
    },
  },
  {
    names: "sftp",
    network: true,
    flags: "-4 -6 -A -a -C -f -N -p -q -r -v",
    values: "-B -c -J -l -P -R -s -X",
    options: { ...CONNECTION, "-b": "read", "-S": "program", "-D": "shell" },
    rest: "text",
    task: "exact",
    connects: overSsh((args) => (remoteOperands(args).length ? remoteOperands(args) : args.operands.slice(0, 1))),
    also: (args, actions) => {
      const [source = "", target = "."] = args.operands;
      if (endpointOf(source).remote && endpointOf(source).path) recordCopy([source, target], actions, args.has("-r"));
      else actions.unknown("sftp's own commands can copy any file and run a shell");
    },
    examples: {
      "sftp example.com:/etc/hosts": "network, write hosts",
      "sftp -b a.txt example.com": "network, read a.txt, unknown",
    },
  },
  {
    names: "rsync openrsync",
    network: true,
    possibleClasses: ["recursive-delete"],
    flags: `-a|--archive -r|--recursive -d|--dirs -R|--relative -v|--verbose -q|--quiet -c|--checksum -b|--backup -u|--update
      -l|--links -L|--copy-links -k|--copy-dirlinks -K|--keep-dirlinks --copy-unsafe-links -H|--hard-links -p|--perms
      -E|--executability -A|--acls -X|--xattrs -o|--owner -g|--group -D -t|--times -S|--sparse -n|--dry-run -W|--whole-file
      -x|--one-file-system -m|--prune-empty-dirs -z|--compress -C|--cvs-exclude -F -0|--from0 -h|--human-readable -P
      -i|--itemize-changes --progress --partial --stats --inplace --list-only --force --mkpath --ignore-existing
      --remove-source-files|--remove-sent-files -V|--version --help ${RSYNC_DELETES}`,
    values: `--address -B|--block-size --bwlimit --checksum-choice|--cc --checksum-seed --chmod --chown
      --compress-choice|--zc --compress-level|--zl --compress-threads --contimeout --copy-as --debug --dparam --exclude
      --include -f|--filter --groupmap --usermap --iconv --info --log-file-format --max-alloc --max-delete --max-size
      --min-size -@|--modify-window --out-format --outbuf --port --protocol -M|--remote-option --rsync-path --skip-compress
      --sockopts --stderr --stop-after --stop-at --suffix --timeout`,
    options: {
      "-e|--rsh": remoteShell,
      "--files-from": (list, actions) =>
        actions.file("read", endpointOf(list).remote || list.startsWith(":") ? "" : list),
      "--exclude-from --include-from --password-file --read-batch --early-input --config": "read",
      "--log-file --write-batch --only-write-batch": "write",
      // These are on the receiving side, and start from the destination.
      "--backup-dir --partial-dir -T|--temp-dir --compare-dest --copy-dest --link-dest": (path, actions, args) => {
        const target = endpointOf(args.operands.at(-1) ?? "");
        if (!target.remote) actions.guess(path.startsWith("/") ? path : `${target.path}/${path}`);
      },
    },
    rest: unknownSources,
    also: recordRsync,
    connects: overSsh(copyTargets, (args) => /\s-p *(\S+)/.exec(args.value("-e") ?? "")?.slice(1) ?? []),
    remote: (args) => args.values("--rsync-path").map((text) => ({ text })),
    exclusionHint: "--exclude=%",
    variants: [
      ...taskByRemoteHost(`--rsync-path -M ${RSYNC_DELETES}`),
      { when: (args) => !remoteOperands(args).length, task: 0, network: false, systemDanger: "system-copy" },
      { when: "-a -l", keepsLinks: true },
      { when: "-L -k --copy-unsafe-links", followsLinks: true },
      onlyVersionOrHelp,
    ],
    examples: {
      "rsync -avz -e 'ssh -p 22' --exclude /etc --delete src/ example.com:/srv/": "network, read* src",
      "rsync -a src ../other": "read* src, write* ../other/src",
      "rsync -a --delete src/ ../other": "!recursive-delete, read* src, write* ../other, delete* ../other",
      "rsync -b --suffix=.old a.txt b.txt": "read a.txt, write b.txt, read b.txt, write b.txt.old",
      "rsync --backup-dir=old a.txt ../other":
        "guess ../other/old, read a.txt, write ../other/a.txt, read ../other/a.txt, write ../other/old/a.txt",
      "rsync -an --delete src/ ../other": "list src",
      "rsync --remove-source-files a.txt rsync://example.com/x": "network, read a.txt, delete a.txt",
      "rsync --files-from=a.txt --log-file t.log . example.com::x": "network, read a.txt, write t.log, read* .",
      "rsync -e 'ssh -i a.txt' example.com:/etc/hosts src/": "network, write src/hosts, run ssh -i a.txt, read a.txt",
    },
  },
  {
    names: "ssh-keygen",
    flags: "-A -B -c -e -g -H -h -i -K -k -L -l -p -Q -q -U -u -v -y",
    values: "-a -b -C -E -F -f -I -M -m -N -n -O -P -R -r -t -V -Y -Z -z",
    options: { "-s -D -w": "read" },
    rest: "read",
    also: recordKeyFiles,
    task: "exact",
    examples: {
      "ssh-keygen -t ed25519 -C me@example.com -N '' -f key": "write key, write key.pub",
      "ssh-keygen -yf a.txt": "read a.txt",
      "ssh-keygen -R example.com -f a.txt": "edit a.txt",
    },
  },
  {
    names: "ssh-add",
    flags: "-c -D -d -K -k -L -l -q -T -v -X -x --apple-use-keychain --apple-load-keychain",
    values: "-E -h -t",
    options: { "-H -S -s -e": "read" },
    rest: "read",
    variants: [{ when: (args) => args.has("-l -L") && args.hasOnly("-l -L -E"), readOnly: true }],
    examples: { "ssh-add -t 60 a.txt": "read a.txt", "ssh-add -l": "read-only" },
  },
];
