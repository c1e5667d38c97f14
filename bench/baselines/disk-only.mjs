import fs from "node:fs";
import path from "node:path";
import { forEachChild, parse } from "unbash";

const ABSENT = { throwIfNoEntry: false };

/**
 * The least that any gate must do whose caches never outlive the facts. It walks the whole parse tree, looks at both
 * configs, the saved approvals and the working folder, and looks for each operand on disk. It judges nothing.
 */
export default function floor(pi) {
  pi.on("tool_call", ({ input }, { cwd }) => {
    const own = "extensions/pi-permission-system";
    for (const name of ["config.json", "approvals.json"])
      fs.lstatSync(path.join(process.env.PI_CODING_AGENT_DIR, own, name), ABSENT);
    fs.lstatSync(path.join(cwd, ".pi", own, "config.json"), ABSENT);
    fs.realpathSync.native(cwd);
    const visit = (node) => {
      if (node.type === "Word" && /^[\w.~/][\w./-]*[./][\w./-]*$/.test(node.text))
        fs.existsSync(path.resolve(cwd, node.text));
      forEachChild(node, visit);
    };
    visit(parse(input.command));
  });
}
