// Which hosts a git command reaches, also if it only names a remote.
import type { NetworkUse } from "../../../../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../../../../effects/placeholders.ts";
import { destinationsOfUrl } from "../../../../network/hosts.ts";
import { proxiesIn } from "../../../helpers/connections.ts";
import { isUrl, splitAt } from "../../../helpers/roles.ts";
import { destinationsOfRemote } from "../../../helpers/ssh-hosts.ts";
import type { ParsedCall, Surroundings } from "../../../matching/hints.ts";
import { GitSettings, repositoryOf } from "../current-branch.ts";

/** The others need credentials, or change the work tree or git's settings. */
const ONLY_DOWNLOADS = /^(?:fetch|clone|ls-remote|remote (?:show|update|prune))$/;

export function gitConnects(call: ParsedCall, surroundings: Surroundings): NetworkUse {
  const repository = repositoryOf(call, surroundings);
  const settings = new GitSettings(call, repository);
  const task = call.subcommands.join(" ");
  const pushes = /^(?:push|send-pack)$/.test(task);
  const urls = remotesOf(call, settings, repository.heads[0], pushes)
    .flatMap((remote) => (task === "clone" ? [remote] : urlsOf(remote, settings, pushes, surroundings)))
    .map((url) => rewritten(url, settings, pushes));
  const proxies = settings
    .matching(/^(?:http|remote)\.(?:.*\.)?proxy$/)
    .flatMap(([, value]) => value || [])
    .concat(proxiesIn(surroundings));
  const isAnonymous = (url: string): boolean =>
    /^https?:\/\//i.test(url) && !hasCredentials(url, settings, surroundings);
  return {
    destinations: [
      ...urls.flatMap((url) => destinationsOfRemote(url, surroundings)),
      ...[...proxies, ...call.args.values("--bundle-uri").filter(isUrl)].flatMap((url) => destinationsOfUrl(url)),
    ],
    proxied: ONLY_DOWNLOADS.test(task) && urls.length > 0 && urls.every(isAnonymous) && !proxies.length,
  };
}

/** Each is the name of a remote, or an address. */
function remotesOf(call: ParsedCall, settings: GitSettings, head: string | undefined, pushes: boolean): string[] {
  const { args, subcommands } = call;
  const task = subcommands.join(" ");
  const all = (key: RegExp): string[] => settings.matching(key).map(([name]) => name);
  if (task === "send-email") return [];
  if (task === "archive") return args.values("--remote");
  if (task === "submodule update") return settings.matching(/^submodule\.(.*)\.url$/).map(([, url]) => url);
  if ((!pushes && args.has("--all")) || (task === "remote update" && !args.operands.length))
    return all(/^remote\.(.*)\.url$/);
  const takesSeveral = subcommands[0] === "remote" || (task === "fetch" && args.has("--multiple"));
  const given = [...(takesSeveral ? args.operands : args.operands.slice(0, 1)), ...args.values("--repo")];
  const keys = [...(pushes ? [`branch.${head}.pushremote`, "remote.pushdefault"] : []), `branch.${head}.remote`];
  const names = given.length ? given : [keys.map((key) => settings.last(key)).find(Boolean) ?? "origin"];
  return names.flatMap((name) => settings.last(`remotes.${name}`)?.split(/\s+/) ?? name);
}

/** A name that is no remote and no folder may be a remote that the line adds. */
function urlsOf(
  remote: string,
  settings: GitSettings,
  pushes: boolean,
  { paths, cwd }: Surroundings,
): readonly string[] {
  const urls = (pushes ? settings.all(`remote.${remote}.pushurl`) : undefined) ?? settings.all(`remote.${remote}.url`);
  if (urls) return urls;
  return /[/:]/.test(remote) || (isKnown(cwd) && paths.fileOrFolder(paths.absolute(remote, cwd)))
    ? [remote]
    : [UNKNOWN_TEXT];
}

/** The longest `insteadOf` that fits replaces the start of an address. */
function rewritten(url: string, settings: GitSettings, pushes: boolean): string {
  const longest = (key: RegExp): readonly [string, string] | undefined =>
    settings
      .matching(key)
      .filter(([, start]) => url.startsWith(start))
      .sort(([, one], [, other]) => other.length - one.length)[0];
  const found = (pushes ? longest(/^url\.(.*)\.pushinsteadof$/) : undefined) ?? longest(/^url\.(.*)\.insteadof$/);
  return found ? found[0] + url.slice(found[1].length) : url;
}

/** A helper that serves every host says nothing, because most repositories need no login. */
function hasCredentials(url: string, settings: GitSettings, { paths, texts }: Surroundings): boolean {
  const [{ host = "" } = {}] = destinationsOfUrl(url);
  const isThisHost = (other: string): boolean => destinationsOfUrl(other.trim()).some((one) => one.host === host);
  const [userInfo, afterIt] = splitAt(url.split("/")[2] ?? "", "@");
  const stored = texts(`${paths.home}/.git-credentials`).flatMap((text) => text.split("\n"));
  return (
    (afterIt !== undefined && !userInfo.includes(":")) ||
    [...settings.matching(/^credential\.(.*)\.\w+$/).map(([name]) => name), ...stored].some(isThisHost) ||
    texts(`${paths.home}/.netrc`).some((text) => text.split(/\s+/).includes(host))
  );
}
