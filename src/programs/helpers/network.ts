import type { Access } from "../../effects/effect.ts";
import { isKnown, startsUnknown, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Arguments, ProgramActions, ValueRole, Variant } from "../spec.ts";
import { isUrl, splitAt } from "./roles.ts";

/** For a program that expands `~` itself. The catalog does not know the home folder, so it becomes unknown text. */
export const withoutTilde = (path: string): string => path.replace(/^~[\w-]*(?=\/|$)/, UNKNOWN_TEXT);

/** Go's option parser reads `-f=x` as `-f x`. */
export const stripEquals = (value: string): string => value.replace(/^=/, "");

/** Text, or `@` and a file to take it from. */
export const textOrFile: ValueRole = (value, actions) => {
  if (value.startsWith("@")) actions.file("read", value.slice(1));
  else if (startsUnknown(value)) actions.file("read", value);
};

/** `name=file`, or the file alone. */
export const namedFile: ValueRole = (value, actions) => {
  const [name, path = name] = splitAt(value, "=");
  actions.file("read", path);
};

export const percentDecode = (text: string): string =>
  text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());

/** The file that a `file:` URL names. A URL whose scheme is unknown may be one. */
export function fileInUrl(url: string): string | undefined {
  const [address = ""] = url.split(/[?#]/, 1);
  if (/^file:/i.test(address)) return percentDecode(address.slice(5).replace(/^\/\/[^/\uFDD0-\uFDEF]*/, ""));
  const placeholder = address.search(/[\uFDD0-\uFDD2]/);
  if (placeholder < 0 || !"file:".startsWith(address.slice(0, placeholder).toLowerCase())) return undefined;
  return percentDecode(address.slice(placeholder));
}

export function recordFileUrl(url: string, actions: ProgramActions, access: Access = "read"): void {
  actions.file(access, fileInUrl(url) ?? "");
}

const withoutScheme = (url: string): string => (isUrl(url) ? url.slice(url.indexOf("://") + 3) : url);

function hostOf(url: string): string {
  const [authority = ""] = withoutScheme(url).split(/[/?#]/, 1);
  if (!isKnown(authority.replace(/:\uFDD3$/, ""))) return UNKNOWN_TEXT;
  return authority
    .slice(authority.lastIndexOf("@") + 1)
    .replace(/:[\d\uFDD3]*$/, "")
    .toLowerCase();
}

/** The name that a download is saved under, or nothing if the URL ends in a folder. */
export function remoteName(url: string): string {
  const [address = ""] = withoutScheme(url).split(/[?#]/, 1);
  const name = address.slice(address.lastIndexOf("/") + 1).replace(/[\uFDD0\uFDD1]/g, UNKNOWN_NAME);
  return address.includes("/") || name.includes(UNKNOWN_NAME) ? name : "";
}

/**
 * Makes an approval remember the hosts, joined into one word so that an approval of one host is no prefix of a request
 * to two. With any of the `reroutingOptions` the request may go elsewhere, so approval is exact.
 */
export function taskByHost(urlsOf: (args: Arguments) => readonly string[], reroutingOptions: string): Variant[] {
  const hosts = (args: Arguments): string[] => [...new Set(urlsOf(args).map(hostOf))].sort();
  const isCertain = (args: Arguments): boolean =>
    !args.has(reroutingOptions) && hosts(args).length > 0 && hosts(args).every((host) => host && isKnown(host));
  return [
    { when: () => true, task: "exact" },
    { when: isCertain, task: (args) => [hosts(args).join(" ")] },
  ];
}

/** One end of a copy: its path, and whether that is on another machine or in a container. */
export interface Endpoint {
  readonly path: string;
  readonly remote: boolean;
}

/** `host:path` is remote unless a slash comes before the colon. `C:\path` is a Windows drive, not a host. */
export function endpointOf(word: string): Endpoint {
  if (isUrl(word)) return { path: withoutScheme(word).replace(/^[^/]*/, ""), remote: true };
  const [prefix] = /^(?![a-z]:\\)(?:[^/:[]*\[[^\]/]*\]|[^/:]+)::?/i.exec(word) ?? [];
  return { path: word.slice(prefix?.length ?? 0), remote: prefix !== undefined };
}

/** Reads the local sources, and writes the target if it is local. */
export function recordTransfer(
  sources: readonly Endpoint[],
  target: Endpoint,
  actions: ProgramActions,
  recursive: boolean,
): void {
  for (const { path, remote } of sources) if (!remote) actions.file("read", path, recursive ? { tree: true } : {});
  if (target.remote) return;
  // A remote file has a name, but its contents are not those of any local one.
  const receives = sources.map(({ path, remote }) =>
    remote ? `${UNKNOWN_TEXT}/${path.replace(/[*?[\]{}]+/g, UNKNOWN_NAME)}` : path,
  );
  actions.file("write", target.path, { receives });
}

/** Like `recordTransfer`, for operands of the form `source… target`. */
export function recordCopy(
  words: readonly string[],
  actions: ProgramActions,
  recursive: boolean,
  parseEndpoint = endpointOf,
): void {
  const sources = words.map((word) => parseEndpoint(word));
  const target = sources.pop();
  if (target) recordTransfer(sources, target, actions, recursive);
}
