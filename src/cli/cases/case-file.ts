import * as v from "valibot";
import { messageOf } from "../../text/display.ts";
import { didYouMean } from "../../text/suggestion.ts";
import { asObject } from "../../util/json.ts";
import { WatchedFile } from "../../util/watched-file.ts";

const text = v.string();
const oneOrMore = <T extends v.GenericSchema>(item: T, message: string) => v.union([item, v.array(item)], message);
const object = v.custom<Record<string, unknown>>(
  (value) => asObject(value) === value && !Array.isArray(value),
  "An object is expected",
);
/** Text is written to the file as it is, `{"symlink": target}` makes a link, and any other object becomes JSON. */
const content = v.union([text, object], "Text or an object is expected");
const files = v.optional(v.record(text, content));

const STEP = v.looseObject({
  tool: v.optional(text),
  input: v.optional(object),
  text: v.optional(text),
  unregistered: v.optional(v.boolean()),
  expect: v.optional(
    oneOrMore(v.picklist(["allow", "ask", "deny"]), "allow, ask or deny is expected, or a list of them"),
  ),
  answer: v.optional(v.picklist(["once", "session", "always", "deny"])),
  says: v.optional(oneOrMore(text, "Text is expected, or a list of texts")),
  prompts: v.optional(v.number()),
  event: v.optional(object),
  write: files,
  restart: v.optional(v.boolean()),
});

const CASE = v.looseObject({
  id: v.optional(text),
  why: v.optional(text),
  global: v.optional(content),
  project: v.optional(content),
  files,
  trusted: v.optional(v.boolean()),
  ui: v.optional(v.boolean()),
  agent: v.optional(text),
  steps: v.array(STEP),
});

export type Step = v.InferOutput<typeof STEP>;
export type CaseContent = v.InferOutput<typeof content>;
export type Case = v.InferOutput<typeof CASE> & { readonly id: string; readonly where: string };

/** Reads one case from each line. It throws at the first invalid one, because a misread case could pass by mistake. */
export function readCases(file: string, warn: (message: string) => void): Case[] {
  const whole = new WatchedFile(file).read();
  if (typeof whole !== "string") throw new Error(`Cannot read ${file}: ${whole?.message ?? "it does not exist"}.`);
  if (whole.includes("\0")) throw new Error(`Cannot read ${file}: it is not saved as UTF-8.`);
  return whole.split(/\r\n?|\n/).flatMap((line, index) => {
    const where = `${file}:${index + 1}`;
    try {
      return line.trim() ? [{ id: where, ...parseCase(line, (message) => warn(`${where}: ${message}`)), where }] : [];
    } catch (error) {
      const hint = error instanceof SyntaxError ? ". A case is one JSON object on one line." : "";
      throw new Error(`${where}: ${messageOf(error)}${hint}`);
    }
  });
}

function parseCase(line: string, warn: (message: string) => void): v.InferOutput<typeof CASE> {
  const result = v.safeParse(CASE, JSON.parse(line));
  if (!result.success)
    throw new Error(`At '${v.getDotPath(result.issues[0]) ?? "the top"}': ${result.issues[0].message}.`);
  const { steps } = result.output;
  checkKeys(result.output, CASE.entries, warn);
  for (const step of steps) {
    checkKeys(step, STEP.entries, warn);
    if (!step.tool && !step.text && (expectsAnything(step) || step.input))
      throw new Error(`A step needs "tool" with "input", or "text".`);
    if (step.tool && !step.input) throw new Error(`The step for '${step.tool}' needs "input".`);
  }
  if (!steps.some(expectsAnything)) throw new Error('The case expects nothing. Give a step "expect".');
  return result.output;
}

const expectsAnything = ({ expect, says, prompts, event }: Step): boolean =>
  [expect, says, prompts, event].some((field) => field !== undefined);

/** A key that is close to a known one is a typo, and an error. Any other may be the author's note, so it only warns. */
function checkKeys(given: object, known: object, warn: (message: string) => void): void {
  for (const key of Object.keys(given).filter((name) => !Object.hasOwn(known, name))) {
    const unused = Object.keys(known).filter((name) => !(name in given) && name.length > 2);
    const meant = didYouMean(key, unused);
    if (meant && key.length > 4) throw new Error(`Unknown key '${key}'.${meant}`);
    warn(`Unknown key '${key}' is ignored.${meant}`);
  }
}
