/** What a command may need that the sandbox does not have. The description completes "it …". */
export const NEEDS = {
  network: "uses the network",
  "direct-network": "uses the network, and may need credentials, a direct connection or a folder outside the project",
  "work-tree": "could stop half done at a file that is read-only there",
  "git-settings": "changes git's settings",
  signing: "signs with the user's key",
  privileges: "needs other privileges",
  "gate-files": "uses the gate's own files",
  "own-folder": "writes to a folder of its own in the home folder",
  services: "talks to a service of this machine",
  processes: "looks at or signals the processes of this machine",
  /** It is no reason to leave by itself, because the ids may be those of the line's own jobs. */
  "found-processes": "signals the processes that the line finds",
  "open-files": "finds processes by the files or ports that they have open",
} as const;

export type Need = keyof typeof NEEDS;
