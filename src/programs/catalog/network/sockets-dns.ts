import { startsUnknown } from "../../../effects/placeholders.ts";
import { parseAuthority } from "../../../network/hosts.ts";
import { plainSocket } from "../../helpers/connections.ts";
import { splitAt } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

/** Traditional netcat and ncat run the value of `-c`. To the BSDs it is a flag, so a host or an option follows it. */
const withoutBsdFlag = (words: readonly string[]): string[] =>
  words.filter((word, index) => word !== "-c" || !/^-|^[\w.]+ \d+$/.test(words.slice(index + 1, index + 4).join(" ")));

/** `TYPE:parameter,option…`; a bare path is a file. */
function socatAddress(address: string, access: "read" | "write" | "edit", actions: ProgramActions): void {
  const [head = "", ...options] = address.split(",");
  const [type, parameter] = splitAt(head, ":");
  const value = parameter?.replace(/^(["'])(.*)\1$/s, "$2") ?? "";
  if (startsUnknown(type)) actions.unknown("a socat address may be a command");
  else if (/^(?:exec|system|shell)$/i.test(type)) actions.shell(value || undefined);
  else if (/^creat/i.test(type)) actions.file("write", value);
  else if (/^(?:g?open|file|pipe|fifo)$/i.test(type)) actions.file(access, value);
  else if (/^unix/i.test(type)) actions.file("edit", value);
  else if (type.includes("/")) actions.file(access, head);
  for (const option of options)
    if (/^(?:cert|key|cafile)=/i.test(option)) actions.file("read", option.split("=")[1] ?? "");
}

function recordSocat(args: Arguments, actions: ProgramActions): void {
  const from = args.has("-U") ? 1 : 0;
  for (const [index, operand] of args.operands.entries()) {
    const direction = index === from ? "read" : "write";
    for (const address of operand.split("!!")) socatAddress(address, args.has("-u -U") ? direction : "edit", actions);
  }
}

const hostThenPort: Program["connects"] = ({
  args: {
    operands: [host, port],
  },
}) => (host ? { destinations: plainSocket(host, port).destinations } : { destinations: [] });

/** A port alone is one to listen on. */
const netcatConnects: Program["connects"] = ({ args }) => {
  const [host = "", port] = args.operands;
  if (args.has("-l -U") || !host) return { destinations: [] };
  const proxies = args.values("-x --proxy");
  return proxies.length
    ? { ...plainSocket(host, port), possibleHosts: proxies, proxied: false }
    : plainSocket(host, port);
};

const socatConnects: Program["connects"] = ({ args }) => ({
  destinations: args.operands
    .flatMap((address) => /^(?:tcp|udp|ssl|openssl)[46]?(?:-connect)?:([^,]+)/i.exec(address)?.[1] ?? [])
    .map((authority) => parseAuthority(authority)),
  possibleHosts: args.operands.filter((address) =>
    /^(?:proxy|socks|sctp|dtls|udp.*-(?:sendto|datagram))/i.test(address),
  ),
});

const contactsHost = { rest: "text", task: 1, downloads: true } as const;

export const socketsDns: Program[] = [
  {
    names: "nc ncat netcat nc.openbsd nc.traditional",
    flags: `-4 -6 -b -C|--crlf -D -d -F -h|--help -k|--keep-open -l|--listen -N -n|--nodns -r -S -t|--telnet -U|--unixsock
      -u|--udp -v|--verbose -Z -z --ssl --ssl-verify --send-only --recv-only`,
    values: `-G -g -I -i|--idle-timeout -M -m|--max-conns -O -P -p|--source-port -q -s|--source -T -V -W -w|--wait -X
      --delay --proxy --proxy-type --proxy-auth --proxy-dns --allow --deny --ssl-ciphers --ssl-servername --ssl-alpn`,
    options: {
      "-e|--exec -c|--sh-exec": "shell",
      "--lua-exec --ssl-cert --ssl-key --ssl-trustfile --allowfile --denyfile": "read",
      "-o|--output --hex-dump": "write",
      // A proxy to the BSDs, and a dump file to ncat.
      "-x": (value, actions) => actions.guess(value, "write"),
    },
    rewrite: withoutBsdFlag,
    connects: netcatConnects,
    ...contactsHost,
    variants: [
      { when: "-U", rest: "edit" },
      { when: "-e -c --lua-exec -l -x --proxy", task: "exact" },
    ],
    examples: {
      "nc -zv -w 1 example.com 80": "network",
      "nc -c example.com 80": "network",
      "ncat example.com 80 -c 'make all' -o t.log": "network, write t.log, run make all",
      "ncat -x ../other/a.txt example.com 80": "network, guess ../other/a.txt",
      "nc -U app.sock": "network, edit app.sock",
    },
  },
  {
    names: "socat",
    flags: "-d -D -v -x -u -U -s -g -4 -6 -V -h -ly -ls -lm -lu -lh",
    values: "-b -t -T -lp",
    options: { "-lf -r -R -L -W": "write" },
    // These two-letter options may have their value attached.
    rewrite: (words) =>
      words.flatMap((word) => /^(-l[fp])(.+)$/s.exec(word)?.slice(1) ?? word.replace(/^(-l[my])\w+$/, "$1")),
    rest: "text",
    also: recordSocat,
    connects: socatConnects,
    downloads: true,
    task: "exact",
    examples: {
      "socat - TCP:example.com:80": "network",
      "socat -lfout - TCP:example.com:80": "network, write out",
      "socat TCP-LISTEN:80,fork 'EXEC:make all,pty'": "network, run make all",
      "socat -u OPEN:a.txt,rdonly ./out": "network, read a.txt, write out",
    },
  },
  {
    names: "ping",
    values: "-c -e -F -G -g -h -I -i -l -M -m -N -p -Q -S -s -T -t -W -w -z",
    ...contactsHost,
    connects: hostThenPort,
    examples: { "ping -c 1 -W 2 example.com": "network" },
  },
  {
    names: "dig",
    values: "-b -c -p -q -t -x -y",
    options: { "-f -k": "read" },
    ...contactsHost,
    task: ({ operands }) => [operands.filter((word) => !word.startsWith("+")).join(" ")],
    variants: [{ when: "-f -q -x", task: "exact" }],
    examples: { "dig +short @example.com -f a.txt": "network, read a.txt" },
  },
  {
    names: "nslookup",
    singleDashOptions: true,
    values: "-type? -query? -port?",
    ...contactsHost,
    examples: { "nslookup src": "network" },
  },
  { names: "telnet", network: true, task: 1, connects: hostThenPort, examples: { "telnet example.com 25": "network" } },
  {
    names: "ftp lftp whois traceroute nmap aria2c twine",
    network: true,
    task: 1,
    examples: { "whois example.com": "network" },
  },
  { names: "host", values: "-c -m -N -p -R -t -W", ...contactsHost, examples: { "host -t mx example.com": "network" } },
];
