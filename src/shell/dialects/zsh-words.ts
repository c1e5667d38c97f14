import type { HereDoc, ParameterExpansionPart, Word, WordPart } from "unbash";
import { type Piece, splitKeepingSeparators } from "../words/pieces.ts";

/** Stand for quoted text and for an expansion in a word's outline. */
const [QUOTED, EXPANDED] = ["'", '"'];

/** Bounds the work of matching the braces in a word. */
const MAX_LENGTH_WITH_BRACES = 256;

const partsOf = ({ parts, text, value, pos, end }: Word): readonly WordPart[] =>
  parts ?? [{ type: "Literal", text, value, pos, end }];

/** The unquoted characters of a word, with a mark for each other part. */
function outlineOf(parts: readonly WordPart[]): string {
  const outlines = parts.map((part) => {
    if (part.type === "Literal") return part.text.replace(/\\\n/g, "").replace(/\\./gs, QUOTED);
    if (part.type !== "Glob" && part.type !== "BraceExpansion") return part.type.endsWith("Quoted") ? QUOTED : EXPANDED;
    if (!part.parts) return part.text.replace(/\\./gs, QUOTED);
    return part.text.slice(0, 1) + outlineOf(part.parts) + part.text.slice(-1);
  });
  return outlines.join("");
}

/** Whether zsh expands a word as bash does, as far as its text can tell. In a `regex`, groups are the same in both. */
export function isWordAlike(word: Word, { regex = false } = {}): boolean {
  if (/^[\w./,:@%+-]*$/.test(word.text)) return true;
  const parts = partsOf(word);
  const outline = outlineOf(parts);
  // Zsh has glob qualifiers, groups and numeric ranges, `***/`, and `~name` for any variable. It drops a final `\`.
  const hasOnlyCommonSyntax = !/[<>\\]|\*\*\*|(?:^|:)~[^/:]|^\w+=(?:.*:)?~|\$['"]/.test(outline);
  return hasOnlyCommonSyntax && (regex || (!/[()|]/.test(outline) && areBracesAlike(outline))) && arePartsAlike(parts);
}

/** Zsh ends a command at a stray `}`, keeps empty words, takes any range, and expands variables before braces. */
function areBracesAlike(outline: string): boolean {
  if (!/[{}]/.test(outline)) return true;
  if (outline.length > MAX_LENGTH_WITH_BRACES) return false;
  if (/"\{[^}]*,/.test(outline) || (/^\{.*\}$/s.test(outline) && /\{,|,,|,\}/.test(outline))) return false;
  const rest = outline.replace(/\{\d+\.\.\d+\}/g, "");
  const withoutGroups = (text: string): string => text.replace(/\{(?:[^{}.]|\.(?!\.))*\}/g, "");
  return !/[{}]/.test(withoutGroups(withoutGroups(rest))) && !/\{[^}]*"[^}]*,|,[^{]*"[^{]*\}/.test(rest);
}

/** In an assignment, zsh also expands `=name` after each colon. */
export const isValueAlike = (word: Word): boolean =>
  isWordAlike(word, { regex: /^[^(){}]*$/.test(word.text) }) &&
  !/(?:^|:)['"]*=|(?:^|:)['"]+~/.test(outlineOf(partsOf(word)));

export const isHereDocumentAlike = ({ body, delimiter }: HereDoc): boolean =>
  Boolean(delimiter?.quoted) || (body.parts ? arePartsAlike(body.parts) : isLiteralAlike(body.text));

/** For bash, `$=x`, `$~x` and `$é` are plain text. */
const isLiteralAlike = (text: string): boolean =>
  !text.includes("$") ||
  !/\$(?:[=~^+]|\P{ASCII})/u.test(text.replace(/\\(.)/gs, (_, char) => (char === "\n" ? "" : " ")));

function arePartsAlike(parts: readonly WordPart[]): boolean {
  return parts.every((part, index) => {
    if (part.type !== "SimpleExpansion") return isPartAlike(part);
    const following = parts.slice(index + 1, index + 3).map(({ text }) => text.slice(0, 4));
    // Zsh reads on into a subscript, a modifier such as `:h` or more of the name, and `$#x` is a length.
    const goesOn = /^(?:\[|:[a-zA-Z&]|:?\\\n|\P{ASCII})|^\d|^$/u.exec(following.join(""))?.[0];
    const isLength = part.text === "$#" && /^[\w@*#?$!{-]/.test(following.join(""));
    return /^\$(?:[A-Za-z_]\w*|[1-9@*#?$!])$/.test(part.text) && !goesOn && !isLength;
  });
}

function isPartAlike(part: WordPart): boolean {
  switch (part.type) {
    case "Literal":
      return isLiteralAlike(part.text);
    case "SingleQuoted":
      return true;
    case "AnsiCQuoted":
      return !part.text.replace(/\\(?:[abefnrtv\\'"]|033|x(?!00)[0-7][\da-fA-F])/g, "").includes("\\");
    case "DoubleQuoted":
      return arePartsAlike(part.parts);
    case "Glob":
    case "BraceExpansion":
      return part.parts ? arePartsAlike(part.parts) : isLiteralAlike(part.text);
    case "ParameterExpansion":
      return isParameterAlike(part);
    // What is inside these is tested when it is interpreted.
    case "CommandExpansion":
      return part.text.startsWith("`") ? !part.text.includes("\\") : !part.text.startsWith("$((");
    case "ArithmeticExpansion":
      return part.text.startsWith("$((");
    default:
      return part.type === "ProcessSubstitution";
  }
}

function isParameterAlike({ parameter, prefix, index, operation, text }: ParameterExpansionPart): boolean {
  // Its value counts as unknown in zsh, whatever the subscript.
  if (/^\$\{PIPESTATUS\[[\d@*]\]\}$/.test(text)) return true;
  if (index || prefix === "!" || !/^(?:[A-Za-z_]\w*|[1-9]\d*|[@*#?$!])$/.test(parameter)) return false;
  const isNamed = /\w/.test(parameter);
  if (!operation) return isNamed || !prefix;
  if (prefix || !isNamed) return false;
  switch (operation.type) {
    case "Default":
      return !operation.operator.endsWith("=") && isOperandAlike(operation.operand);
    case "Remove":
      return isOperandAlike(operation.operand);
    case "Replace":
      return (
        isOperandAlike(operation.pattern) &&
        /^(?![#%/])[^'"]+$/.test(operation.pattern.text) &&
        /^[\w ./,:+-]*$/.test(operation.replacement.text)
      );
    case "Slice":
      return /^\$\{\w+:(?:0|[1-9]\d*)(?::(?:0|[1-9]\d*))?\}$/.test(text);
    default:
      return false;
  }
}

const isOperandAlike = (word: Word): boolean =>
  !/^[=~#%]|[{}]/.test(outlineOf(partsOf(word)).replace(/^['"]+/, "")) && isWordAlike(word);

/** Zsh does not expand the wildcards in a variable or in a command's output. */
export const hasExpandedWildcard = (pieces: readonly Piece[]): boolean =>
  pieces.some(({ mode, text }) => mode === "expanded" && /[*?[\\]/.test(text));

/** Zsh does not split a variable into fields. It does split a command's output, but alike only at blanks. */
export function areFieldsAlike(word: Word, pieces: readonly Piece[], separators: string): boolean {
  const splitsAtBlanks = areBlanks(separators) && !partsOf(word).some(isVariable);
  const splits = ({ mode, text }: Piece): boolean =>
    mode === "expanded" && splitKeepingSeparators(text, separators).length > 1;
  return !hasExpandedWildcard(pieces) && (splitsAtBlanks || !pieces.some(splits));
}

/** In zsh, a blank that `IFS` holds twice counts as any other separator. */
export const areBlanks = (separators: string): boolean =>
  /^[ \t\n]{0,3}$/.test(separators) && !/(.)\1/s.test(separators);

const isVariable = (part: WordPart): boolean =>
  part.type === "Glob" || part.type === "BraceExpansion"
    ? Boolean(part.parts?.some(isVariable))
    : part.type === "SimpleExpansion" || part.type === "ParameterExpansion";

/** The start of a word, if zsh would expand it and bash has not: `=ls` is the path of `ls`. */
export function unexpandedPrefix(pieces: readonly Piece[]): string | undefined {
  const first = pieces.findIndex(({ text }) => text);
  if (pieces[first]?.mode !== "bare") return undefined;
  const start = pieces.slice(first, first + 3).map(({ text }) => text.slice(0, 2));
  return /^(?:~|=.)/s.exec(start.join(""))?.[0];
}
