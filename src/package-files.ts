import path from "node:path";

/** This module lies one folder deep, in the source and in every build. */
const ROOT = path.dirname(import.meta.dirname);

export const packageFile = (name: string): string => path.join(ROOT, name);

/** A dependency that is slow to load, and that most sessions never need. */
export const dependency = <Exports>(name: string): Exports =>
  process.getBuiltinModule("node:module").createRequire(packageFile("package.json"))(name);
