import type { HostName } from "../host-table.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./claude/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { gemini } from "./gemini/adapter.ts";

export const ADAPTERS: Record<HostName, Adapter> = { claude, codex, gemini };

export const HOSTS = Object.keys(ADAPTERS) as HostName[];
