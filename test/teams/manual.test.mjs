// docs/teams.md, followed from the top. It writes to /etc, so it runs in a mount namespace.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertExamples, blocksIn, filesIn, LAUNCHER, page } from "../support/manual.mjs";
import { NEEDS_OWN_ETC, setAdminFiles } from "../support/own-etc.mjs";
import { bash, installPi, PI } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";

/** A reader starts from nothing, at the first step. */
const TEXT = page("docs/teams.md").replace(/^.*?(?=^## )/ms, "");

test("the page's transcripts and verdicts are true", NEEDS_OWN_ETC, () => {
  setAdminFiles({});
  assert.equal(assertExamples(TEXT), 9);
});

test(
  "its CI job passes, or lists the refusals as shown and fails, and its log commands read the run",
  NEEDS_OWN_ETC,
  async () => {
    const files = Object.entries(filesIn(TEXT));
    setAdminFiles(Object.fromEntries(files.filter(([name]) => name.startsWith("/etc/pi-"))));
    const pi = await installPi(undefined, {
      ...Object.fromEntries(files.filter(([name]) => /^(?:\.pi|ci)\//.test(name))),
      ...LAUNCHER,
      "~/bin/pi": `#!/bin/sh\nexec "${process.execPath}" "${PI}" --model scripted/m "$@" < /dev/null\n`,
    });
    const [job, audit] = blocksIn(TEXT, "sh");
    const run = (script, ...commands) => {
      const env = { ...pi.env, PATH: `${pi.home}/bin:${pi.env.PATH}`, PROMPT: play(...commands.map(bash)) };
      const lines = script.replace(/-p '.*'/, '-p "$PROMPT"');
      return promisify(execFile)("bash", ["-ec", lines], { cwd: pi.cwd, env }).catch((error) => error);
    };
    assert.equal((await run(job, "ls", "git commit -m a")).code, undefined);
    const { code, stderr } = await run(job, "npm install left-pad", "git push");
    assert.deepEqual([code, stderr.replace(/.* is not trusted, .*\n/, "")], [3, blocksIn(TEXT, "text")[0]]);
    const { stdout } = await run(audit);
    assert.match(
      stdout,
      /policy allowed +bash +git commit \* +git commit -m a\n.*"matching": 2.*4 decisions: 2 allowed unasked, 2 asked/s,
    );
  },
);
