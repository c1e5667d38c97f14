import type { Program } from "../form.ts";

export const toolchains: Program[] = [];
