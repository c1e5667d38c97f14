// Rules in the syntax of Claude Code, Codex or Gemini CLI, which do not mean here what they mean there.
import { isPrefixWithColon, TOOL_CALL } from "../../config/misshapen-rules.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { ownValue } from "../../util/json.ts";

/** Why a pattern does not match what it was written for, and what to write instead. */
export type Advice = readonly [why: string, fix: string] | undefined;

/** The hook judges these tools by a surface. Names that tools of Pi's extensions often have are left out. */
const SURFACE_OF_TOOL: Record<string, string> = {
  ...{ Glob: "find", MultiEdit: "edit", NotebookEdit: "edit", Shell: "bash", ShellTool: "bash" },
  ...{ run_shell_command: "bash", read_file: "read", read_many_files: "read", write_file: "write" },
  ...{ grep_search: "grep", search_file_content: "grep", list_directory: "ls", activate_skill: "skill" },
};

const WHOLE_SERVER = /^mcp__((?:(?!__)[\w-])+)$/;
const WORDS_WITH_COLON = /^[\w./-]+(?: [\w.=-]+)*:\*$/;
/** In these commands a colon is part of a task's name, or of an address. */
const USES_COLONS =
  /^(?:(?:pnpm|yarn|bun)(?! (?:add|dlx|exec|install|publish|remove|run):)|(?:docker|podman) (?:pull|push|rmi|run|tag) |npm run |\S*(?:artisan|bundle|chown|composer|console|deno|gradlew?|grunt|gulp|heroku|just|make|mise|mvnw?|nx|php|rails|rake|rclone|rsync|scp|sfdx|task|turbo) )|(?:HEAD|localhost|\d):\*$/;

/** As a pattern here. Gemini CLI takes the argument of its shell tool for a prefix. */
function written(argument: string, tool = ""): string {
  const text = /^(?:run_shell_command|ShellTool)$/.test(tool) ? `${argument} *` : argument;
  return JSON.stringify(text.replace(/:\*$/, " *").replace(/^domain:/, ""));
}

/** For a key of `permission` that is no surface. */
export function checkForeignKey(key: string): Advice {
  const [, tool = key, argument] = TOOL_CALL.exec(key) ?? [];
  const [, server] = WHOLE_SERVER.exec(key) ?? [];
  const surface = argument?.startsWith("domain:") ? "network" : ownValue(SURFACE_OF_TOOL, tool);
  if (server) return ["it names no tool of that server", `Write "${key}__*".`];
  if (surface && argument === undefined)
    return [`that tool of another agent is judged by the "${surface}" rules`, `Write "${surface}".`];
  if (argument === undefined) return undefined;
  const fix = surface
    ? `Write "${surface}": {${written(argument, tool)}: …}.`
    : `Write "${tool}", which is the whole tool.`;
  return ["that is another agent's syntax, and no tool has such a name", fix];
}

export function checkForeignPattern(text: string, surface: string, patterns: string | undefined): Advice {
  const [, tool = "", argument] = TOOL_CALL.exec(text) ?? [];
  const [, server] = WHOLE_SERVER.exec(text) ?? [];
  if (argument !== undefined && (/^[A-Z]/.test(tool) || ownValue(SURFACE_OF_TOOL, tool)))
    return ["the tool's name and the brackets are text here", `Write ${written(argument, tool)}.`];
  if (/^![\w.*]/.test(text))
    return [
      "! is text here, and does not negate",
      `Write ${JSON.stringify(text.slice(1))} further down, with the other action.`,
    ];
  if (surface === "mcp" && server) return ["it names no tool of that server", `Write "${server}:*".`];
  if (patterns === "host" && text.startsWith("domain:"))
    return ["a pattern is the bare host", `Write ${written(text)}.`];
  if (patterns === "path") return checkForeignPath(text);
  return patterns === "command" ? checkForeignCommand(text) : undefined;
}

function checkForeignCommand(text: string): Advice {
  if (isPrefixWithColon(text) || (WORDS_WITH_COLON.test(text) && !USES_COLONS.test(text)))
    return ["the colon is text here", `Write ${written(text)}.`];
  if (/^\[\s*["']/.test(text))
    return ["it is not a list of words, as in Codex", 'Write the command, as in "git push *".'];
  return /^[\w -]+(?:\\[sb]|\([\w -]+(?:\|[\w -]+)+\))/.test(text)
    ? ["it is not a regular expression: only * and ? are wildcards", "Write it with * and ?, one rule for each choice."]
    : undefined;
}

/** A folder may well be called `[id]`, so only a range or the end of an extension is taken for a set. */
function checkForeignPath(text: string): Advice {
  return /\[(?:\w-\w)+\]|\.\w*\[\w+\]\w*$/.test(text)
    ? ["square brackets are text here, and not a set", "Write a rule for each letter, or use ?."]
    : undefined;
}

/** In Claude Code and in git, `/src` starts at the project. It is only meant so if just the project has such a name. */
export function checkRootedPath(text: string, paths: PathContext): Advice {
  const [, first] = /^\/([^/*?]+)(?:\/|$)/.exec(text) ?? [];
  return first && !paths.fileOrFolder(`/${first}`) && paths.fileOrFolder(paths.absolute(first))
    ? [
        "a slash at its start is the root of the disk, and not of the project",
        `Write ${JSON.stringify(text.slice(1))}.`,
      ]
    : undefined;
}
