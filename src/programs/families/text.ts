import { TEXT } from "../../effects/holes.ts";
import type { Program } from "../form.ts";

export const text: Program[] = [
  {
    names: "cat",
    flags: "-n|--number -u",
    rest: "read",
    readOnly: true,
    prints: (args, { stdin }) => (args.hasOnly("-u") && args.operands.every((word) => word === "-") ? stdin : TEXT),
    examples: { "cat -n a.txt": "read-only, read a.txt" },
  },
  {
    names: "wc",
    flags: "-l|--lines",
    rest: "read",
    readOnly: true,
    variants: [{ when: ({ operands }) => !operands.length, prints: "number" }],
    examples: { "wc -l a.txt": "read-only, read a.txt" },
  },
];
