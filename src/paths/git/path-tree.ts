/** Files by their paths, as nested maps from a name to a file or to a folder's map. */
export type PathTree<File> = Map<string, PathTree<File> | File>;

export function pathTree<File extends { readonly path: string }>(files: readonly File[]): PathTree<File> {
  const top: PathTree<File> = new Map();
  // Git sorts its paths, so most files lie in the same folder as the one before.
  let [folderPath, folder] = ["", top];
  for (const file of files) {
    // A sparse index ends the path of a folder with a slash.
    const path = file.path.endsWith("/") ? file.path.slice(0, -1) : file.path;
    const nameStart = path.lastIndexOf("/") + 1;
    if (nameStart !== folderPath.length || !path.startsWith(folderPath)) {
      folderPath = path.slice(0, nameStart);
      folder = folderPath.split("/").slice(0, -1).reduce(subfolder, top);
    }
    const name = path.slice(nameStart);
    // History can hold both a file and a folder of one name.
    if (!(folder.get(name) instanceof Map)) folder.set(name, file);
  }
  return top;
}

function subfolder<File>(parent: PathTree<File>, name: string): PathTree<File> {
  const found = parent.get(name);
  if (found instanceof Map) return found;
  const created: PathTree<File> = new Map();
  parent.set(name, created);
  return created;
}
