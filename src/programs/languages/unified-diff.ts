const HEADER = /^(?:---|\+\+\+|\*\*\*|Index:|(rename|copy) (?:from|to)) ([^\t\r\n]+)|^diff --git \S+ (\S+)$/gm;

/** The files that a patch names, with as many leading folders dropped as `-p` says. Without it, all are. */
export function patchedFiles(patch: string, strip: number | undefined): string[] {
  const paths = [...patch.matchAll(HEADER)].flatMap(([, moved, named, compared]) => {
    const path = (named ?? compared ?? "").trim().replace(/^"(.*)"$/, "$1");
    if (path === "/dev/null" || /^\d+(?:,\d+)? [-*]{4}$/.test(path)) return [];
    const parts = path.split("/");
    return [moved ? path : parts.slice(strip ?? -1).join("/")];
  });
  return [...new Set(paths)];
}
