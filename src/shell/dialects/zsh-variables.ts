import { isNumeric } from "../state/variables.ts";

/** Zsh acts on these, or keeps them itself. Many are arrays tied to another variable, as `path` is to `PATH`. */
const SPECIAL = new Set(
  `aliases argv builtins cdpath commands dirstack fignore fpath funcfiletrace funcsourcetrace funcstack functions
  functions_source functrace galiases histchars history historywords jobdirs jobstates jobtexts keymaps mailpath manpath
  module_path modules nameddirs options parameters patchars path pipestatus prompt psvar reswords saliases signals status
  termcap terminfo userdirs usergroups watch widgets ARGC ARGV0 EGID EUID FPATH GID HISTCHARS HISTCMD KEYBOARD_HACK
  LINENO MODULE_PATH NULLCMD OLDPWD PPID PROMPT PROMPT4 PS4 PWD READNULLCMD STTY TMPPREFIX TTYIDLE UID USERNAME`.split(
    /\s+/,
  ),
);
const SPECIAL_FAMILY = /^(?:dis_|zsh_|ZSH_|TRY_BLOCK_)|_functions$/;

/** What is assigned to these is arithmetic, which can run commands. */
const INTEGERS =
  /^(?:COLUMNS|LINES|SECONDS|RANDOM|OPTIND|SHLVL|HISTSIZE|SAVEHIST|FUNCNEST|KEYTIMEOUT|LISTMAX|MAILCHECK|LOGCHECK|ERRNO|ZLE_RPROMPT_INDENT)$/;

export const isOrdinaryVariable = (name: string): boolean => !SPECIAL.has(name) && !SPECIAL_FAMILY.test(name);

/** `integers` are the variables that arithmetic has assigned to, which gives them that type in zsh. */
export const isAssignmentAlike = (name: string, value: string, integers: ReadonlySet<string>): boolean =>
  isOrdinaryVariable(name) && (isNumeric(value) || !(INTEGERS.test(name) || integers.has(name)));

/** Zsh has fractions, other bases for output, and the code of a character. */
export const isArithmeticAlike = (text: string): boolean =>
  !/[[#]/.test(text) && (text.match(/[A-Za-z_]\w*/g) ?? []).every(isOrdinaryVariable);
