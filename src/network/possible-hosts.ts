// Finds what looks like a host in a word whose meaning is not known.
import type { Destination } from "../effects/effect.ts";
import { destinationsOfUrl, isLocalhost, normaliseHost, portIn, urlArguments } from "./hosts.ts";

const NAME = /(?:[a-z\d][\w-]{0,62}\.){1,8}[a-z][a-z\d-]{1,62}\.?|localhost/;
const ADDRESS = /(?:\d{1,3}\.){3}\d{1,3}|\[[\da-f:]{2,39}\]/;

/** As in `host`, `-hhost`, `--server=host:22`, `me@host:path`, `host/image` and `8080:host:80`. */
const HOST = new RegExp(`(?<=^|^-[a-z]|[=@:])(${NAME.source}|${ADDRESS.source})(?::(\\d{1,5}))?(?=$|[/:])`, "gi");

/** A sentence names no host. Nor does `localhost` without a port, which is mostly an address to listen on. */
export function possibleHostsIn(word: string, isFile: (name: string) => boolean): Destination[] {
  const [whole] = urlArguments([word]);
  if (!whole && /\s/.test(word)) return [];
  return word.split(",").flatMap((part) => {
    const [url] = urlArguments([part]);
    if (url) return destinationsOfUrl(url);
    return [...part.matchAll(HOST)]
      .filter(([, name = "", port]) => port || !(isLocalhost(normaliseHost(name)) || isFile(name)))
      .map(([, name = "", port]) => ({ host: normaliseHost(name), port: portIn(port) }));
  });
}
