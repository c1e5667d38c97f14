// Guesses which arguments of an unknown program are a command that it runs.
import { isKnown } from "../../effects/placeholders.ts";

/** After such a first operand, the name of a program is its subject, as in `asdf install terraform`. */
const NAMES_PROGRAMS = /^(?:add|(?:re|un)?install|remove|upgrade|update|search|info|show|list|help|which|where|use)$/;

/** Text that follows one of these may be shell code, as in `sh -c`, `--command` or `adb shell`. */
const PRECEDES_CODE = /^(?:-[a-z]{0,3}c|--|--(?:command|cmd|exec|run)|exec|run|shell|ssh)$/;

const MAX_COMMANDS = 8;

/** The indexes of the arguments that name a program which is `wanted`. */
export function commandStartsIn(words: readonly string[], wanted: (program: string) => boolean): number[] {
  const from = NAMES_PROGRAMS.test(words[0] ?? "") ? words.indexOf("--") : 0;
  const starts: number[] = [];
  for (let index = from; index >= 0 && index < words.length && starts.length < MAX_COMMANDS; index++) {
    const word = words[index] ?? "";
    if (/^[^-\s]\S*$/.test(word) && isKnown(word) && wanted(word)) starts.push(index);
  }
  return starts;
}

/** Other quoted text is left alone, because it is more likely a message. */
export function quotedCommandsIn(words: readonly string[]): string[] {
  const texts = words.flatMap((word, index) => {
    const attached = /^--(?:command|cmd|exec|run)=(.*)/s.exec(word)?.[1];
    return attached ?? (/\s/.test(word) && PRECEDES_CODE.test(words[index - 1] ?? "") ? word : []);
  });
  return texts.slice(0, MAX_COMMANDS);
}
