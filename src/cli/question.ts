import type { ParsedArgs } from "./command.ts";
import type { Output } from "./output.ts";

/** A script, and a program that reads JSON, are never asked anything. */
export const canAsk = (args: ParsedArgs, out: Output): boolean =>
  !args.has("json") && out.isTerminal && Boolean(process.stdin.isTTY);

/** Returns the first letter of the answer, in lower case. It asks again until that is one of `letters`. */
export async function askForLetter(question: string, letters: string): Promise<string> {
  const reader = process.getBuiltinModule("node:readline/promises").createInterface(process.stdin, process.stdout);
  const closed = new Promise<never>((_, reject) => reader.on("close", () => reject(new Error("Nothing has changed."))));
  // Enter alone takes the first of the letters.
  const shown = [...letters].map((letter, index) => (index ? letter : letter.toUpperCase())).join("/");
  try {
    for (;;) {
      const answer = await Promise.race([reader.question(`${question} [${shown}] `), closed]);
      const letter = (answer.trim() || letters).charAt(0).toLowerCase();
      if (letters.includes(letter)) return letter;
    }
  } finally {
    reader.close();
  }
}
