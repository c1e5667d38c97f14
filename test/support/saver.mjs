// Saves approvals named NAME-0, NAME-1… as a Pi process would, and prints each name once it is saved.
import { Project } from "../../src/approvals/project.ts";
import { SavedApprovals } from "../../src/approvals/saved-approvals.ts";
import { realDisk } from "../../src/paths/disk.ts";
import { POSIX } from "../../src/paths/notation.ts";
import { PathContext } from "../../src/paths/path-context.ts";

const [file, cwd, name, count] = process.argv.slice(2);
const saved = new SavedApprovals(
  file,
  new Project(new PathContext({ cwd, home: cwd, notation: POSIX, disk: realDisk })),
  console.error,
);
for (let index = 0; index < Number(count); index++) {
  await saved.save([{ grant: { kind: "name", surface: "tool", name: `${name}-${index}` } }]);
  console.log(`${name}-${index}`);
}
