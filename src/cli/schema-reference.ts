import path from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../package-files.ts";

/** The `$schema` of a new config. A project that depends on this package gets a path that works in every checkout. */
export function schemaReference(config: string, project?: string): string {
  const schema = packageFile("schema/config.schema.json");
  if (!project || !schema.startsWith(path.join(project, path.sep))) return pathToFileURL(schema).href;
  return path.relative(path.dirname(config), schema).replaceAll(path.sep, "/");
}
