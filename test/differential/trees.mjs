// Trees, globs and ignore files from so few names that they often meet.
const FOLDERS = ["src", "a", "dist", ".conf", "Src", "a b", "..x", "é", "[a]"];
const FILES = ["a", "b.ts", "prod.env", ".env", ".b.ts", "B.TS", "c.js", "src", "é.env", "#a", "!a", "{a,b}", "a b"];
const WILDCARDS = ["*", "**", "*.env", "*.ts", ".*", "?", "?.ts", "*a*", "[ab]*", "[a-z]*", "*.{ts,env}", "{a,src}"];
const ODD = [
  ...["[!a]*", "[^b]*", "[[:alpha:]]*", "\\#a", "\\!a", "\\[a\\]", "[a", "**.ts", "a**", "src**", "***", ".", "..", ""],
  ...["{a,}", "{a,{b,src}}", "{src/a,b.ts}", "a[!b]b.ts", "a?b.ts", "*.ENV", "??", "?.env", "a\\ b", "prod.env\\"],
];

/** The first names are the likeliest. */
const skewed = (random, list) => list[Math.min(random.below(list.length), random.below(list.length))];

/** Files that each hold `KEY` and a marker, and a few links. */
export function tree(random) {
  const folders = [""];
  for (let left = 2 + random.below(4); left > 0; left--)
    folders.push(`${random.pick(folders)}${skewed(random, FOLDERS)}/`);
  const names = random.several(8, 16, () => random.pick(folders) + skewed(random, FILES));
  const paths = [...new Set(names)].filter((path) => !folders.includes(`${path}/`));
  const files = Object.fromEntries([
    ...folders.slice(1).map((folder) => [folder, ""]),
    ...[...paths, "../other/prod.env", "../other/a/b.ts"].map((path) => [path, "KEY=%MARK%\n"]),
  ]);
  for (const name of random.chance(0.3) ? ["link", "link.ts"] : []) {
    const target = random.pick([...paths, ...folders, "../other"]);
    files[random.pick(folders) + name] = { symlink: `~/work/app/${target}` };
  }
  return { files, folders: [...new Set(folders)], paths };
}

/** Half of the globs are made from a real path, because those are the ones that match. */
export function glob(random, { paths, folders }) {
  const any = () => (random.chance(0.15) ? random.pick(ODD) : skewed(random, random.pick([WILDCARDS, FILES, FOLDERS])));
  const real = random
    .pick([...paths, ...folders.slice(1)])
    .split("/")
    .filter(Boolean);
  const names = random.chance(0.5)
    ? real.slice(random.below(real.length)).map((name) => (random.chance(0.3) ? any() : name))
    : random.several(1, random.pick([1, 1, 2, 3]), any);
  const start = random.chance(0.3) ? random.pick(["/", "**/", "**/", "./", "*/"]) : "";
  return start + names.join("/") + (random.chance(0.2) ? random.pick(["/", "/**", "/*", " ", "\t"]) : "");
}

export function ignoreFile(random, layout) {
  const lines = random.several(1, 4, () => (random.chance(0.25) ? "!" : "") + glob(random, layout));
  const text = (random.chance(0.05) ? "\uFEFF" : "") + lines.join(random.chance(0.1) ? "\r\n" : "\n");
  return random.chance(0.03) ? Buffer.concat([Buffer.from("# \xe9\n", "latin1"), Buffer.from(text)]) : text;
}

/** Ignore files of these names, at the top, in folders, above the project and behind a link. */
export function ignoreFiles(random, layout, names) {
  const place = () => random.pick(["", "", "", "../", ...layout.folders]) + skewed(random, names);
  const files = Object.fromEntries(random.several(0, 4, () => [place(), ignoreFile(random, layout)]));
  if (!random.chance(0.1)) return files;
  return { ...files, "../linked-ignore": ignoreFile(random, layout), [place()]: { symlink: "~/work/linked-ignore" } };
}

/** A folder of the tree, as seen from `cwd`, in one of the ways to write it. */
export function root(random, { folders }, cwd) {
  const inside = folders.filter((folder) => folder.startsWith(cwd)).map((folder) => folder.slice(cwd.length, -1));
  const folder = random.pick(inside) || ".";
  if (random.chance(0.6)) return `'${folder}'`;
  const start = random.pick(["", "", "./", "./", '"$PWD"/', "././", ".//"]);
  return random.chance(0.15) ? ".." : `${start}'${folder}'${random.pick(["", "", "/", "/.", "/..", "//"])}`;
}
