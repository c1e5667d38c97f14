import type { NetworkUse, Run } from "../../effects/effect.ts";
import { destinationsOfUrl, urlsIn } from "../../network/hosts.ts";
import { urlArguments } from "../../programs/helpers/connections.ts";
import { once } from "../../util/memoise.ts";
import { type Context, surroundingsOf } from "./surroundings.ts";

/** It is worked out when a rule needs it, so it keeps the shell's state as it is now. */
export function networkUseOf(context: Context, run: () => Run): Run["network"] {
  const { invocation, traits, readOnly } = context.behaviour;
  const connects = invocation.entries.findLast((entry) => entry.connects)?.connects;
  if (connects && traits.includes("network")) {
    const surroundings = surroundingsOf(context);
    return once(() => connects(invocation, surroundings));
  }
  const hasAddress =
    !readOnly &&
    !traits.includes("edits") &&
    invocation.args.words.some((word) => word.includes("://") || word.startsWith("git@"));
  return hasAddress ? once(() => guessedUse(run())) : undefined;
}

/** A program that we know less about may well connect to an address that it is given, also within inline code. */
function guessedUse({ words, opaque, traits }: Run): NetworkUse {
  const urls = opaque ? words.flatMap(urlsIn) : urlArguments(words);
  return { destinations: urls.flatMap((url) => destinationsOfUrl(url)), guessed: opaque || !traits.has("network") };
}
