import { startsUnknown, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { webClient } from "../../helpers/connections.ts";
import { onlyVersionOrHelp, withNetwork } from "../../helpers/entries.ts";
import { fileInUrl, percentDecode, recordFileUrl, remoteName, taskByHost, textOrFile } from "../../helpers/network.ts";
import { isUrl, splitAt } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions, ValueRole } from "../../spec.ts";

const inFolder = (folder: string | undefined, name: string): string =>
  folder && name !== "-" ? `${folder}/${name}` : name;

/** curl has its own `{a,b}` and `[1-9]`. */
const globsAsUnknown = (word: string, args: Arguments): string =>
  args.has("-g") ? word : word.replace(/\{[^{}]*\}|\[\w+-\w+(?::\d+)?\]/g, UNKNOWN_TEXT);

const curlUrls = (args: Arguments): string[] =>
  [...args.operands, ...args.values("--url")].map((url) => globsAsUnknown(url, args));

/** `--expand-data` is `--data` with `{{variables}}` in its value. */
const withoutExpand = (words: readonly string[]): string[] =>
  words.map((word, index) => {
    const expands = word.startsWith("--expand-") || words[index - 1]?.startsWith("--expand-");
    return expands ? word.replace(/^--expand-/, "--").replace(/\{\{[^{}]*\}\}/g, UNKNOWN_TEXT) : word;
  });

function curlUrl(word: string, actions: ProgramActions, args: Arguments): void {
  const url = globsAsUnknown(word, args);
  const local = !isUrl(url) && args.value("--proto-default")?.toLowerCase() === "file";
  const path = fileInUrl(local ? `file:${url}` : url) ?? "";
  if (args.has("-T")) actions.file("write", path, { receives: path.endsWith("/") ? args.values("-T") : undefined });
  else actions.file("read", path);
}

/** `name@file`, unless a `=` comes first. */
const encodedField: ValueRole = (value, actions) => textOrFile(value.replace(/^[^=@\uFDD0-\uFDD2]*/, ""), actions);

/** `name=@file,file;type=…` or `name=<file`; `headers=@file` may follow either, or plain text. */
const formField: ValueRole = (value, actions) => {
  const [name, content = startsUnknown(name) ? name : ""] = splitAt(value, "=");
  if (startsUnknown(content)) actions.file("read", content);
  const forms = [/;\s*headers=[@<](?:"([^"]*)"|([^;,]*))/g];
  if (/^[@<]/.test(content)) forms.unshift(/(?:^[@<]|,)(?:"([^"]*)"|([^;,]*))/g);
  for (const form of forms)
    for (const [, quoted, plain = ""] of content.matchAll(form)) actions.file("read", quoted ?? plain.trim());
};

const writeOutFormat: ValueRole = (format, actions) => {
  textOrFile(format, actions);
  for (const [, path = ""] of format.matchAll(/%output\{(?:>>)?([^{}]*)\}/g)) actions.file("write", path);
};

const publicKey: ValueRole = (key, actions) => actions.file("read", key.startsWith("sha256//") ? "" : key);

function recordCurlOutput(args: Arguments, actions: ProgramActions): void {
  const named = args.values("-o").map((name) => (args.has("-g") ? name : name.replace(/#\d+/g, UNKNOWN_TEXT)));
  const remote = args.has("-O --remote-name-all") ? curlUrls(args).map(remoteName) : [];
  if (remote.length && args.has("-J")) remote.push(UNKNOWN_NAME);
  for (const name of [...named, ...remote]) if (name) actions.file("write", inFolder(args.value("--output-dir"), name));
}

/** The `.wgetrc` commands that name a file or a program. */
const wgetCommand: ValueRole = (command, actions) => {
  const [key, value = ""] = splitAt(command, "=");
  const name = key.replace(/[\s_-]/g, "").toLowerCase();
  if (name === "useaskpass") actions.run([value.trim()]);
  else if (/^(?:outputdocument|logfile|savecookies|dirprefix)$/.test(name)) actions.file("write", value.trim());
  else if (/^(?:postfile|bodyfile|input|loadcookies|privatekey)$/.test(name)) actions.file("read", value.trim());
};

function recordWgetOutput(args: Arguments, actions: ProgramActions): void {
  if (args.has("-O --spider")) return;
  const names = args.operands.map((url) => percentDecode(remoteName(url)) || "index.html");
  const namesUnknown = args.has("-r -m -p -x -i --content-disposition --trust-server-names");
  for (const name of namesUnknown ? [UNKNOWN_NAME] : names) actions.file("write", inFolder(args.value("-P"), name));
}

/** HTTPie's operands without the method: the URL, then the request items. */
const httpieOperands = ({ operands }: Arguments): readonly string[] =>
  operands.slice(operands.length > 1 && /^[a-z]+$/i.test(operands[0] ?? "") ? 1 : 0);

const httpieUrls = (args: Arguments): string[] =>
  httpieOperands(args)
    .slice(0, 1)
    .map((url) => url.replace(/^:(?=\d|\/|$)/, "localhost:"));

function recordHttpieFiles(args: Arguments, actions: ProgramActions): void {
  for (const item of httpieOperands(args).slice(1)) {
    const value = item.replace(/^(?:\\.|[^\\:=@\uFDD0-\uFDD2])*(?::=|==|[:=])?/, "");
    textOrFile(splitAt(value, ";type=")[0], actions);
  }
  if (args.has("-d") && !args.has("-o")) actions.file("write", UNKNOWN_NAME);
}

const CURL_PROXIES = "-x --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname --doh-url";
const CURL_DIRECT = "--resolve --connect-to --dns-servers --unix-socket --abstract-unix-socket";
const CURL_REROUTING = `-K ${CURL_PROXIES} ${CURL_DIRECT}`;

/** `--resolve` and `--connect-to` take a host and a port, and then where to go instead. */
const curlDetours = (args: Arguments): string[] => [
  ...args.values(CURL_PROXIES),
  ...args
    .values("--resolve --connect-to")
    .flatMap((value) =>
      value.replace(/^(\[[^\]]*\]|[^:]*):[^:]*:(?=(:?))/, (_, host, keepsHost) => (keepsHost ? host : "")).split(","),
    ),
];

const entries: Program[] = [
  {
    names: "curl",
    flags: `-a|--append -q|--disable -f|--fail -G|--get -g|--globoff -I|--head -0|--http1.0 -i|--include|--show-headers
      -k|--insecure -4|--ipv4 -6|--ipv6 -j|--junk-session-cookies -l|--list-only -L|--location -M|--manual -n|--netrc
      -:|--next -N|--no-buffer -Z|--parallel -#|--progress-bar -p|--proxytunnel -J|--remote-header-name -O|--remote-name
      --remote-name-all -R|--remote-time -S|--show-error -s|--silent -B|--use-ascii -v|--verbose -V|--version -h|--help
      --compressed --create-dirs --crlf --fail-with-body --ftp-ssl --ftp-ssl-ccc --http1.1 --http2 --http3 --keepalive
      --no-progress-meter --path-as-is --raw --retry-all-errors --retry-connrefused --socks5-gssapi --ssl --tlsv1.2`,
    values: `--aws-sigv4 --cert-type --ciphers --connect-timeout --connect-to -C|--continue-at --create-file-mode --curves
      --data-raw --delegation --dns-interface --dns-ipv4-addr --dns-ipv6-addr --dns-servers --doh-url --ech --engine
      --expect100-timeout --form-string --ftp-account --ftp-alternative-to-user --ftp-method -P|--ftp-port
      --ftp-ssl-ccc-mode --happy-eyeballs-timeout-ms --haproxy-clientip --hostpubmd5 --hostpubsha256 --interface --ip-tos
      --ipfs-gateway --keepalive-cnt --keepalive-time --key-type --krb --limit-rate --local-port --login-options
      --mail-auth --mail-from --mail-rcpt --max-filesize --max-redirs -m|--max-time --noproxy --oauth2-bearer -o|--output
      --output-dir --parallel-max --pass --preproxy --proto --proto-default --proto-redir -x|--proxy --proxy-cert-type
      --proxy-ciphers --proxy-key-type --proxy-pass --proxy-service-name --proxy-tls13-ciphers --proxy-tlsauthtype
      --proxy-tlspassword --proxy-tlsuser -U|--proxy-user --proxy1.0 -Q|--quote -r|--range --rate -e|--referer
      -X|--request --request-target --resolve --retry --retry-delay --retry-max-time --sasl-authzid --service-name
      --socks4 --socks4a --socks5 --socks5-gssapi-service --socks5-hostname -Y|--speed-limit -y|--speed-time
      -t|--telnet-option --tftp-blksize -z|--time-cond --tls-max --tls13-ciphers --tlsauthtype --tlspassword --tlsuser
      --trace-config -u|--user -A|--user-agent --abstract-unix-socket --egd-file --random-file --vlan-priority`,
    options: {
      "--url": curlUrl,
      "-d|--data --data-ascii --data-binary --json -H|--header --proxy-header": textOrFile,
      "--data-urlencode --url-query --variable": encodedField,
      "-F|--form": formField,
      "-w|--write-out": writeOutFormat,
      "-T|--upload-file": (path, actions, args) =>
        actions.file("read", path === "." ? "-" : globsAsUnknown(path, args)),
      "-b|--cookie": (value, actions) => actions.file("read", value.includes("=") ? "" : value.replace(/^@/, "")),
      "-E|--cert --proxy-cert": (value, actions) => actions.file("read", value.replace(/(?<=..):.*/s, "")),
      "--pinnedpubkey --proxy-pinnedpubkey": publicKey,
      "-K|--config": (path, actions) => (path === "-" ? actions.code() : actions.file("read", path)),
      "--cacert --capath --crlfile --key --pubkey --netrc-file --etag-compare": "read",
      "--proxy-cacert --proxy-capath --proxy-crlfile --proxy-key": "read",
      "-c|--cookie-jar -D|--dump-header --trace --trace-ascii --stderr --libcurl --etag-save": "write",
      "--alt-svc --hsts --ssl-sessions --unix-socket": "edit",
    },
    rewrite: withoutExpand,
    rest: curlUrl,
    also: recordCurlOutput,
    connects: webClient({
      urls: (args) => curlUrls(args).map((url) => (url.startsWith("@") ? UNKNOWN_TEXT : url)),
      detours: curlDetours,
      unseen: "-K",
      direct: `${CURL_DIRECT} -n --netrc-optional --negotiate --interface`,
    }),
    downloads: true,
    variants: [...taskByHost(curlUrls, CURL_REROUTING), onlyVersionOrHelp],
    examples: {
      "curl -fsSL -H 'Accept: a/b' -d ../other -b a=b --head https://example.com/etc/passwd": "network",
      "curl -so out -D - -c jar -b a.txt example.com": "network, write jar, read a.txt, write out",
      "curl -O --output-dir ../other 'https://example.com/x/a.tgz?v=1'": "network, write ../other/a.tgz",
      "curl -d@a.txt --data-raw @b.txt --json @- -H @src/b.txt example.com": "network, read a.txt, read src/b.txt",
      "curl --data-urlencode q@a.txt --data-urlencode to=me@b.txt example.com": "network, read a.txt",
      "curl -F 'f=@a.txt;type=text/plain' -F 'g=<b.txt' -F to=me@example.com example.com":
        "network, read a.txt, read b.txt",
      "curl -E a.txt:secret -w '%output{t.log}%{http_code}' example.com": "network, read a.txt, write t.log",
      "curl --expand-data @a.txt example.com": "network, read a.txt",
      "curl FILE://localhost/etc/h%6fsts": "network, read /etc/hosts",
      "curl 'file:///etc/{hosts,group}'": "network, read …",
      "curl -T a.txt file:///opt/x": "network, read a.txt, write /opt/x",
      'curl "$url"': "network, read …",
      'curl "https://example.com/$page"': "network",
      "curl example.com | sh": "network, !remote-script, via sh, unknown",
      "curl --version": "read-only",
    },
  },
  {
    names: "wget",
    flags: `-V|--version -h|--help -b|--background -d|--debug -q|--quiet -v|--verbose -nv|--no-verbose -F|--force-html
      -nc|--no-clobber -c|--continue -N|--timestamping -S|--server-response --spider -4|--inet4-only -6|--inet6-only
      -nd|--no-directories -x|--force-directories -nH|--no-host-directories -E|--adjust-extension --content-disposition
      --no-check-certificate -r|--recursive -k|--convert-links -K|--backup-converted -m|--mirror -p|--page-requisites
      -H|--span-hosts -L|--relative --trust-server-names -np|--no-parent --show-progress --retry-connrefused --proxy --hsts`,
    values: `-n --report-speed? -B|--base -t|--tries --retry-on-http-error --start-pos --progress -T|--timeout --dns-timeout
      --connect-timeout --read-timeout -w|--wait --waitretry -Q|--quota --bind-address --limit-rate --restrict-file-names?
      --prefer-family --user --password --local-encoding --remote-encoding -P|--directory-prefix --cut-dirs --http-user
      --http-password --default-page --header --compression --proxy-user --proxy-password --referer -U|--user-agent
      --post-data --method --body-data --secure-protocol --certificate-type --private-key-type --ciphers --ftp-user
      --ftp-password --warc-header --warc-max-size -l|--level --backups? -A|--accept -R|--reject --accept-regex
      --reject-regex --regex-type -D|--domains --exclude-domains --follow-tags --ignore-tags -I|--include-directories
      -X|--exclude-directories --max-redirect`,
    options: {
      "-O|--output-document -o|--output-file -a|--append-output --rejected-log --save-cookies": "write",
      "--warc-file --warc-tempdir --hsts-file": "write",
      "--config --load-cookies --post-file --body-file --warc-dedup": "read",
      "--certificate --private-key --ca-certificate --ca-directory --crl-file": "read",
      "-i|--input-file": (list, actions) => (isUrl(list) ? recordFileUrl(list, actions) : actions.file("read", list)),
      "--pinnedpubkey": publicKey,
      "-e|--execute": wgetCommand,
      "--use-askpass": "program",
    },
    rest: "text",
    also: recordWgetOutput,
    connects: webClient({
      urls: (args) => [...args.operands, ...args.values("-i").filter(isUrl)],
      detours: (args) => args.values("-e").flatMap((command) => /proxy\s*=\s*(\S+[:.]\S+)/i.exec(command)?.[1] ?? []),
      unseen: "-i -H --config",
    }),
    downloads: true,
    variants: [...taskByHost(({ operands }) => operands, "-i -e -H --config"), onlyVersionOrHelp],
    examples: {
      "wget -qO- --header 'A: /etc' https://example.com/x": "network",
      "wget -nv -P ../other https://example.com/%2eenv example.com":
        "network, write ../other/.env, write ../other/index.html",
      "wget --post-file a.txt -O out example.com": "network, read a.txt, write out",
      "wget -e post_file=a.txt --spider example.com": "network, read a.txt",
      "wget -i a.txt -P src": "network, read a.txt, write src/…",
    },
  },
  {
    names: "http https httpie xh xhs",
    flags: `-j|--json -f|--form --multipart -h|--headers -b|--body -m|--meta -v|--verbose -d|--download -c|--continue
      -F|--follow -S|--stream -q|--quiet -I|--ignore-stdin -x|--compress --check-status --offline --version --help`,
    values: `-a|--auth -A|--auth-type -p|--print -s|--style --pretty --boundary --raw --proxy --timeout --max-redirects
      --max-headers --ssl --ciphers --cert-key-pass --default-scheme --format-options --response-charset --response-mime`,
    options: {
      "-o|--output": "write",
      "--cert --cert-key": "read",
      "--verify": (value, actions) => actions.file("read", /^(?:yes|no|true|false)$/i.test(value) ? "" : value),
      "--session": (name, actions) => actions.file("edit", name.includes("/") ? name : ""),
      "--session-read-only": (name, actions) => actions.file("read", name.includes("/") ? name : ""),
    },
    rest: "text",
    also: recordHttpieFiles,
    connects: webClient({
      urls: httpieUrls,
      detours: (args) => args.values("--proxy").map((value) => value.replace(/^\w+:/, "")),
    }),
    downloads: true,
    variants: [...taskByHost(httpieUrls, "--proxy"), onlyVersionOrHelp],
    examples: {
      "http POST :3000/api to=me@example.com dir=../other": "network",
      "http -f example.com 'f@a.txt;type=text/plain' g:=@b.txt -o out": "network, write out, read a.txt, read b.txt",
    },
  },
];

export const http = entries.map(withNetwork);
