import type { Destination } from "../effects/effect.ts";
import { sanitize } from "../effects/placeholders.ts";
import { destinationsOfUrl, urlsIn } from "../network/hosts.ts";
import type { JsonObject } from "../util/json.ts";
import { valuesUnder } from "./path-arguments.ts";

const URL_KEY = /(?:^| )(?:ur[li]s?|hrefs?|links?|endpoints?|address(?:es)?|websites?)$/;
const WEB_ADDRESS = /^(?:https?|wss?|ftp):|^(?:[\w-]+(?:\.[\w-]+)+\.?|localhost)(?::\d+)?(?:[/?#]|$)/i;

/** The hosts in the input of a tool that we do not know. Gemini CLI's fetch tool takes its addresses in a sentence. */
export function destinationsInInput(tool: string, input: JsonObject): Destination[] {
  const underKeys = valuesUnder(input, (words) => URL_KEY.test(words));
  const inPrompt = tool === "web_fetch" && !underKeys.length ? valuesUnder(input, () => true).flatMap(urlsIn) : [];
  return [...underKeys, ...inPrompt]
    .map(asBrowsersRead)
    .filter((url) => WEB_ADDRESS.test(url))
    .flatMap((url) => destinationsOfUrl(url, "https"));
}

/** They drop tabs and line ends, and take any run of slashes after the scheme, or none. */
const asBrowsersRead = (url: string): string =>
  sanitize(url.replace(/[\t\r\n]|^[\0- ]+/g, "").trim()).replace(/^(https?|wss?|ftp):[/\\]*/i, "$1://");
