import fs from "node:fs";
import type { HostShell } from "../../shell/dialects/dialect.ts";

/**
 * Claude Code runs only bash and zsh. It takes the first that `CLAUDE_CODE_SHELL` or `SHELL` names, and otherwise
 * prefers zsh. The hook gets the same two variables, also where a settings file sets them.
 */
export function claudeShell({ CLAUDE_CODE_SHELL: chosen = "", SHELL: login = "" } = process.env): HostShell {
  const namesBash = (shell: string): boolean => shell.includes("bash") && !shell.includes("zsh");
  const isChosen = namesBash(chosen) && (chosen === "bash" || fs.existsSync(chosen));
  const isBash = isChosen || (!chosen.includes("zsh") && namesBash(login));
  return { dialect: isBash ? "bash" : "zsh", embeddedSearch: true };
}
