import type { Danger } from "../../effects/classes.ts";

export function sqlDangers(text: string): Danger[] {
  const statements = text.replace(/'[^']*'|--[^\n]*/g, " ").split(";");
  return statements.flatMap((statement): Danger[] => {
    if (/\bdrop\s+(?:table|database|schema)\b/i.test(statement)) return ["sql-drop"];
    if (/\bdelete\s+from\b/i.test(statement) && !/\bwhere\b/i.test(statement)) return ["sql-delete-all"];
    return /\btruncate\s+[^\s(]/i.test(statement) ? ["sql-truncate"] : [];
  });
}

/** The commands that database clients hand to a shell. */
export const shellEscapes = (text: string): string[] =>
  [...text.matchAll(/(?:\\!|(?:^|;)[ \t]{0,80}(?:\.sh(?:ell)?|\.?system) )(.*)/gim)].map(([, command = ""]) => command);
