import type { ParsedArgs } from "./command.ts";
import type { Output } from "./output.ts";

/** A script, and a program that reads JSON, are never asked anything. */
export const canAsk = (args: ParsedArgs, out: Output): boolean =>
  !args.has("json") && out.isTerminal && Boolean(process.stdin.isTTY);

/** Returns the first letter of the answer, in lower case. It asks again until that is one of `letters`. */
export async function askForLetter(question: string, letters: string): Promise<string> {
  // Enter alone takes the first of the letters.
  const shown = [...letters].map((letter, index) => (index ? letter : letter.toUpperCase())).join("/");
  const options = { input: process.stdin, output: process.stdout, prompt: `${question} [${shown}] ` };
  const reader = process.getBuiltinModule("node:readline").createInterface(options);
  try {
    reader.prompt();
    for await (const answer of reader) {
      const letter = (answer.trim() || letters).charAt(0).toLowerCase();
      if (letters.includes(letter)) return letter;
      reader.prompt();
    }
    throw new Error("There was no answer, so nothing has changed.");
  } finally {
    reader.close();
  }
}
