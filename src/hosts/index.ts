// To add a host, add a row to `host-table.ts`, write its folder here, and name its three modules below.
import type { HostName } from "../host-table.ts";
import type { Adapter } from "./adapter.ts";
import { claudeAdapter } from "./claude/adapter.ts";
import { claudeHistory } from "./claude/history.ts";
import { claudeSetup } from "./claude/setup.ts";
import { codexAdapter } from "./codex/adapter.ts";
import { codexHistory } from "./codex/history.ts";
import { codexSetup } from "./codex/setup.ts";
import { geminiAdapter } from "./gemini/adapter.ts";
import { geminiHistory } from "./gemini/history.ts";
import { geminiSetup } from "./gemini/setup.ts";
import type { History } from "./history.ts";
import type { HostSetup } from "./setup/host-setup.ts";

export const ADAPTERS: Record<HostName, Adapter> = {
  claude: claudeAdapter,
  codex: codexAdapter,
  gemini: geminiAdapter,
};

/** These are apart from the adapters so that the hook, which has to start quickly, is built without them. */
export const SETUPS: Record<HostName, HostSetup> = { claude: claudeSetup, codex: codexSetup, gemini: geminiSetup };

export const HISTORIES: Record<HostName, History> = {
  claude: claudeHistory,
  codex: codexHistory,
  gemini: geminiHistory,
};
