import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { CLI, lines, openCli, SYSTEM_NODE } from "./cli.mjs";
import { GLOBAL_CONFIG, OWN_ETC_MARKER } from "./folders.mjs";
import { recordsOf, TRANSCRIPTS } from "./transcripts.mjs";

export const page = (name) => fs.readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");

export const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"))].map(([, block]) => block);

const PAST = ["ls", "npm test", "cat .env", "git commit -am wip", "npm test", "git push", "git status", "git diff"];

export const LAUNCHER = { "~/bin/pi-permit": `#!/bin/sh\nexec "${SYSTEM_NODE}" "${CLI}" "$@"\n` };

/** The project that the manual's examples assume. */
const EXAMPLE_PROJECT = {
  ".env": "",
  ".env.example": "",
  "README.md": "",
  "src/a.ts": "",
  "config/production.yml": "",
  "~/.ssh/id_ed25519": "",
  "~/work/lib/.env": "",
  "~/work/lib/src/index.ts": "",
  "~/work/other/notes.md": "",
};

/** A code block with the file that is named just before it, if any; or a table row with a command and a verdict. */
const EXAMPLE =
  /(?:`(?<file>[^`\n]+\.(?:json[cl]?|toml))`:\n\n)?^```(?<language>\w+)\n(?<block>[\s\S]*?)^```$|^\| `(?<command>.*?)` +\| (?<verdict>allow \(confined\)|allow|ask|deny) +\|/gm;

/** The code blocks of a page that have a file's name just before them, by that name. */
export const filesIn = (text) =>
  Object.fromEntries(
    [...text.matchAll(EXAMPLE)].flatMap(({ groups: { file, block } }) => (file ? [[file, block]] : [])),
  );

/** A `console` block as it really turns out: each of its `$` lines, followed by what that prints. */
function transcript(cli, block) {
  const env = { ...cli.env, PATH: `${cli.home}/bin:${cli.env.PATH}` };
  const printed = (line) => spawnSync("bash", ["-c", line.slice(2)], { cwd: cli.cwd, env, encoding: "utf8" }).stdout;
  return block
    .match(/^\$ .*/gm)
    .map((line) => `${line}\n${printed(line)}`)
    .join("");
}

function save(cli, file, block) {
  assert.ok(!file.startsWith("/") || fs.existsSync(OWN_ETC_MARKER), `this would write the real ${file}`);
  cli.write({ [file]: block });
}

function verdictOf(cli, command) {
  const { verdict, confined, warnings } = cli.json("check", command);
  assert.deepEqual(warnings, []);
  return confined ? `${verdict} (confined)` : verdict;
}

/**
 * Follows a text from the top as a reader would, and asserts that its tables of verdicts and its `console` blocks are
 * true. A block of JSON is saved as the file that is named just before it, or else as the global config. The commands in
 * a table are only judged, never run. Returns how many examples were checked.
 */
export function assertExamples(text) {
  const cli = openCli(undefined, { ...EXAMPLE_PROJECT, ...LAUNCHER });
  const [actual, shown] = [[], []];
  for (const { groups } of text.matchAll(EXAMPLE)) {
    const { file = GLOBAL_CONFIG, language, block, command, verdict } = groups;
    if (command) {
      actual.push(`${command}: ${verdictOf(cli, command.replaceAll("\\|", "|"))}`);
      shown.push(`${command}: ${verdict}`);
    } else if (language === "console") {
      actual.push(transcript(cli, block));
      shown.push(block);
    } else if (language.startsWith("json")) save(cli, file, block);
  }
  assert.deepEqual(actual, shown);
  return shown.length;
}

/** What the `console` blocks of a page print in fact, with its config and its cases. */
export function transcripts(text) {
  const cli = openCli(blocksIn(text, "jsonc")[0], { "policy.jsonl": blocksIn(text, "jsonl")[0], ...LAUNCHER });
  const content = PAST.map((command) => ({ type: "toolCall", name: "bash", arguments: { command } }));
  const session = lines(
    { type: "session", cwd: cli.cwd },
    { type: "message", message: { role: "assistant", content } },
  );
  cli.write({ "~/.pi/agent/sessions/a/1.jsonl": session });
  for (const host of ["claude", "codex"])
    cli.write({ [TRANSCRIPTS[host].file(cli.cwd, "a")]: lines(...recordsOf(host, cli.cwd, PAST)) });
  return blocksIn(text, "console").map((block) => transcript(cli, block));
}
