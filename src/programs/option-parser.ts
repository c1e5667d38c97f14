import { Arguments, type Option, type OptionSpec } from "./arguments.ts";
import type { Program, Role } from "./spec.ts";

export type OptionTable = ReadonlyMap<string, OptionSpec>;

export interface Grammar {
  readonly table: OptionTable;
  readonly singleDashOptions: boolean;
  readonly optionsFirst: boolean;
}

export function optionTable(program: Program, inherited: OptionTable = new Map()): OptionTable {
  const table = new Map(inherited);
  const add = (groups: string, roles: readonly Role[]): void => {
    for (const group of groups.split(/\s+/).filter(Boolean)) {
      const attachedOnly = group.endsWith("?") && !group.endsWith("-?");
      const spec = { names: (attachedOnly ? group.slice(0, -1) : group).split("|"), roles, attachedOnly };
      for (const name of spec.names) table.set(name, spec);
    }
  };
  add(program.flags ?? "", []);
  add(program.values ?? "", ["text"]);
  for (const [groups, roles] of Object.entries(program.options ?? {})) add(groups, [roles].flat());
  return table;
}

/** Parses the options of every program by GNU's rules. `option-order.ts` knows where options end sooner. */
export function parseArguments(words: readonly string[], grammar: Grammar): Arguments {
  const options: Option[] = [];
  const operands: string[] = [];
  let index = 0;
  while (index < words.length && words[index] !== "--" && (isOption(words[index]) || !grammar.optionsFirst)) {
    const found = isOption(words[index]) ? readOptions(words, index, grammar) : [];
    for (const option of found) options.push(option);
    if (!found.length) operands.push(words[index] ?? "");
    index = found.at(-1)?.to ?? index + 1;
  }
  const dashes = words[index] === "--";
  return new Arguments(
    words,
    options,
    operands.concat(words.slice(index + Number(dashes))),
    dashes ? operands.length : undefined,
  );
}

const isOption = (word = ""): boolean => word.length > 1 && word.startsWith("-");

function readOptions(words: readonly string[], index: number, { table, singleDashOptions }: Grammar): Option[] {
  const word = words[index] ?? "";
  if (/^-\d+$/.test(word) && table.has("-NUM")) return [option(words, index, "-NUM", table.get("-NUM"))];
  const equals = word.indexOf("=");
  const name = equals < 0 ? word : word.slice(0, equals);
  const attached = equals < 0 ? undefined : word.slice(equals + 1);
  if (singleDashOptions) return [option(words, index, name, table.get(name) ?? table.get(name.slice(1)), attached)];
  if (word.startsWith("--"))
    return [option(words, index, name, table.get(name) ?? findByAbbreviation(name, table), attached)];
  if (name.length > 2 && table.has(name)) return [option(words, index, name, table.get(name), attached)];
  return readCluster(words, index, table);
}

function readCluster(words: readonly string[], index: number, table: OptionTable): Option[] {
  const word = words[index] ?? "";
  const options: Option[] = [];
  for (let at = 1; at < word.length; at++) {
    const name = `-${word[at]}`;
    const spec = table.get(name) ?? (/\d/.test(name) ? table.get("-NUM") : undefined);
    const takesRest = spec ? spec.roles.length > 0 : !/^[a-z\d]/i.test(word.slice(at + 1, at + 2));
    options.push(option(words, index, name, spec, (takesRest && word.slice(at + 1)) || undefined));
    if (takesRest) break;
  }
  return options;
}

function option(words: readonly string[], from: number, name: string, spec?: OptionSpec, attached?: string): Option {
  const values = attached === undefined ? [] : [attached];
  const following = spec && !spec.attachedOnly ? Math.max(0, spec.roles.length - values.length) : 0;
  const to = from + 1 + following;
  return { spec, name, values: values.concat(words.slice(from + 1, to)), from, to };
}

function findByAbbreviation(name: string, table: OptionTable): OptionSpec | undefined {
  let found: OptionSpec | undefined;
  for (const known of table.keys()) {
    if (!known.startsWith(name)) continue;
    if (found && found !== table.get(known)) return undefined;
    found = table.get(known);
  }
  return found;
}
