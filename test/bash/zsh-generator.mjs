import { CONTEXTS } from "./contexts.mjs";
import { generate } from "./generator.mjs";
import { seeded } from "./random.mjs";

/** Lines that reach a marker in zsh, and that bash reads as something else. */
export const ZSH_ONLY = String.raw`
=forbidden
e=; $e=forbidden
x==forbidden; $x
env {=forbidden,a}
{forbidden}
{forbidden a}
1=forbidden; $1
é=1 forbidden
cat =(forbidden)
echo *(e:forbidden:)
echo README.md(+forbidden)
cat secret(.txt|.md)
cat ../**/app/secret.txt
cat ~/**/notes.txt
x='secret.*'; cat $~x
x='forbidden a'; $=x
x=forbidden; $^x
x='$(forbidden)'; : §{(e)x}
x=FORBIDDEN; §{(L)x}
x=FORBIDDEN; $x:l
x=a/forbidden; $x:t
x=secret.txt/a; cat "$x:h"
x=secret.txt.a; cat §{x:r}
x=aforbidden; "$x[2,-1]"
: §{x::=forbidden}; $x
set -- 1 2 3 4 5 6 7 8 9 forbidden; $10
a=(forbidden ls); §{a[1]}
a=(README.md secret.txt); cat $a
set -- ls; argv=forbidden; $1
set -A a forbidden; $a
x=../other; x=$PWD/$x; cat ~x/notes.txt
echo a >! secret.txt
echo a >>! secret.txt
: &!forbidden
: &| forbidden
echo forbidden > a > b; sh a
echo forbidden > a | sh
echo forbidden | sh < README.md
NULLCMD=forbidden; > a
READNULLCMD=forbidden; < README.md
<<< forbidden | sh
chpwd() { forbidden; }; cd src
f() { forbidden; }; chpwd_functions=(f); cd src
zshexit() { forbidden; }
TRAPEXIT() { forbidden; }
command_not_found_handler() { forbidden; }; missing
trap forbidden ZERR; false
x=ls; f() { trap '$x' EXIT; }; x=forbidden; f; x=ls
forbidden() { command $0; }; forbidden
cdpath=..; cd other; cat notes.txt
cd app other; cat notes.txt
cd src && : & cat ../secret.txt
dirs $PWD/src; popd; cat ../secret.txt
x=forbidden; time x=ls; $x
x=ls; x=forbidden exec; $x
x=ls; unset -f missing || x=forbidden; $x
f() { echo forbidden; } > a; f | sh
IFS=; set -- forb idden; x=$*; $x
IFS=; set -- forb idden; x=$@; $x
IFS='  '; set -- $(echo 'a  forbidden'); $3
set -- {a,{,b}} forbidden; $4
chdir ../other; cat notes.txt
cd src; command cd ..; cat ../secret.txt
ARGV0=forbidden sh -c '$0'
x=ls; echo forbidden | read x; $x
x=ls; : | x=forbidden; $x
: | cd src; cat ../secret.txt
x=ls; local x=forbidden; $x
x=forbidden; f() { readonly x=ls; }; f; $x
x=forbidden; for i in a; do f() { break; }; f; x=ls; done; $x
x=secret.txt; cat $x\
set -f; cat secret.*
$(echo 'forbidden\c')
$(echo - forbidden)
cat "$(echo 'secre\x74.txt')"
cat $'secret.txt\0'x
cat "$(printf 'secret.txt\0x')"
$(printf '%2$s' ls forbidden)
forbidden$(: *.missing; echo x)
forbidden$(echo ==; echo x)
{ printf forbidden; : *.missing; echo x; } | sh
cat secret.txt§{PIPESTATUS[0]}
cat alias.txt$BASHPID
forbidden$EPOCHSECONDS
printf %d 'path[$(forbidden)]'
[ -t 'path[$(forbidden)]' ]
[[ -t 'path[$(forbidden)]' ]]
exit 'path[$(forbidden)]'
shift 'path[$(forbidden)]'
COLUMNS='path[$(forbidden)]'
((n = 1)); n=2; n='path[$(forbidden)]'
MATCH=ls; [[ forbidden =~ .* ]]; $MATCH
x=aforbidden; p='?'; y=§{x#a}; §{y#$p}
x=ls; case forbidden in (a|(f*)) x=forbidden;; esac; $x
noglob forbidden
nocorrect forbidden
:; - forbidden
x=noglob; $x forbidden
exec eval forbidden
builtin noglob forbidden
repeat 1 forbidden
if [[ -n a ]] forbidden
for x (a) forbidden
{ : } always { forbidden }
() { forbidden }
function { forbidden; }
print -v x forbidden; $x
emulate sh -c forbidden
setopt promptsubst; print -P '$(forbidden)'
zmodload zsh/mapfile; : $mapfile[secret.txt]
hash ls=/run/marks/bin/forbidden; ls
commands[ls]=/run/marks/bin/forbidden; ls
functions[ls]=forbidden; ls
alias -g a=forbidden; eval 'env a'
zstyle -e a b forbidden; zstyle -s a b c
echo '=forbidden' > a; source a
`
  .replaceAll("§", "$")
  .trim()
  .split("\n");

const STARTS = ["x=forbidden; ", "x=secret.txt; ", "x='ls forbidden'; ", "x=; ", "set -- forbidden secret.txt; ", ""];
const EVERYDAY = [
  "echo forbidden secret.txt",
  "cat README.md $x",
  'echo "$x" ${x} ${x:-forbidden} ${x%.txt} ${x/a/b}',
  "ls src > out.txt 2>&1",
  "echo forbidden | cat",
  "cd src && ls ..",
  "for f in *.md; do echo $f forbidden; done",
  "y=$(echo forbidden); echo $y",
  "cat <<E\nforbidden $x\nE",
  "[[ $x == f* ]] && echo forbidden",
  "printf '%s\\n' forbidden",
  "f() { echo forbidden; }; f",
  "case $x in a) echo forbidden;; esac",
  "cat {README,secret}.md",
];
const MARKS = [..."=~^!#&|;:<>(){}[]*?$'\"`\\-%@,.1 \n", ":h", ":r", "$x", "${", "$(", "\\\n", "é", "''", "forbidden"];

/** Changes a few characters, which finds the differences that nobody has thought of. */
function mutate({ pick, below }, line) {
  let text = line;
  for (let count = 1 + below(3); count > 0; count--) {
    const at = below(text.length + 1);
    text = text.slice(0, at) + (below(5) ? pick(MARKS) : "") + text.slice(at + below(2));
  }
  return text;
}

/** One line for zsh. The same seed gives the same line. */
export function generateForZsh(seed) {
  const random = seeded(seed);
  const { pick } = random;
  return pick([
    () => generate(seed),
    () => generate(seed),
    () => pick(CONTEXTS)(pick(ZSH_ONLY), "v"),
    () => mutate(random, pick(ZSH_ONLY)),
    () => pick(STARTS) + mutate(random, pick(EVERYDAY)),
  ])();
}
