// Makes the files of dist/ that `Bundle` runs.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const SHARED = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  define: { "import.meta.dirname": "__dirname" },
};

/** The Node that runs npm may be too old to import TypeScript. */
async function imported(contents, resolveDir = ".") {
  const { outputFiles } = await build({ ...SHARED, stdin: { contents, resolveDir }, format: "esm", write: false });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`);
}

/** Stands in for `table.ts`. Each family of programs becomes a bundle, which is read when one of them is named. */
async function lazyTable(file) {
  const families = [...fs.readFileSync(file, "utf8").matchAll(/^import \{ (\w+) \} from "(.*)";$/gm)];
  const resolveDir = path.dirname(file);
  const entries = await imported(
    families.map(([, name, from]) => `export { ${name} } from "${from}";`).join(""),
    resolveDir,
  );
  const rows = families.map(async ([, family, from]) => {
    await bundle(`family-${family}`, {
      stdin: { contents: `export { ${family} as default } from "${from}";`, resolveDir },
      minify: true,
    });
    const names = [entries[family]].flat().flatMap((entry) => entry.names.split(/\s+/));
    return [family, ` ${names.join(" ")} `];
  });
  return `const families = ${JSON.stringify(await Promise.all(rows))};
    const byName = new Map();
    export function entryNamed(name) {
      if (byName.has(name) || name.includes(" ")) return byName.get(name);
      const [family] = families.find(([, names]) => names.includes(" " + name + " ")) ?? [];
      for (const entry of family ? [require("family-" + family + ".bundle").default].flat() : [])
        for (const own of entry.names.split(/\\s+/)) byName.set(own, entry);
      return byName.get(name);
    }`;
}

const LAZY_TABLE = {
  name: "lazy-table",
  setup: ({ onLoad }) =>
    onLoad({ filter: /programs.table\.ts$/ }, async ({ path: file }) => ({ contents: await lazyTable(file) })),
};

/** Only jsonc-parser's formatter needs these tables, which take half a millisecond to fill. */
const UNUSED_TABLES = {
  name: "unused-tables",
  setup: ({ onResolve }) =>
    onResolve({ filter: /string-intern$/ }, ({ resolveDir }) => ({
      path: path.join(resolveDir, "string-intern.js"),
      sideEffects: false,
    })),
};

/** Left to itself, esbuild copies all of a module of Node's for each file that imports it. */
const BUILT_INS = {
  name: "built-ins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path: id }) => ({ path: id, namespace: "node", sideEffects: false }));
    onLoad({ filter: /./, namespace: "node" }, ({ path: id }) => {
      const names = Object.keys(process.getBuiltinModule(id)).filter((name) => /^[a-z]\w+$/i.test(name));
      const named = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => own.${name})();`);
      return {
        contents: `const own = /* @__PURE__ */ process.getBuiltinModule("${id}"); export default own; ${named.join("")}`,
      };
    });
  },
};

/** One function, in ASCII. */
const bundle = (name, more) =>
  build({
    ...SHARED,
    outfile: `dist/${name}.bundle`,
    external: ["@earendil-works/*"],
    supported: { "dynamic-import": false },
    banner: { js: `(function (module, require, __dirname) { "use strict";` },
    footer: { js: "})" },
    ...more,
    plugins: [BUILT_INS, ...(more.plugins ?? [])],
  });

export async function buildBundles() {
  await bundle("gate", { entryPoints: ["src/pi/attach.ts"], minifyWhitespace: true });
  await bundle("cli", { entryPoints: ["src/cli/main.ts"] });
  for (const name of ["check", "hook"])
    await bundle(name, {
      entryPoints: [`src/cli/only-${name}.ts`],
      minify: true,
      plugins: [LAZY_TABLE, UNUSED_TABLES],
    });
  await build({
    ...SHARED,
    entryPoints: ["src/cli/start.ts"],
    plugins: [BUILT_INS],
    outfile: "dist/pi-permit.cjs",
  });
  const { fingerprintOf } = await imported('export * from "./src/fingerprint.ts";');
  fs.writeFileSync("dist/gate.fingerprint", fingerprintOf("src"));
}
