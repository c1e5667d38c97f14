/**
 * Programs agree about `*`, `?`, a `**` between slashes, and classes such as `[a-z_]`. They differ about the rest, even
 * from one version to the next. So a pattern with anything else excludes nothing, and includes all that it might.
 */

const SIMPLE_CLASS = /\[(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|[\w.])+\]/g;
const DISPUTED = /[[\]{}\\\p{C}\uFFFD]|[^\S ]|[^/]\*\*|\*\*[^/]/u;
const MAX_ALTERNATIVES = 100;

export const isPortable = (glob: string): boolean => glob !== "" && !DISPUTED.test(glob.replace(SIMPLE_CLASS, "_"));

/** A glob for the last name of every path that some program might match with this one. */
export function widestName(glob: string): string {
  const name = glob.slice(glob.lastIndexOf("/") + 1);
  if (isPortable(name) && !/[[{]/.test(glob.slice(0, -name.length))) return name;
  const ending = name.trimEnd().split(/[^\w.-]/);
  return `*${ending.at(-1)}`;
}

/** The alternatives of `*.{ts,js}`. Braces that are nested, escaped or too many stay as they are. */
export function expandBraces(glob: string): string[] {
  const parts = glob.split(/\{([^{}/]+)\}/);
  if (parts.some((part) => /[[{}\\]/.test(part))) return [glob];
  let globs = [""];
  for (const [index, part] of parts.entries()) {
    const alternatives = index % 2 ? part.split(",") : [part];
    const isDisputed = index % 2 === 1 && alternatives.some((one) => one === "" || one.includes("**"));
    if (isDisputed || globs.length * alternatives.length > MAX_ALTERNATIVES) return [glob];
    globs = globs.flatMap((start) => alternatives.map((one) => start + one));
  }
  return globs;
}
