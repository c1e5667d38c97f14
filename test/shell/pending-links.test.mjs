import { test } from "node:test";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const FILES = {
  "a.txt": "",
  "yarn.lock": "",
  "run.sh": "",
  "v1/a.txt": "",
  "v2/a.txt": "",
  "../other/a.txt": "",
  "~/bin/forbidden": "",
  pinned: { symlink: "yarn.lock" },
  current: { symlink: "v1" },
  shared: { symlink: "../other" },
  "v1/deep/up": { symlink: "../../a.txt" },
};
const RULES = {
  permission: {
    "*": "allow",
    bash: { "*": "allow", "forbidden *": "deny" },
    path_write: { "*.lock": "deny" },
    external_directory_write: "deny",
  },
};

test("a link that replaces something is followed", () => {
  assertVerdicts(openGate(RULES, FILES), {
    deny: [
      "ln -sf yarn.lock a.txt; echo > a.txt",
      "rm a.txt; ln -s ../other/a.txt a.txt; cp run.sh a.txt",
      "ln -s a.txt c; ln -sf yarn.lock c; tee c",
      "if make; then ln -s a.txt c; else ln -s yarn.lock c; fi; echo > c",
      "ln -sfn ../other current; rm current/a.txt",
      "ln -sfn ../other current; cd current; echo > a.txt",
      "rm -r v2; ln -sT ../other v2; echo > v2/a.txt",
      "rm -r v2; ln -s ../other v2; echo > v2/a.txt",
      "ln -sf yarn.lock a.txt; ln -sf a.txt run.sh; echo > run.sh",
      "ln -sf yarn.lock a.txt; echo > v1/deep/up",
      "ln -sf ~/bin/forbidden run.sh; ./run.sh a",
    ],
    allow: [
      "ln -sf yarn.lock a.txt; cat a.txt; rm a.txt",
      "ln -sfn v2 current; echo > current/a.txt",
      "ln -sfn v2 shared",
      "ln -sf a.txt run.sh; ln -sf run.sh a.txt; echo > a.txt",
    ],
    ask: ["ln -sfn current/a current; echo > current/b"],
  });
});

test("a link that is moved or copied is followed from its new place", () => {
  assertVerdicts(openGate(RULES, FILES), {
    deny: [
      "ln -s yarn.lock c; mv c d; echo > d",
      "cp -P pinned d; echo > d",
      "cp -a pinned d; mv d e; echo > e",
      "rsync -a pinned d; echo > d",
      "mv v1/deep top; echo > top/up",
      "cp -r v1/deep top; echo > top/up",
    ],
    allow: ["cp pinned d; echo > d", "cp -rL pinned d; echo > d", "cp -r v1 v3; echo > v3/deep/up"],
  });
});
