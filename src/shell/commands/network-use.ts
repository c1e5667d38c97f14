import type { NetworkUse, Run } from "../../effects/effect.ts";
import { destinationsOfUrl, urlArguments, urlsIn } from "../../network/hosts.ts";
import type { Behaviour } from "../../programs/behaviour.ts";
import { once } from "../../util/memoise.ts";
import { type Context, surroundingsOf } from "./surroundings.ts";

const QUOTED_WORD = /(?<=["'`])[^\s"'`]{1,300}(?=["'`])/g;

/** It is worked out when a rule needs it, so it keeps the shell's state as it is now. */
export function networkUseOf(context: Context, run: () => Run): Run["network"] {
  const { behaviour, shell } = context;
  const { invocation, traits, actions } = behaviour;
  const connects = invocation.entries.findLast((entry) => entry.connects)?.connects;
  if (connects && traits.includes("network")) {
    const surroundings = surroundingsOf(context);
    return once(() => connects(invocation, surroundings));
  }
  if (staysOnMachine(behaviour)) return undefined;
  const code = actions.nested.flatMap((one) => (one.kind === "code" ? (one.text ?? shell.input) : []));
  return once(() => guessedUse(run(), code));
}

/** What a wrapper runs is judged by itself. A service that only lists things may still be another machine's. */
const staysOnMachine = ({ readOnly, traits, usage, invocation }: Behaviour): boolean =>
  (readOnly || traits.includes("edits") || usage.wrapperKind === "wrapper") &&
  !invocation.entries.some(({ needs }) => needs === "services");

/** A program that we know less about may well connect to a host that it is given, also within inline code. */
function guessedUse({ words, opaque, traits }: Run, code: readonly string[]): NetworkUse {
  const args = words.slice(1);
  const inCode = code.flatMap((text) => text.match(QUOTED_WORD) ?? []);
  if (opaque) return { destinations: [], possibleHosts: [...args, ...[...args, ...code].flatMap(urlsIn), ...inCode] };
  const isCertain = (word: string): boolean => traits.has("network") && urlArguments([word]).length > 0;
  return {
    destinations: urlArguments(args.filter(isCertain)).flatMap((url) => destinationsOfUrl(url)),
    possibleHosts: args.filter((word) => !isCertain(word)),
  };
}
