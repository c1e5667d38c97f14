import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { CLI, lines, openCli, SYSTEM_NODE } from "./cli.mjs";

export const page = (name) => fs.readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");

export const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"))].map(([, block]) => block);

const PAST = ["ls", "npm test", "cat .env", "git commit -am wip", "npm test", "git push", "git status", "git diff"];

/** What the `console` blocks of a page print in fact, with its config and its cases. */
export function transcripts(text) {
  const cli = openCli(blocksIn(text, "jsonc")[0], {
    "policy.jsonl": blocksIn(text, "jsonl")[0],
    "~/bin/pi-permit": `#!/bin/sh\nexec "${SYSTEM_NODE}" "${CLI}" "$@"\n`,
  });
  const content = PAST.map((command) => ({ type: "toolCall", name: "bash", arguments: { command } }));
  const session = lines(
    { type: "session", cwd: cli.cwd },
    { type: "message", message: { role: "assistant", content } },
  );
  cli.write({ "~/.pi/agent/sessions/a/1.jsonl": session, "~/.pi/agent/sessions/a/2.jsonl": session });
  const env = { ...cli.env, PATH: `${cli.home}/bin:${cli.env.PATH}` };
  const printed = (line) => spawnSync("bash", ["-c", line.slice(2)], { cwd: cli.cwd, env, encoding: "utf8" }).stdout;
  return blocksIn(text, "console").map((block) =>
    block
      .match(/^\$ .*/gm)
      .map((line) => `${line}\n${printed(line)}`)
      .join(""),
  );
}
