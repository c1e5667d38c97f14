import fs from "node:fs";
import path from "node:path";

/** The first file of a name in the absolute folders of `PATH`. */
export const onPath = (name: string, accepts: (file: string) => boolean = () => true): string | undefined =>
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => path.isAbsolute(file) && fs.existsSync(file) && accepts(file));
