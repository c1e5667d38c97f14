import fs from "node:fs";
import path from "node:path";

export const isInstalled = (program) =>
  process.env.PATH.split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, program)));
