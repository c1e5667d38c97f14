import type { Program } from "../../spec.ts";
import { fd } from "./fd.ts";
import { grep } from "./grep.ts";
import { ripgrep } from "./ripgrep.ts";

export const search: Program[] = [...grep, ...ripgrep, ...fd];
