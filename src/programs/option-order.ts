import { memoise } from "../util/memoise.ts";
import { splitNames } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import type { Program } from "./spec.ts";

/**
 * The utilities that come from BSD on macOS, where the first operand may end the options. Its `grep` and `diff` read
 * options anywhere, as do GNU's programs under names such as `ghead`.
 */
const BSD_UTILITIES = `cat chflags chgrp chmod chown cksum cmp column comm cp csplit cut du expand fmt fold head
  hexdump install join ln ls md5 mkdir mkfifo mv nl od paste pr rev rm rmdir sed sort split stat sum tail tee touch
  truncate tsort unexpand uniq wc`;

/** These do the same on every system. */
const OTHERS = "bzgrep less";

export const mayEndOptionsEarly = (name: string): boolean =>
  splitNames(BSD_UTILITIES).includes(name) || splitNames(OTHERS).includes(name);

/** Whether some words would be read differently if the first operand ended the options. */
export const dependsOnOptionOrder = ({ args, subcommands }: Invocation): boolean =>
  !subcommands.length &&
  (Boolean(args.beforeDashes) || args.options.some(({ from }, index) => from > (args.options[index - 1]?.to ?? 0)));

/** The entry of a program whose options end at the first operand. */
export const withOptionsFirst = memoise((program: Program): Program => ({ ...program, optionsFirst: true }));
