import type { Access } from "../../effects/effect.ts";
import { isKnown, startsUnknown, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { ProgramActions } from "../actions.ts";
import type { Arguments } from "../arguments.ts";
import type { Variant } from "../spec.ts";
import { isUrl } from "./common.ts";

// Forms of argument that the clients of servers, daemons and databases have in common.

export type Reader = (value: string, actions: ProgramActions) => void;

/** The entry must list these options as flags. */
export const aboutItself: Variant = {
  when: ({ words }) => words.length === 1 && /^--(?:version|help)$/.test(words[0] ?? ""),
  readOnly: true,
  downloads: false,
  also: undefined,
};

/** The two sides of the first separator. */
export function splitAt(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** For a program that expands `~` itself. The table does not know the home folder. */
export const withHome = (path: string): string => path.replace(/^~[\w-]*(?=\/|$)/, UNKNOWN_TEXT);

/** Go's option parser takes `-f=x` for `-f x`. */
export const goValue = (value: string): string => value.replace(/^=/, "");

/** An option that makes a reporting command do more than report. */
export const changes: Reader = (_, actions) => actions.changes();

/** Text, or `@` and a file to take it from. */
export const textOrFile: Reader = (value, actions) => {
  if (value.startsWith("@")) actions.file("read", value.slice(1));
  else if (startsUnknown(value)) actions.file("read", value);
};

/** `name=file`, or the file alone. */
export const namedFile: Reader = (value, actions) => {
  const [name, path = name] = splitAt(value, "=");
  actions.file("read", path);
};

export const percentDecoded = (text: string): string =>
  text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());

/** The file that a `file:` URL names. A URL whose scheme is unknown may be one. */
export function fileInUrl(url: string): string | undefined {
  const [address = ""] = url.split(/[?#]/, 1);
  if (/^file:/i.test(address)) return percentDecoded(address.slice(5).replace(/^\/\/[^/\uFDD0-\uFDEF]*/, ""));
  const placeholder = address.search(/[\uFDD0-\uFDD2]/);
  if (placeholder < 0 || !"file:".startsWith(address.slice(0, placeholder).toLowerCase())) return undefined;
  return percentDecoded(address.slice(placeholder));
}

export function usesUrl(url: string, actions: ProgramActions, access: Access = "read"): void {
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
 * An approval remembers the hosts, as one word so that one host is no prefix of two. With any of the `detours` the
 * request may go elsewhere.
 */
export function byHost(urlsOf: (args: Arguments) => readonly string[], detours: string): Variant[] {
  const hosts = (args: Arguments): string[] => [...new Set(urlsOf(args).map(hostOf))].sort();
  const isCertain = (args: Arguments): boolean =>
    !args.has(detours) && hosts(args).length > 0 && hosts(args).every((host) => host && isKnown(host));
  return [
    { when: () => true, task: "exact" },
    { when: isCertain, task: (args) => [hosts(args).join(" ")] },
  ];
}

/** One end of a copy: its path, and whether that is on another machine or in a container. */
export interface End {
  readonly path: string;
  readonly remote: boolean;
}

/** `host:path` is remote unless a slash comes before the colon. A drive is told from a host by its backslash. */
export function endOf(word: string): End {
  if (isUrl(word)) return { path: withoutScheme(word).replace(/^[^/]*/, ""), remote: true };
  const [prefix] = /^(?![a-z]:\\)(?:[^/:[]*\[[^\]/]*\]|[^/:]+)::?/i.exec(word) ?? [];
  return { path: word.slice(prefix?.length ?? 0), remote: prefix !== undefined };
}

/** Reads the local sources, and writes the target if it is local. */
export function transfer(sources: readonly End[], target: End, actions: ProgramActions, recursive: boolean): void {
  for (const { path, remote } of sources) if (!remote) actions.file("read", path, recursive ? { tree: true } : {});
  if (target.remote) return;
  // A remote file has a name, but its contents are not those of any local one.
  const receives = sources.map(({ path, remote }) =>
    remote ? `${UNKNOWN_TEXT}/${path.replace(/[*?[\]{}]+/g, UNKNOWN_NAME)}` : path,
  );
  actions.file("write", target.path, { receives });
}

/** `source… target` */
export function transferOperands(
  words: readonly string[],
  actions: ProgramActions,
  recursive: boolean,
  end = endOf,
): void {
  const sources = words.map((word) => end(word));
  const target = sources.pop();
  if (target) transfer(sources, target, actions, recursive);
}
