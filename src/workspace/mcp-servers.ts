import { parseJsonc } from "../config/formats/jsonc.ts";
import { WatchedFile } from "../util/watched-file.ts";

/** The names of the MCP servers in some `mcp.json` files, longest first. Pi itself reports a broken file. */
export function mcpServersIn(files: readonly string[]): string[] {
  const names = files.flatMap((file) => {
    const content = new WatchedFile(file).read();
    const entries = typeof content === "string" ? (parseJsonc(content).node?.entries ?? []) : [];
    return entries
      .filter(({ key }) => key === "mcpServers" || key === "mcp-servers")
      .flatMap(({ node }) => node.entries ?? []);
  });
  return names.map(({ key }) => key).sort((a, b) => b.length - a.length);
}
