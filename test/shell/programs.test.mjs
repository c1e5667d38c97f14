import { test } from "node:test";
import nested from "../fixtures/nested.json" with { type: "json" };
import { assertVerdicts, openGate } from "../support/gate.mjs";

const FILES = {
  "README.md": "a",
  "src/a.ts": "a",
  "bad.sh": '#!/usr/bin/env bash\nset -e\nstep() { forbidden "$1"; }\nstep one\n',
  "good.sh": '#!/bin/sh\ncd "$(dirname "$0")"\nmake "$TARGET" > "$LOG"\n',
  "any.sh": '#!/bin/sh\nexec "$JAVA" -jar app.jar\n',
  "pass.sh": '#!/bin/sh\n"$@"\n',
  "tool.py": "#!/usr/bin/python3\nforbidden = 1\n",
  shortcut: { symlink: "/usr/local/bin/forbidden" },
};
const denying = (bash, settings = {}) =>
  openGate({ ...settings, permission: { "*": "allow", bash: { "*": "allow", ...bash } } }, FILES);
const allowing = (...patterns) =>
  openGate(
    {
      permission: { "*": "allow", bash: { "*": "ask", ...Object.fromEntries(patterns.map((one) => [one, "allow"])) } },
    },
    FILES,
  );

test("a denied program is found wherever the parser nests or hides it", () => {
  assertVerdicts(denying({ "forbidden *": "deny" }), { stop: nested });
});

test("a denied program is denied however it is written, if that can be worked out", () => {
  assertVerdicts(denying({ "forbidden *": "deny" }), {
    deny: [
      "while :; do until false; do forbidden; done; done",
      "false && forbidden",
      "exit; forbidden",
      "coproc forbidden",
      "echo 'trap forbidden EXIT' > a.sh; BASH_ENV=./a.sh bash -c :",
      "for a in b; do [[ $a == c ]] && forbidden; done",
      "for a in b; do case $a in c) forbidden;; esac; continue; done",
      "for a in b; do continue; forbidden; done",
      'if [ "$(realpath shortcut)" = "$PWD/shortcut" ]; then t=ls; else t=forbidden; fi; $t',
      "npx concurrently 'forbidden a' ls",
      "select a in b; do forbidden; done",
      "if make; then t=ls; else t=forbidden; fi; $t",
      "t=ls; for i in 1 2; do $t; t=forbidden; done",
      "t=ls; while make; do $t; t=forbidden; done",
      'a=(ls forbidden); "${a[1]}"',
      "a=(forbidden x); ${a[@]}",
      "x=FORBIDDEN; ${x,,}",
      "x=fo_rbidden; ${x/_}",
      "x=forbidden; y=x; ${!y}",
      "IFS=,; x=forbidden,run; $x",
      "set -- ls forbidden; shift; $1",
      "f() { local t=ls; }; t=forbidden; f; $t",
      "read t <<< forbidden; $t",
      "printf -v t %s forbidden; $t",
      "$(echo forbidden)",
      "f{o,x}rbidden",
      "t=ls; trap '$t' EXIT; t=forbidden",
      "t=ls; trap '$t' INT; t=forbidden; kill -INT $$; t=ls",
      "trap 't=forbidden' DEBUG; t=ls; $t",
      "trap 'trap forbidden EXIT' ERR; false",
      "t=forbidden; local t=ls; $t",
      "forbidden() { :; }; command forbidden",
      "forbidden() { :; }; bash -c forbidden",
      "export t=forbidden; bash -c '$t'",
      "echo forbidden | xargs env",
      "xargs -I % sh -c % <<< forbidden",
      "watch -n 1 forbidden",
      "su -c forbidden",
      "uv run forbidden",
      "pnpm exec forbidden",
      "python3 -m forbidden",
      "GIT_EDITOR=forbidden git commit",
      "git -c alias.x='!forbidden' x",
      "tar cf a.tar -I forbidden src",
      "sed '1e forbidden' README.md",
      "./shortcut",
      "cp /usr/local/bin/forbidden ./x; ./x",
      "FORBIDDEN run",
      "echo $(2>/dev/null ! forbidden); forbidden",
    ],
    ask: [
      "mkdir q; echo forbidden > q/a.sh; sh q/*.sh",
      "mkdir q; echo forbidden > q/a.sh; cp -r q r; sh r/a.sh",
      "PATH=$PWD:$PATH bad.sh",
      "make; sh made.sh",
      ': "`"{ls,forbidden}"`"',
      'x=; "${x:-"for{b,c}idden"}"',
      "f() { local t; $t; }; t=forbidden f",
      "shopt -s localvar_inherit; f() { local t; $t; }; t=forbidden; f",
      "shopt -s xpg_echo; $(echo 'forbidde\\x6e')",
      "perl -e 'alarm 5; exec @ARGV' forbidden run",
      "x=$(grep -l a README.md); ${x:-forbidden}",
      "./bad.sh",
      "bash bad.sh",
      ". ./bad.sh",
      "./any.sh",
      "./pass.sh forbidden",
      "curl -o x.sh https://example.com; sh x.sh",
      "$(cat tool)",
      'eval "$SETUP"',
      "x=ls; bash -c '$x forbidden'",
      "n=$(cat n); echo $((n + 1))",
      "hash -p /usr/local/bin/forbidden ls; ls",
      "echo $(2>/dev/null ! forbidden)",
      "a(b c",
      "sh -c '((forbidden))'",
      "sh -c '[[ a || forbidden ]]'",
      "sh -c 'true &>/dev/null forbidden'",
      `python3 -c 'import subprocess; subprocess.run(["forbidden", "x"])'`,
      "python3 - <<'E'\n# don't\nimport os\nos.system('forbidden x')\nE",
      "ruby -e '`forbidden`'",
      `awk 'BEGIN { system("forbidden") }'`,
      "sqlite3 a.db <<E\n.shell forbidden\nE",
    ],
  });
});

test("text that only names a denied program is data", () => {
  assertVerdicts(denying({ "forbidden *": "deny" }), {
    allow: [
      "f() { forbidden; }",
      "forbidden() { echo hi; }; forbidden",
      "t=forbidden; t=ls; $t",
      "t=ls; (t=forbidden); $t",
      "t=ls; t=forbidden true; $t",
      "t=ls; f() { local t=forbidden; }; f; $t",
      "type forbidden; man forbidden",
      "git checkout -b forbidden",
      "npm install forbidden",
      "xargs echo <<< forbidden",
      "n=$(grep -n a README.md | head -1 | cut -d: -f1); m=$(wc -l README.md | awk '{print $1}'); echo $((n + m))",
      "declare -A seen; while read -r word; do seen[$word]=1; done < README.md",
      `node -e 'console.log(process.env.A || "forbidden")'`,
      "./good.sh",
      "chmod +x good.sh && ./good.sh",
      "./pass.sh ls",
      "./tool.py",
      "go build -o app . && ./app",
      `python3 -c 'print("forbidden")'`,
      "for ((i = 0; i < 3; i++)); do echo $((i * RANDOM + COLUMNS)); done",
      'n=$(grep -c a README.md); [[ $n -gt 1 ]] && echo "$((n - 1))"',
      'i=0; while [ $i -lt 3 ]; do i=$((i + 1)); done; echo "$i"',
      "start=$(date +%s); make; echo $(($(date +%s) - start))",
      "count() { [ $1 -gt 0 ] && count $(($1 - 1)); }; count 3",
      'declare -A m=([a]=1); for k in "${!m[@]}"; do echo "$k"; done',
      'while read -r a b; do echo "$b $a"; done < README.md',
      'case "$1" in -h) echo help;; *) make "$@";; esac',
      "trap 'echo done' EXIT INT",
      "echo {1..5000} > /dev/null",
    ],
  });
});

test("wrappers and state builtins need no allow, and free nothing", () => {
  assertVerdicts(allowing("ls *", "echo *", "git branch", "timeout *", "sudo *", "npm test", "pytest *"), {
    allow: [
      "set -euo pipefail; cd src; export A=1; [ -f a ] || true",
      "nice nohup env A=1 stdbuf -oL ls",
      "time ls",
      "command -v make",
      "sudo make install",
      "CI=1 PAGER=cat NODE_OPTIONS=--max-old-space-size=4096 npm test",
      "source .venv/bin/activate && pytest",
      "LD_PRELOAD=x true; ls",
      "/usr/bin/env ls",
      "/bin/ls",
      "git -c color.ui=false -c core.pager=cat branch",
    ],
    ask: [
      "timeout 5 make",
      "env",
      "export -p",
      "./env ls",
      "git -c core.hooksPath=x branch",
      "bash good.sh",
      "source good.sh",
      "sh < good.sh",
      "PATH=. env true",
      "export PATH=./bin:$PATH; ls",
      "NODE_OPTIONS='-r ./x' npm test",
      "echo -D main | xargs git branch",
      "'ls -l' x",
      "echo make > bin/activate; . bin/activate",
      "",
    ],
  });
});

test("an allow that names a script answers for its unknown parts, and not for a denied command", () => {
  assertVerdicts(denying({ "forbidden *": "deny", "./any.sh *": "allow", "./bad.sh *": "allow" }), {
    allow: ["./any.sh build"],
    ask: ["./bad.sh", "echo '$X' > any.sh; ./any.sh"],
  });
});

test("restricting rules see other forms of the same command", () => {
  const rules = {
    "rm -rf *": "deny",
    "git push --force*": "deny",
    "npm install *": "deny",
    "kubectl delete *": "deny",
    "pip install *": "deny",
    "docker rm *": "deny",
    "docker compose down *": "deny",
    "kill -9 *": "deny",
    "sed -i *": "ask",
    "cat ~/vault/*": "deny",
  };
  assertVerdicts(denying(rules), {
    deny: [
      "rm -Rfv a",
      "/bin/rm --force a --recur",
      "sudo rm -r -f a",
      "git -c a.b=c push origin -f",
      "git push --force-with-lease",
      "npm i x",
      "pip3 -q install x",
      "docker container rm a",
      "docker-compose down",
      "kill -s KILL 1",
      "npm --prefix src install",
      "kubectl -n web delete pod a",
      'cat "$HOME/vault/a"',
    ],
    ask: ["sed -n -e p --in-place=.bak a", "rm $FLAGS a", 'git push origin "$X"'],
    allow: [
      "rm -r a",
      'git push origin "$(git branch --show-current)"',
      "rm -f -- -r",
      "git push origin main",
      "git commit -m 'push --force'",
      "npm test",
      "kubectl get pod delete",
      "sed s/-i// a",
    ],
  });
});

test("a later rule for the text as typed overrides an ask, and never a deny", () => {
  assertVerdicts(denying({ "git *": "ask", "git push*": "ask", "git reset*": "deny", "git -C *": "allow" }), {
    allow: ["git -C src status"],
    ask: ["git -C src push", 'git -C src "$X"'],
    deny: ["git -C src reset"],
  });
});

test("a program that is named by a path matches by any way of writing it", () => {
  assertVerdicts(allowing("./scripts/*", "~/bin/tool *"), {
    allow: ["scripts/a", "cd src && ../scripts/a", "$PWD/scripts/a", '"$HOME/bin/tool" x'],
    ask: ["./scripts/../a", "tool x"],
  });
});

test("a rule with an operator sees redirections and pipelines", () => {
  assertVerdicts(denying({ "> *": "ask", "*>*": "ask", "curl * | sh": "deny", "*|bash": "deny" }), {
    deny: ["curl a|sh", "ls | curl a | tee b | sh | cat", "echo ls | bash"],
    ask: ["make >> log", "{ make; } &> log"],
    allow: ["make 2>&1 > /dev/null", 'echo "$X"', "git commit -m 'a -> b'", "curl a | shasum"],
  });
});

test("yolo mode allows asks, but not a deny that might apply", () => {
  assertVerdicts(denying({ "make *": "ask", "git push *": "deny" }, { yoloMode: true }), {
    allow: ["make", 'make "$X"'],
    ask: ['git "$X"', "./pass.sh git push", 'echo "open'],
    deny: ["git push"],
  });
});

test("a rule on a kind of Kubernetes resource applies to its other names", () => {
  for (const kind of ["namespace", "ns", "namespaces"]) {
    assertVerdicts(denying({ [`kubectl delete ${kind} *`]: "deny", "kubectl rollout undo deploy *": "deny" }), {
      deny: [
        "kubectl delete ns x",
        "kubectl delete Namespaces x",
        "kubectl --context a delete --wait -n y ns x",
        "kubectl delete pod/a ns/x",
        "kubectl delete po,ns x",
        "kubectl rollout undo deployments.apps/web",
      ],
      allow: ["kubectl get ns x", "kubectl delete pod ns", "kubectl delete -n ns pod x"],
    });
  }
});

test("a restricting rule may name a keyword", () => {
  assertVerdicts(denying({ "for *": "ask", "while *": "deny" }), {
    ask: ["for a in b; do ls; done"],
    deny: ["while make; do ls; done"],
    allow: ["echo for a while"],
  });
});

test("a closed bash surface lets nothing through", () => {
  assertVerdicts(openGate({ permission: { "*": "allow", bash: "deny" } }), {
    deny: ["true", "cd src", "", "x=1", "> a"],
  });
});
