import fs from "node:fs";

const folder = new URL("generators/", import.meta.url);
const modules = await Promise.all(fs.readdirSync(folder).map((name) => import(new URL(name, folder))));

/**
 * Every function that a file of `generators/` exports, by name. It takes a random source and returns a scenario. Its
 * property `programs` may list what it needs, and its `weight` is its share of a run, which is 1 by default.
 */
export const GENERATORS = Object.fromEntries(
  modules.flatMap(Object.entries).filter(([, value]) => typeof value === "function"),
);
