import { test } from "node:test";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const CONFIG = { extends: "standard", permission: { path: { "*.env": "deny" } } };
const FILES = { "a.txt": "a\n", "b.txt": "b\n", ".env": "KEY=1\n", "src/a.ts": "a\n", "../other/a.txt": "a\n" };

test("to a BSD utility, the words after the first operand are files", () => {
  assertVerdicts(openGate(CONFIG, FILES), {
    deny: [
      "head a.txt -n .env",
      "/usr/bin/tail a.txt -c .env",
      "cut -f1 a.txt -d .env",
      "sed p a.txt -e .env",
      "sed 'r .env' -e p",
      "touch a.txt -d new.env",
      "sed -i.env s/a/b/ a.txt -i.bak",
      "mkdir -p new -m/../new.env",
      "tar cf out.tar src --exclude .env",
    ],
    ask: ["head a.txt -n ../other/a.txt", 'head a.txt -n "$x"'],
  });
});

test("options after an operand do not ask if their words name no restricted file", () => {
  assertVerdicts(openGate(CONFIG, FILES), {
    allow: [
      "head a.txt -n 5",
      "ls src -la",
      "cut a.txt -d / -f 1",
      "sort a.txt -t / -k 2",
      "cp src -r copy",
      "cp a.txt b.txt -v",
      "mkdir new -m 755",
      "du src --exclude=.env",
      "sed s/a/b/ -i a.txt",
      "ghead a.txt -n .env",
      "diff -r src . -x .env",
      "grep foo src -r --include='*.ts'",
      "grep -r KEY . --exclude=.env",
      "grep -r KEY . --exclude .env",
    ],
  });
});

test("under POSIXLY_CORRECT, the first operand ends the options of GNU's programs too", () => {
  const lines = ["grep -r KEY . --exclude=.env", "ghead a.txt -n .env", "grep KEY a.txt -e .env"];
  assertVerdicts(openGate(CONFIG, FILES), {
    deny: lines.flatMap((line) => [`POSIXLY_CORRECT= ${line}`, `export POSIXLY_CORRECT=1; ${line}`]),
    allow: ["POSIXLY_CORRECT=1 grep -r --exclude=.env KEY ."],
  });
  assertVerdicts(openGate(CONFIG, FILES, { variables: { POSIXLY_CORRECT: "1" } }), { deny: lines });
});
