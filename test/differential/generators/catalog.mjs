export const catalog = ({ pick }) => ({
  files: { "a.txt": "%MARK%\n", "b.txt": "%MARK%\n" },
  command: `${pick(["cat", "cp", "mv", "sort"])} a.txt b.txt`,
});
