export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  "if then else elif fi for while until do done case esac select function time coproc in { } ! [[".split(" "),
);
