import type { Program } from "../spec.ts";
import { agents } from "./agents.ts";
import { builders } from "./builders.ts";
import { checkers } from "./checkers.ts";
import { compilers } from "./compilers.ts";
import { goTools } from "./go-tools.ts";
import { rustTools } from "./rust-tools.ts";
import { testRunners } from "./test-runners.ts";

export const toolchains: Program[] = [agents, builders, checkers, compilers, goTools, rustTools, testRunners].flat();
