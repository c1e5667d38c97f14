// Makes the files of dist/ that `Bundle` runs.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const CATALOG = "src/programs/catalog";

const SHARED = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  define: { "import.meta.dirname": "__dirname" },
};

/** The Node that runs npm may be too old to import TypeScript. */
async function imported(file) {
  const { outputFiles } = await build({ ...SHARED, entryPoints: [file], format: "esm", write: false });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`);
}

/** Lets esbuild leave out each file of src/programs whose exports are not used, and all that only it imports. */
const DROP_UNUSED_PROGRAMS = {
  name: "drop-unused-programs",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.ts$/ }, ({ path: id, resolveDir }) => {
      const file = path.resolve(resolveDir, id);
      return file.startsWith(path.resolve(CATALOG, "..") + path.sep) ? { path: file, sideEffects: false } : undefined;
    }),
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

/** Makes a bundle of each group of the catalog, and returns the index by which lazy-table.ts finds them. */
async function bundleCatalog() {
  const groups = await imported(`${CATALOG}/groups.ts`);
  const rows = Object.entries(groups).map(async ([group, files]) => {
    const contents = `import { ${group} } from "./groups.ts"; export const entries = ${group}.flat();`;
    await bundle(`catalog-${group}`, {
      stdin: { contents, resolveDir: CATALOG },
      minify: true,
      plugins: [DROP_UNUSED_PROGRAMS],
    });
    const names = files.flat().flatMap((entry) => entry.names.split(/\s+/));
    return [group, ` ${names.join(" ")} `];
  });
  return Promise.all(rows);
}

/** Bundles a command that must start quickly, and so loads a group of the catalog only when it needs it. */
async function bundleWithoutCatalog(name, index) {
  const { metafile } = await bundle(name, {
    entryPoints: [`src/cli/only-${name}.ts`],
    minify: true,
    metafile: true,
    define: { ...SHARED.define, CATALOG_INDEX: JSON.stringify(JSON.stringify(index)) },
    plugins: [DROP_UNUSED_PROGRAMS, UNUSED_TABLES],
  });
  const included = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const leaked = included.filter((file) => file.startsWith(`${CATALOG}/`));
  if (leaked.length) throw new Error(`${name}.bundle must load the catalog lazily, but holds ${leaked.join(", ")}`);
}

export async function buildBundles() {
  await bundle("gate", { entryPoints: ["src/pi/attach.ts"], minifyWhitespace: true });
  await bundle("cli", { entryPoints: ["src/cli/main.ts"] });
  const index = await bundleCatalog();
  for (const name of ["check", "hook"]) await bundleWithoutCatalog(name, index);
  await build({
    ...SHARED,
    entryPoints: ["src/cli/start.ts"],
    plugins: [BUILT_INS],
    outfile: "dist/pi-permit.cjs",
  });
  const { fingerprintOf } = await imported("src/fingerprint.ts");
  fs.writeFileSync("dist/gate.fingerprint", fingerprintOf("src"));
}
