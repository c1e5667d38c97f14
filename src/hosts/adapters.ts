import type { HostName } from "../config/host-folders.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";

export const ADAPTERS: Record<HostName, Adapter> = { claude, codex, gemini };

export const HOSTS = Object.keys(ADAPTERS) as HostName[];
