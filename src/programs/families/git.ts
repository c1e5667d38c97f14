import type { Program } from "../form.ts";

export const git: Program[] = [];
