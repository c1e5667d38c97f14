import type { Program } from "../form.ts";

export const gh: Program[] = [];
