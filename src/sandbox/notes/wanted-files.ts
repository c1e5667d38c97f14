// A library such as dotenv goes on in silence if it cannot read its file. So the code is searched for the file's name.
import path from "node:path";
import type { Run } from "../../effects/effect.ts";
import type { ConfinedLine } from "../../engine/confined-line.ts";
import { baseName } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { mentions } from "../../text/mentions.ts";

const MAX_FILES = 30;
const MAX_BYTES = 64 * 1024;
const MAX_NAMES_PER_FILE = 20;

/** By program, the files that say which code it runs if the line names no script. */
const MANIFESTS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^(?:p?npm|yarn|bun|turbo|nx|vite|vitest|jest|next)$/, ["package.json"]],
  [/^(?:python[\d.]*|pytest|uv|poetry)$/, ["pyproject.toml", "requirements.txt", "conftest.py"]],
  [/^make$/, ["Makefile"]],
  [/^just$/, ["justfile"]],
  [/^cargo$/, ["Cargo.toml"]],
  [/^go$/, ["go.mod"]],
  [/^(?:bundle|rails|rake|rspec)$/, ["Gemfile"]],
  [/^(?:composer|php|phpunit)$/, ["composer.json"]],
];
/** These read the project's code, and do not run it. */
const RUNS_NO_CODE = /^git\b|lint|\b(?:format|fmt|type-?check|tsc|prettier|biome|ruff|mypy|clippy|vet)\b/;
/** Libraries and programs that load `.env` without being given its name. */
const LOADS_ENV = /dotenv|loadEnvFile|pydantic[-_]settings|django-environ|decouple|"(?:vite|next|nuxt|prisma)"|^bun /i;
const ENV_FILE = /^\.env(?:\.local)?$/;
const SCRIPT = /\.(?:[cm]?[jt]sx?|py|sh|rb|php|go|rs)$/;
const SCRIPT_NAME =
  /(?<![\w./-])[\w./-]{1,200}\.(?:[cm]?[jt]sx?|py|sh|rb|php)\b|(?<=['"])\.\.?\/[\w./-]{1,200}|(?<=^(?:from|import) )\w+/gm;

/** Those of the hidden files that the line's code probably tried to read. `folders` are where it ran. */
export function wantedAmong(
  hidden: readonly string[],
  { effects }: ConfinedLine,
  folders: readonly string[],
  paths: PathContext,
): string[] {
  const runs = effects.filter(
    (effect): effect is Run =>
      effect.kind === "run" && !effect.readOnly && !RUNS_NO_CODE.test(effect.words.slice(0, 3).join(" ")),
  );
  if (!hidden.length || !runs.length) return [];
  const scripts = effects.flatMap((effect) =>
    effect.kind === "file" && (effect.by === "execution" || SCRIPT.test(effect.location.real))
      ? effect.location.real
      : [],
  );
  const manifests = runs
    .filter(({ opaque, traits }) => !opaque && (!scripts.length || traits.has("checks")))
    .flatMap(({ words: [program = ""] }) => MANIFESTS.find(([name]) => name.test(baseName(program)))?.[1] ?? []);
  const read = (file: string): string | undefined => {
    const text = hidden.includes(file) ? undefined : paths.disk.readBytes(file, MAX_BYTES)?.toString();
    return baseName(file) === "package.json" ? text && withoutOtherScripts(text, runs) : text;
  };
  const textsIn = (folder: string): string[] =>
    textsFrom(
      manifests.map((name) => path.join(folder, name)),
      read,
    );
  const common = [
    ...runs.map(({ words }) => words.join(" ")),
    ...textsFrom(scripts, read),
    ...folders.flatMap(textsIn),
  ];
  return hidden.slice(0, MAX_FILES).filter((real) => {
    const [folder, name] = [path.dirname(real), baseName(real)];
    if (!ENV_FILE.test(name)) return common.some((text) => mentions(text, name));
    // A package of a workspace loads the file beside its own manifest.
    const isBeneath = folders.some((one) => paths.contains(one, real));
    const texts = folders.includes(folder) ? common : isBeneath && textsIn(folder);
    const loads = (text: string): boolean => mentions(text, name) || LOADS_ENV.test(text);
    const written = `${isBeneath ? baseName(folder) : ".."}/${name}`;
    return (texts || []).some(loads) || common.some((text) => text.includes(written));
  });
}

/** Keeps the scripts that the line names, and the names of the dependencies. */
function withoutOtherScripts(manifest: string, runs: readonly Run[]): string {
  const named = new Set(runs.flatMap(({ words }) => words));
  return manifest.replace(/"([^"\n]{1,100})"\s*:\s*"(?:[^"\\\n]|\\.)*"/g, (entry, key) =>
    named.has(key) ? entry : `"${key}"`,
  );
}

/** The texts of some files, and of the scripts that they name, nearest first. */
function textsFrom(start: readonly string[], read: (file: string) => string | undefined): string[] {
  const texts: string[] = [];
  const files = new Set(start);
  for (const file of files) {
    const text = read(file);
    if (text !== undefined && texts.push(text) === MAX_FILES) break;
    for (const script of scriptsNamedIn(text ?? "", path.dirname(file))) files.add(script);
  }
  return texts;
}

const scriptsNamedIn = (text: string, folder: string): string[] =>
  (text.match(SCRIPT_NAME) ?? [])
    .slice(0, MAX_NAMES_PER_FILE)
    .flatMap((name) => (SCRIPT.test(name) ? [name] : [".js", ".ts", ".py"].map((ending) => name + ending)))
    .map((name) => path.resolve(folder, name));
