import { test } from "node:test";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const HUNK = "@@ -1 +1 @@\n-a\n+b\n";
const FILES = {
  "a.txt": "a\n",
  "b.txt": "b\n",
  "config.json": "{}\n",
  "src/a.txt": "a\n",
  "copy/src/a.txt": "a\n",
  "packed/key.env.gz": "",
  "p.diff": `--- x/a.txt\n+++ x/a.txt\n${HUNK}`,
  "quoted.diff": `--- "x/\\056env"\n+++ "x/\\056env"\n${HUNK}`,
  "rename.diff": "diff --git a/a.txt b/.env\nrename from a.txt\nrename to .env\n",
  "../other/": "",
};
const denying = (path) => openGate({ extends: "standard", permission: { path } }, FILES);

test("a backup is a write of the name that the program gives it", () => {
  assertVerdicts(denying({ "*.env": "deny" }), {
    deny: [
      "sed -i.env s/a/b/ a.txt",
      "sed -i .env s/a/b/ a.txt",
      "sed --in-place='*.env' s/a/b/ a.txt",
      "sed -e s/a/b/ -i .env a.txt b.txt",
      "find src -name '*.txt' -exec sed -i.env s/a/b/ {} +",
      "perl -pi.env -e 1 a.txt",
      "ruby -pi.env -e 1 a.txt",
      "gawk -i inplace -v inplace::suffix=.env 1 a.txt",
      "patch -z .env a.txt p.diff",
      "SIMPLE_BACKUP_SUFFIX=.env patch -p1 < p.diff",
      "patch -p1 < quoted.diff",
      "patch a.txt rename.diff",
      "cp --suffix=.env a.txt b.txt",
      "cp -r --suffix=.env src copy",
      "SIMPLE_BACKUP_SUFFIX=.env mv -b a.txt b.txt",
      "ln -sf -S .env a.txt b.txt",
      "install -b -B .env a.txt b.txt",
      "tar -cf b.txt --suffix=.env a.txt",
      "gzip -r -S .env src",
      "gunzip -r packed",
    ],
    ask: ["XZ_OPT=--suffix=.env xz a.txt", "split -b 1 a.txt .e", 'sed -i"$x" s/a/b/ a.txt'],
  });
});

test("a backup can land in another folder", () => {
  assertVerdicts(denying({}), {
    ask: [
      'sed -i"$HOME/.pi/agent/extensions/pi-permission-system/*" s/x/x/ config.json',
      "sed -i'../other/*' s/a/b/ a.txt",
      "patch -b -Y ../other/ a.txt p.diff",
      "patch -B ../other/ -p1 -i p.diff",
    ],
  });
});

test("a backup gives away the content of the file that it replaces", () => {
  const gate = openGate({ extends: "standard", permission: { path_read: { "b.txt": "deny" } } }, FILES);
  assertVerdicts(gate, { deny: ["cp -b a.txt b.txt", "mv --backup=t a.txt b.txt"], allow: ["cp a.txt b.txt"] });
});

test("everyday backups do not ask", () => {
  assertVerdicts(denying({ "*.env": "deny" }), {
    allow: [
      "sed -i.bak s/a/b/ a.txt && rm a.txt.bak",
      "sed -i '' s/a/b/ a.txt",
      "sed -i '' -e s/a/b/ a.txt",
      "sed -i .bak -e s/a/b/ a.txt",
      "find src -name '*.txt' -exec sed -i.bak s/a/b/ {} +",
      "grep -rl a src | xargs sed -i.orig s/a/b/",
      "patch -p1 < p.diff",
      "patch -b a.txt p.diff",
      "cp -b a.txt b.txt",
      "cp -rb src copy",
      "mv --backup=numbered a.txt src",
      "XZ_OPT='-9e -T0' xz a.txt",
      "gzip -r src",
      "split -l 100 a.txt part_",
    ],
  });
});

test("a link to a folder is backed up when it is itself replaced", () => {
  const config = { extends: "standard", permission: { path_write: { "*.bak": "deny" } } };
  const gate = openGate(config, { "a.txt": "a\n", "empty/": "", out: { symlink: "empty" } });
  assertVerdicts(gate, { allow: ["cp -T a.txt out"], deny: ["cp -b -S .bak -T a.txt out"] });
});
